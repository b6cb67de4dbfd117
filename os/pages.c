#include <os/pages.h>

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    uintptr_t start;
    size_t size;
    void (*listener)(void *address);
    struct sigaction earlier;
} watched;

size_t cadre_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void *map(void *at, size_t size, int protection, int flags) {
    void *start = mmap(at, size, protection, flags | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void *cadre_pages_reserve(void *at, size_t size) {
    return map(at, size, PROT_NONE, MAP_PRIVATE | MAP_NORESERVE | (at ? MAP_FIXED : 0));
}

bool cadre_pages_allow(void *start, size_t size) {
    return mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
}

bool cadre_pages_allow_reading(void *start, size_t size) {
    return mprotect(start, size, PROT_READ) == 0;
}

bool cadre_pages_exist_at(uintptr_t address) {
    return msync((void *)(address - address % cadre_page_size()), 1, MS_ASYNC) == 0;
}

/// A fault elsewhere happens again on return, and then goes to whoever handled it before.
static void hear_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    if ((uintptr_t)info->si_addr - watched.start < watched.size) {
        watched.listener(info->si_addr);
    }
    sigaction(number, &watched.earlier, NULL);
}

void cadre_pages_watch(void *start, size_t size, void (*listener)(void *address)) {
    watched.start = (uintptr_t)start;
    watched.size = size;
    watched.listener = listener;
    struct sigaction action = {.sa_sigaction = hear_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, &watched.earlier);
}

void *cadre_pages_share(size_t size) {
    return map(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED);
}

void cadre_pages_free(void *start, size_t size) {
    munmap(start, size);
}
