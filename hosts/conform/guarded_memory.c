// Guarded memory all lies in one reserved range, so a fault's address says whose it is.
#include "guarded_memory.h"

#include "declarations.h"

#include <os/pages.h>

#include <errno.h>

#define RANGE_SIZE ((size_t)1 << 28)

typedef struct loan {
    const char *start;
    size_t size;
    const char *what, *owner;
    const cadre_layout *layout;
} loan;

static struct {
    char *range;
    size_t lent_from, lent_to;
    const char *message;
    bool guards_starts;
    loan loans[1024]; ///< The latest, in a ring.
    uint32_t loan_count;
} guarded;

static loan *loan_before_last(uint32_t age) {
    return &guarded.loans[(guarded.loan_count - 1 - age) % CADRE_COUNT(guarded.loans)];
}

static size_t distance_from(const loan *lent, const char *address) {
    const char *end = lent->start + lent->size;
    return address < lent->start ? (size_t)(lent->start - address)
           : address >= end      ? (size_t)(address - end) + 1
                                 : 0;
}

static const char *field_at(const loan *lent, const char *address) {
    const char *name = NULL;
    if (!lent->layout || !lent->layout->size || address < lent->start) {
        return NULL;
    }
    size_t offset = (size_t)(address - lent->start) % lent->layout->size, nearest = 0;
    cadre_field field;
    for (uint32_t i = 0; declared_field(lent->layout, i, &field); i++) {
        if (field.offset <= offset && field.offset >= nearest) {
            nearest = field.offset;
            name = field.name;
        }
    }
    return name;
}

static void fail_check(void *address) {
    const loan *nearest = loan_before_last(0);
    for (uint32_t age = 1; age < CADRE_COUNT(guarded.loans); age++) {
        if (distance_from(loan_before_last(age), address) < distance_from(nearest, address)) {
            nearest = loan_before_last(age);
        }
    }
    if (!nearest->what || distance_from(nearest, address) > cadre_page_size()) {
        conform_fail("%s", guarded.message);
    }
    const char *field = field_at(nearest, address);
    conform_fail("%s: %s of %s%s%s", guarded.message, nearest->what, nearest->owner,
                 field ? ", at " : "", field ? field : "");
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
    char *start = guarded.range + guarded.lent_to + page;
    guarded.lent_to += span + page;
    if (guarded.lent_to + page > RANGE_SIZE || !cadre_pages_allow(start, span)) {
        conform_skip("cannot guard %zu more bytes", size);
    }
    start += guarded.guards_starts ? 0 : span - size;
    guarded.loan_count++;
    *loan_before_last(0) = (loan){.start = start, .size = size};
    return memcpy(start, data, size);
}

void guarded_guard_starts(bool guards_starts) {
    guarded.guards_starts = guards_starts;
}

void guarded_describe(const char *what, const char *owner, const cadre_layout *layout) {
    loan *last = loan_before_last(0);
    *last = (loan){last->start, last->size, what, owner, layout};
}

void guarded_make_read_only(void *lent, size_t size) {
    size_t before = (uintptr_t)lent % cadre_page_size();
    cadre_pages_allow_reading((char *)lent - before, before + size);
}

void guarded_revoke(void *lent, size_t size) {
    size_t before = (uintptr_t)lent % cadre_page_size();
    reserve((char *)lent - before, before + size);
}

void guarded_take_back(void) {
    if (guarded.lent_to > guarded.lent_from) {
        reserve(guarded.range + guarded.lent_from, guarded.lent_to - guarded.lent_from);
    }
    // Addresses are used again only long after, so that an old pointer goes on faulting.
    guarded.lent_from = guarded.lent_to = guarded.lent_to < RANGE_SIZE / 2 ? guarded.lent_to : 0;
}
