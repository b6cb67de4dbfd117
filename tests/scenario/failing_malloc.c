// A library for LD_PRELOAD that refuses the allocation numbered FAILING_ALLOCATION, from 1. With 0
// it refuses none, and writes a letter for each to stderr: L if the dynamic loader asked, else P.
#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

#define LOADER_SIZE (1 << 18)

static long failing = -1, counted;

__attribute__((constructor)) static void start(void) {
    const char *number = getenv("FAILING_ALLOCATION");
    failing = number ? strtol(number, NULL, 10) : -1;
}

static bool fails(const void *caller) {
    bool is_loader = (size_t)caller - getauxval(AT_BASE) < LOADER_SIZE;
    if (failing == 0 && write(STDERR_FILENO, is_loader ? "L" : "P", 1) != 1) {
        abort();
    }
    if (failing > 0 && ++counted == failing) {
        errno = ENOMEM;
        return true;
    }
    return false;
}

void *malloc(size_t size) {
    return fails(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return fails(__builtin_return_address(0)) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    return fails(__builtin_return_address(0)) ? NULL : __libc_realloc(block, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = fails(__builtin_return_address(0)) ? NULL : __libc_memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}
