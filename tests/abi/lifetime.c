// Faults that any plugin can have: in its descriptor, and in how it opens and closes.
#include "fault.h"

#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    const cadre_host *host;
    uint32_t *table;
    int file;
} context;

typedef struct {
    uint32_t size;
    void *self;
} greeting;

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    context *own = self;
    own->host = host;
    own->file = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (has_fault("refuses_to_open")) {
        printf("<looking> for a \"licence\" \x01\xff\n");
        return cadre_fail(error, "no licence");
    }
    if (has_fault("leaks_thread")) {
        pthread_t thread;
        // It runs no code of this library's, which would crash once that is unloaded.
        pthread_create(&thread, NULL, (void *(*)(void *))(void (*)(void))pause, NULL);
    }
    if (has_fault("rounds_up")) {
        fesetround(FE_UPWARD);
    }
    own->table = cadre_allocate(host, 4, sizeof *own->table);
    if (!own->table && !has_fault("trusts_memory")) {
        return cadre_fail(error, "out of memory");
    }
    own->table[has_fault("overruns_block") ? 4 : 3] = 1;
    return true;
}

static void close_plugin(void *self) {
    context *own = self;
    if (!has_fault("leaks_file")) {
        close(own->file);
    }
    if (!has_fault("leaks_block")) {
        cadre_free(own->host, own->table);
    }
    if (has_fault("frees_twice")) {
        cadre_free(own->host, own->table);
    }
}

static greeting table = {sizeof table, NULL};
static cadre_offer offers[] = {{"test.greeting/1", &table}, {NULL, NULL}};

CADRE_EXPORT cadre_plugin cadre_plugin_entry = {
    CADRE_PLUGIN_HEAD("lifetime", "1.0.0"),
    .context_size = sizeof(context),
    .provides = offers,
    .open = open_plugin,
    .close = close_plugin,
};

WHEN_LOADED spoil_descriptor(void) {
    if (has_fault("crashes_when_loaded")) {
        raise(SIGSEGV);
    }
    if (has_fault("newer_major")) {
        cadre_plugin_entry.abi_major++;
    }
    if (has_fault("newer_minor")) {
        cadre_plugin_entry.abi_minor++;
    }
    if (has_fault("no_version")) {
        cadre_plugin_entry.version = "";
    }
    if (has_fault("unversioned_interface")) {
        offers[0].interface = "test.greeting";
    }
    if (has_fault("sizeless_table")) {
        table.size = 0;
    }
    if (has_fault("shorter_descriptor")) { // No fault at all: this is what an older plugin has.
        cadre_plugin_entry.size = offsetof(cadre_plugin, restored);
    }
}
