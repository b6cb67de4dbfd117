// See checked_allocator.h.
#include "checked_allocator.h"

#include <os/memory.h>

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    GUARD_SIZE = 64,
    GUARD_BYTE = 0xfd,
};

typedef struct block_record {
    uint8_t *block;
    uint64_t size;
    bool is_subjects;
    conform_place place; ///< Where the plugin under test asked for it.
} block_record;

static int compare_records(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const block_record *)a)->block;
    uintptr_t second = (uintptr_t)((const block_record *)b)->block;
    return (first > second) - (first < second);
}

static block_record *find(checked_allocator *self, const char *plugin, void *block) {
    block_record **found = tfind(&(block_record){.block = block}, &self->tree, compare_records);
    if (!found) {
        conform_fail_with(
            "Free each block once, with the host that gave it, and then forget it.",
            "%s frees a block that is free already, or that this world's host never gave",
            plugin ? plugin : "the kernel");
    }
    for (uint32_t i = 0; i < GUARD_SIZE; i++) {
        if ((*found)->block[(*found)->size + i] != GUARD_BYTE) {
            conform_blame("", &(*found)->place);
            conform_fail_with("Keep each index below the number of elements that were allocated.",
                              "something wrote past the end of a block of %" PRIu64
                              " bytes of %s's",
                              (*found)->size, plugin ? plugin : "the kernel");
        }
    }
    return *found;
}

static block_record *add(checked_allocator *self, bool is_subjects, uint64_t size) {
    if ((is_subjects && ++self->requests == self->refused) || size > PTRDIFF_MAX / 2) {
        return NULL;
    }
    void *block = cadre_memory_reallocate(NULL, size + GUARD_SIZE);
    if (!block) {
        return NULL;
    }
    block_record *added = conform_allocate(1, sizeof *added);
    *added = (block_record){block, size, .is_subjects = is_subjects};
    memset(added->block + size, GUARD_BYTE, GUARD_SIZE);
    if (is_subjects) {
        memset(block, self->junk, size);
        added->place = conform_here();
        self->blocks++;
        self->bytes += size;
    }
    if (!tsearch(added, &self->tree, compare_records)) {
        conform_fail("out of memory");
    }
    return added;
}

static void drop(checked_allocator *self, block_record *old) {
    tdelete(old, &self->tree, compare_records);
    if (old->is_subjects) {
        explicit_bzero(old->block, old->size); // So that using it afterwards does not go unnoticed.
        self->blocks--;
        self->bytes -= old->size;
    }
    cadre_memory_reallocate(old->block, 0);
    free(old);
}

void *checked_allocator_reallocate(checked_allocator *self, const char *plugin, void *block,
                                   uint64_t size) {
    cadre_lock_take(&self->lock);
    block_record *old = block ? find(self, plugin, block) : NULL;
    block_record *added =
        size ? add(self, plugin && strcmp(plugin, self->plugin) == 0, size) : NULL;
    if (old && added) {
        memcpy(added->block, old->block, old->size < size ? old->size : size);
    }
    if (old && (added || !size)) {
        drop(self, old);
    }
    cadre_lock_release(&self->lock);
    return added ? added->block : NULL;
}

static void add_to_hash(const void *node, VISIT visit, void *hash) {
    const block_record *record = *(block_record *const *)node;
    if (record->is_subjects && (visit == postorder || visit == leaf)) {
        *(uint64_t *)hash += XXH3_64bits(record->block, record->size);
    }
}

uint64_t checked_allocator_hash(const checked_allocator *self) {
    uint64_t hash = 0;
    twalk_r(self->tree, add_to_hash, &hash);
    return hash;
}

static void blame_allocation(const void *node, VISIT visit, int depth) {
    (void)visit, (void)depth;
    const block_record *record = *(block_record *const *)node;
    if (record->is_subjects) {
        conform_blame("", &record->place);
    }
}

void checked_allocator_expect_no_leak(const checked_allocator *self, const char *when) {
    if (self->blocks) {
        twalk(self->tree, blame_allocation);
        conform_fail("%s, it leaves %" PRIu64 " bytes in %" PRIu64 " block%s unfreed", when,
                     self->bytes, self->blocks, self->blocks == 1 ? "" : "s");
    }
}
