// libFuzzer's entry points, and the target's folder.
#include "fuzz.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_BLOCK (4u << 20)

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);

const char *__asan_default_options(void) {
    return "allocator_may_return_null=1:max_allocation_size_mb=256:quarantine_size_mb=32:"
           "malloc_context_size=8";
}

const char *__ubsan_default_options(void) {
    return "halt_on_error=1:print_stacktrace=1";
}

void fuzz_fail(const char *what, const char *detail) {
    fprintf(stderr, "%s: %s\n", what, detail);
    abort();
}

void fuzz_expect_named(const cadre_error *error, const char *path) {
    if (!strstr(error->message, basename(path))) {
        fuzz_fail("a message does not name its file", error->message);
    }
}

fuzz_path fuzz_scratch_path(const char *relative) {
    fuzz_path path;
    snprintf(path.text, sizeof path.text, "%s/fuzz/%s/%s", BUILD_FOLDER,
             program_invocation_short_name + strlen("fuzz_"), relative);
    return path;
}

fuzz_path fuzz_source_path(const char *relative) {
    fuzz_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", SOURCE_FOLDER, relative);
    return path;
}

fuzz_path fuzz_write(const char *relative, cadre_reader content) {
    fuzz_path path = fuzz_scratch_path(relative);
    // Emptying a file first would make some file systems wait for the disk.
    int file = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0 || write(file, content.data, content.size) != (ssize_t)content.size ||
        ftruncate(file, (off_t)content.size) != 0) {
        fuzz_fail(path.text, strerror(errno));
    }
    close(file);
    return path;
}

cadre_bytes fuzz_read(const char *path) {
    cadre_bytes content = {0};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &status) != 0) {
        fuzz_fail(path, strerror(errno));
    }
    uint8_t *room = cadre_bytes_extend(&content, (size_t)status.st_size);
    fuzz_expect(room && read(file, room, content.size) == status.st_size);
    close(file);
    return content;
}

void fuzz_add_seed(cadre_reader content) {
    static uint32_t count;
    char name[32];
    snprintf(name, sizeof name, "seeds/%u", count++);
    fuzz_write(name, content);
}

void fuzz_add_seed_file(const char *path) {
    cadre_bytes content = fuzz_read(path);
    fuzz_add_seed(cadre_reader_of(&content));
    cadre_bytes_free(&content);
}

static void *reallocate(void *user, const char *plugin, void *block, uint64_t size) {
    (void)user, (void)plugin;
    void *moved = NULL;
    if (size && (size > LARGEST_BLOCK || posix_memalign(&moved, 64, size) != 0)) {
        return NULL;
    }
    if (block && moved) {
        size_t old_size = malloc_usable_size(block);
        memcpy(moved, block, old_size < size ? old_size : size);
    }
    free(block);
    return moved;
}

cadre_registry_options fuzz_registry_options(void) {
    return (cadre_registry_options){.threads = 1, .reallocate = reallocate};
}

/// libFuzzer keeps pointers to a library's counters, so it must be there first and stay for good.
static void install_plugin(const char *name) {
    fuzz_path built, link;
    snprintf(built.text, sizeof built.text, "%s/plugins/%s.so", BUILD_FOLDER, name);
    snprintf(link.text, sizeof link.text, "%s/%s.so", fuzz_scratch_path("plugins").text, name);
    fuzz_expect(symlink(built.text, link.text) == 0 || errno == EEXIST);
    if (!dlopen(built.text, RTLD_NOW | RTLD_NODELETE)) {
        fuzz_fail(name, dlerror());
    }
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    mkdir(BUILD_FOLDER "/fuzz", 0777);
    for (const char *const *name = CADRE_NAMES("", "seeds", "plugins"); *name; name++) {
        mkdir(fuzz_scratch_path(*name).text, 0777);
    }
    unsetenv("CADRE_PLUGIN_PATH");
    char names[] = PLUGINS;
    for (char *rest = names, *name; (name = strsep(&rest, " "));) {
        install_plugin(name);
    }
    fuzz_start();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_try((cadre_reader){data, size, false});
    return 0;
}
