// What is known of each of the engine's own interfaces.
#pragma once

#include "trial.h"

typedef struct interface_slot {
    const char *name;
    size_t offset;
} interface_slot;

typedef struct known_interface {
    const char *name;
    size_t size;
    uint32_t aspect;                ///< That of its suite.
    bool is_simulation;             ///< Its answers must be the same on every machine.
    const interface_slot *required; ///< Those that its users call without looking.
} known_interface;

/// All zero for a stranger's.
known_interface interface_named(const char *name);

/// 0 if the slot is empty, or past the end of the table.
uintptr_t interface_function(const cadre_offer *offer, const interface_slot *slot);
