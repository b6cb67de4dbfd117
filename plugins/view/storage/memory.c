// Forwards to the real host, which finds the plugin from its own table's address.
#include "storage/memory.h"

static const cadre_host *real_host(const cadre_host *host) {
    return ((const watched_host *)host)->real;
}

void note_out_of_memory(const cadre_host *host) {
    ((watched_host *)host)->exhausted = true;
}

static void *reallocate(const cadre_host *host, void *block, uint64_t size) {
    void *moved = real_host(host)->reallocate(real_host(host), block, size);
    if (size && !moved) {
        note_out_of_memory(host);
    }
    return moved;
}

static void log_line(const cadre_host *host, uint32_t severity, const char *text) {
    real_host(host)->log(real_host(host), severity, text);
}

static const char *spell(const cadre_host *host, cadre_name name) {
    return real_host(host)->spell(real_host(host), name);
}

static void run_jobs(const cadre_host *host, cadre_job *job, void *data, uint32_t count) {
    real_host(host)->run_jobs(real_host(host), job, data, count);
}

void watched_host_open(watched_host *self, const cadre_host *real) {
    self->real = real;
    self->table = (cadre_host){.size = sizeof self->table,
                               .simd = real->simd,
                               .thread_count = real->thread_count,
                               .reallocate = reallocate,
                               .log = log_line,
                               .spell = spell,
                               .run_jobs = run_jobs,
                               .convert = real->convert};
}

bool had_enough_memory(watched_host *self, cadre_error *error) {
    if (!self->exhausted) {
        return true;
    }
    self->exhausted = false;
    return cadre_fail(error, "the view is out of memory");
}
