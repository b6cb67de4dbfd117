#include "services.h"

#include <kernel/layout.h>

#include <malloc.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>

// Beyond this, waking the workers costs a typical game more than they save.
enum {
    MOST_THREADS_BY_DEFAULT = 16
};

static const cadre_module *caller(const cadre_host *host) {
    return (const cadre_module *)host;
}

#define HUGE_PAGE (UINT64_C(2) << 20)
#define RELEASED_PIECE (UINT64_C(64) << 10) ///< Whole pages, on any processor.

/// Large blocks are swept every tick, and on small pages much of that time goes to the TLB.
static void *allocate(uint64_t size) {
    bool large = size >= 2 * HUGE_PAGE;
    void *block = NULL;
    if (posix_memalign(&block, large ? HUGE_PAGE : 64, size) != 0) {
        return NULL;
    }
    if (large) {
        (void)madvise(block, size - size % HUGE_PAGE, MADV_HUGEPAGE);
    }
    return block;
}

/// The C library would keep the pages of every array that was outgrown.
static void release(void *block, size_t size) {
    if (size >= 4 * RELEASED_PIECE) {
        char *first = (char *)block + RELEASED_PIECE - (uintptr_t)block % RELEASED_PIECE;
        (void)madvise(first, (size / RELEASED_PIECE - 2) * RELEASED_PIECE, MADV_DONTNEED);
    }
    free(block);
}

static void *reallocate(const cadre_host *host, void *block, uint64_t size) {
    const cadre_registry_options *options = &caller(host)->registry->options;
    if (options->reallocate) {
        return options->reallocate(options->user, caller(host)->library.plugin.name, block, size);
    }
    void *moved = size ? allocate(size) : NULL;
    if (size && !moved) {
        return NULL;
    }
    size_t old_size = block ? malloc_usable_size(block) : 0;
    if (moved && block) {
        memcpy(moved, block, old_size < size ? old_size : size);
    }
    release(block, old_size);
    return moved;
}

static void log_line(const cadre_host *host, uint32_t severity, const char *text) {
    const cadre_registry_options *options = &caller(host)->registry->options;
    if (options->log && text) {
        options->log(options->user, caller(host)->library.plugin.name, severity, text);
    }
}

static cadre_name intern(const cadre_host *host, const char *text) {
    return names_intern(&caller(host)->registry->names, text);
}

static const char *spell(const cadre_host *host, cadre_name name) {
    return names_spell(&caller(host)->registry->names, name);
}

static void run_jobs(const cadre_host *host, cadre_job *job, void *data, uint32_t count) {
    jobs_run(&caller(host)->registry->jobs, job, data, count);
}

static void profile(const cadre_host *host, const char *span) {
    profile_span(caller(host), span, NULL);
}

static uint32_t default_threads(void) {
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return count < MOST_THREADS_BY_DEFAULT ? (uint32_t)count : MOST_THREADS_BY_DEFAULT;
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
    };
}
