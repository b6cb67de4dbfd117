// An allocator for a registry that checks the plugin under test: it counts its blocks, fills them
// with junk, guards their ends, and can refuse one. Other plugins' are only remembered.
#pragma once

#include "trial.h"

#include <os/lock.h>

typedef struct checked_allocator {
    const char *plugin; ///< The one under test.
    uint8_t junk;
    uint64_t refused; ///< Which of its requests fails, counting from 1; 0 for none.
    uint64_t requests, blocks, bytes;
    void *tree; ///< Of everybody's blocks, for tsearch.
    cadre_lock lock;
} checked_allocator;

/// As the `reallocate` of cadre_registry_options. Misuse fails the check.
void *checked_allocator_reallocate(checked_allocator *self, const char *plugin, void *block,
                                   uint64_t size);

/// Changes when the content of any block of the plugin under test does.
uint64_t checked_allocator_hash(const checked_allocator *self);

/// Fails the check if the plugin under test still has a block.
void checked_allocator_expect_no_leak(const checked_allocator *self, const char *when);
