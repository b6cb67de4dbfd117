// See guarded_memory.h. It all lies in one reserved range, so a fault's address says whose it is.
#include "guarded_memory.h"

#include <os/pages.h>

#include <errno.h>

#define RANGE_SIZE ((size_t)1 << 28)

static struct {
    char *range;
    size_t lent_from, lent_to;
    const char *message;
} guarded;

static void fail_check(void) {
    conform_fail("%s", guarded.message);
}

static char *reserve(char *at, size_t size) {
    char *range = cadre_pages_reserve(at, size);
    if (!range) {
        conform_skip("cannot reserve memory: %s", strerror(errno));
    }
    return range;
}

void guarded_set_message(const char *message) {
    guarded.message = message;
    if (!guarded.range) {
        guarded.range = reserve(NULL, RANGE_SIZE);
        cadre_pages_watch(guarded.range, RANGE_SIZE, fail_check);
    }
}

void *guarded_lend(const void *data, size_t size) {
    if (!data) {
        return NULL;
    }
    size_t page = cadre_page_size();
    size_t span = (size + page - 1) / page * page;
    char *start = guarded.range + guarded.lent_to;
    guarded.lent_to += span + page;
    if (guarded.lent_to > RANGE_SIZE || !cadre_pages_allow(start, span)) {
        conform_skip("cannot guard %zu more bytes", size);
    }
    return memcpy(start + span - size, data, size);
}

void guarded_take_back(void) {
    if (guarded.lent_to > guarded.lent_from) {
        reserve(guarded.range + guarded.lent_from, guarded.lent_to - guarded.lent_from);
    }
    // Addresses are used again only long after, so that an old pointer goes on faulting.
    guarded.lent_from = guarded.lent_to = guarded.lent_to < RANGE_SIZE / 2 ? guarded.lent_to : 0;
}
