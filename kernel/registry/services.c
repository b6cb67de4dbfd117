#include "services.h"

#include <kernel/layout.h>
#include <os/memory.h>

// Beyond this, waking the workers costs a typical game more than they save.
enum {
    MOST_THREADS_BY_DEFAULT = 16
};

static const cadre_module *caller(const cadre_host *host) {
    return (const cadre_module *)host;
}

static void *reallocate(const cadre_host *host, void *block, uint64_t size) {
    const cadre_registry_options *options = &caller(host)->registry->options;
    if (options->reallocate) {
        return options->reallocate(options->user, caller(host)->library.plugin.name, block, size);
    }
    return cadre_memory_reallocate(block, size);
}

static void log_line(const cadre_host *host, uint32_t severity, const char *text) {
    const cadre_registry_options *options = &caller(host)->registry->options;
    if (options->log && text) {
        options->log(options->user, caller(host)->library.plugin.name, severity, text);
    }
}

// Without memory the name is still right, and only its spelling is forgotten.
static cadre_name intern(const cadre_host *host, const char *text) {
    cadre_registry *registry = caller(host)->registry;
    cadre_name name = cadre_name_of(text);
    cadre_lock_take(&registry->names_lock);
    if (name.hash && !map_get(&registry->names, name.hash).pointer) {
        map_entry entry = {name.hash, .pointer = arena_copy_text(&registry->name_texts, text)};
        (void)map_set(&registry->kernel.host, &registry->names, entry);
    }
    cadre_lock_release(&registry->names_lock);
    return name;
}

static const char *spell(const cadre_host *host, cadre_name name) {
    cadre_registry *registry = caller(host)->registry;
    cadre_lock_take(&registry->names_lock);
    const char *text = map_get(&registry->names, name.hash).pointer;
    cadre_lock_release(&registry->names_lock);
    return text;
}

static bool progress(const cadre_host *host, const char *work, float done) {
    const cadre_registry_options *options = &caller(host)->registry->options;
    return !options->progress || options->progress(options->user, work, done);
}

static void run_jobs(const cadre_host *host, cadre_job *job, void *data, uint32_t count) {
    cadre_job_pool_run(caller(host)->registry->jobs, job, data, count);
}

static void profile(const cadre_host *host, const char *span) {
    profile_span(caller(host), span, NULL);
}

static uint32_t default_threads(void) {
    uint32_t count = cadre_processor_count();
    return count < MOST_THREADS_BY_DEFAULT ? count : MOST_THREADS_BY_DEFAULT;
}

static cadre_simd best_simd(void) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) {
        return CADRE_SIMD_AVX2;
    }
#endif
    return CADRE_SIMD_SCALAR;
}

void services_init(cadre_registry *registry) {
    const cadre_registry_options *options = &registry->options;
    registry->kernel.registry = registry;
    registry->kernel.host = (cadre_host){
        .size = sizeof(cadre_host),
        .simd = options->scalar ? CADRE_SIMD_SCALAR : best_simd(),
        .thread_count = options->threads ? options->threads : default_threads(),
        .reallocate = reallocate,
        .log = log_line,
        .intern = intern,
        .spell = spell,
        .run_jobs = run_jobs,
        .convert = cadre_layout_convert,
        .profile = profile,
        .progress = progress,
    };
}
