// See fence.h. It all lies in one reserved range, so a fault's address says whose it is.
#include "fence.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define RANGE_SIZE ((size_t)1 << 28)

static struct {
    char *range;
    size_t lent_from, lent_to;
    const char *offence;
    struct sigaction earlier;
} fence;

/// Another fault is left to happen again, to whoever handled it before.
static void hear_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    if ((uintptr_t)info->si_addr - (uintptr_t)fence.range < RANGE_SIZE) {
        conform_fail("%s", fence.offence);
    }
    sigaction(number, &fence.earlier, NULL);
}

static char *reserve(char *at, size_t size) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0);
    char *range = mmap(at, size, PROT_NONE, flags, -1, 0);
    if (range == MAP_FAILED) {
        conform_skip("cannot reserve memory: %s", strerror(errno));
    }
    return range;
}

void fence_means(const char *offence) {
    fence.offence = offence;
    if (!fence.range) {
        fence.range = reserve(NULL, RANGE_SIZE);
        struct sigaction action = {.sa_sigaction = hear_fault, .sa_flags = SA_SIGINFO};
        sigaction(SIGSEGV, &action, &fence.earlier);
    }
}

void *fence_lend(const void *data, size_t size) {
    if (!data) {
        return NULL;
    }
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t span = (size + page - 1) / page * page;
    char *start = fence.range + fence.lent_to;
    fence.lent_to += span + page;
    if (fence.lent_to > RANGE_SIZE || mprotect(start, span, PROT_READ | PROT_WRITE) != 0) {
        conform_skip("cannot fence %zu more bytes", size);
    }
    return memcpy(start + span - size, data, size);
}

void fence_take_back(void) {
    if (fence.lent_to > fence.lent_from) {
        reserve(fence.range + fence.lent_from, fence.lent_to - fence.lent_from);
    }
    // Addresses are used again only long after, so that an old pointer goes on faulting.
    fence.lent_from = fence.lent_to = fence.lent_to < RANGE_SIZE / 2 ? fence.lent_to : 0;
}
