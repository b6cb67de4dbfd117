// See ledger.h.
#include "ledger.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

enum {
    ALIGNMENT = 64,
    GUARD_SIZE = 64,
    GUARD_BYTE = 0xfd,
};

typedef struct account {
    uint8_t *block;
    uint64_t size;
    bool is_subjects;
} account;

static int compare_accounts(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const account *)a)->block;
    uintptr_t second = (uintptr_t)((const account *)b)->block;
    return (first > second) - (first < second);
}

static account *find(ledger *self, const char *plugin, void *block) {
    account **found = tfind(&(account){.block = block}, &self->tree, compare_accounts);
    if (!found) {
        conform_fail("%s frees a block that is free already, or that this world's host never gave",
                     plugin ? plugin : "the kernel");
    }
    for (uint32_t i = 0; i < GUARD_SIZE; i++) {
        if ((*found)->block[(*found)->size + i] != GUARD_BYTE) {
            conform_fail("something wrote past the end of a block of %" PRIu64 " bytes of %s's",
                         (*found)->size, plugin ? plugin : "the kernel");
        }
    }
    return *found;
}

static account *add(ledger *self, bool is_subjects, uint64_t size) {
    void *block = NULL;
    if ((is_subjects && ++self->requests == self->refused) || size > PTRDIFF_MAX / 2 ||
        posix_memalign(&block, ALIGNMENT, size + GUARD_SIZE) != 0) {
        return NULL;
    }
    account *added = conform_allocate(1, sizeof *added);
    *added = (account){block, size, is_subjects};
    memset(added->block + size, GUARD_BYTE, GUARD_SIZE);
    if (is_subjects) {
        memset(block, self->junk, size);
        self->blocks++;
        self->bytes += size;
    }
    if (!tsearch(added, &self->tree, compare_accounts)) {
        conform_fail("out of memory");
    }
    return added;
}

static void drop(ledger *self, account *old) {
    tdelete(old, &self->tree, compare_accounts);
    if (old->is_subjects) {
        explicit_bzero(old->block, old->size); // So that using it afterwards does not go unnoticed.
        self->blocks--;
        self->bytes -= old->size;
    }
    free(old->block);
    free(old);
}

void *ledger_reallocate(ledger *self, const char *plugin, void *block, uint64_t size) {
    pthread_mutex_lock(&self->lock);
    account *old = block ? find(self, plugin, block) : NULL;
    account *added = size ? add(self, plugin && strcmp(plugin, self->plugin) == 0, size) : NULL;
    if (old && added) {
        memcpy(added->block, old->block, old->size < size ? old->size : size);
    }
    if (old && (added || !size)) {
        drop(self, old);
    }
    pthread_mutex_unlock(&self->lock);
    return added ? added->block : NULL;
}

void ledger_expect_balance(const ledger *self, const char *when) {
    if (self->blocks) {
        conform_fail("%s, it leaves %" PRIu64 " bytes in %" PRIu64 " block%s unfreed", when,
                     self->bytes, self->blocks, self->blocks == 1 ? "" : "s");
    }
}
