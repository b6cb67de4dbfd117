// An allocator for a registry that keeps the books of the plugin under test: it counts its blocks,
// fills them with junk, guards their ends, and can refuse one. Other plugins' are only remembered.
#pragma once

#include "trial.h"

#include <pthread.h>

typedef struct ledger {
    const char *plugin; ///< The one under test.
    uint8_t junk;
    uint64_t refused; ///< Which of its requests fails, counting from 1; 0 for none.
    uint64_t requests, blocks, bytes;
    void *tree; ///< Of everybody's blocks, for tsearch.
    pthread_mutex_t lock;
} ledger;

/// As the `reallocate` of cadre_registry_options. Misuse fails the check.
void *ledger_reallocate(ledger *self, const char *plugin, void *block, uint64_t size);

/// Fails the check if the plugin under test still has a block.
void ledger_expect_balance(const ledger *self, const char *when);
