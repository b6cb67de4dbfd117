// Comes between the kernel and the entity types of the plugin under test, so that a check can watch
// or change each call. A process has one hook.
#pragma once

#include "trial.h"

#include <kernel/registry.h>

typedef void hook_batch_function(const cadre_tick *tick, const cadre_batch *batch);

/// A call of `spawn`, `think`, `update`, `destroy` or a handler, which has not been made yet.
typedef struct hooked_call {
    const cadre_tick *tick;
    const cadre_batch *batch;
    const cadre_entity_vtable *type; ///< As the plugin declared it.
    const char *slot;                ///< "update", or "handler".
    hook_batch_function *function;   ///< Null for a handler.
    const cadre_handler *handler;
    const cadre_message *message;
    bool is_parallel; ///< It is the update of a parallel type.
} hooked_call;

/// Gets every call, and passes it on. [any thread that the type allows]
typedef void call_hook(const hooked_call *call);

/// For a plugin that is not open yet. A null hook passes each call on as it is. Every callback
/// finds the stack full of `stack_junk`.
void hook_install(cadre_module *module, call_hook *hook, uint8_t stack_junk);

/// Fills the stack below the caller with that junk.
void hook_spoil_stack(void);

/// The call that this thread is in, with the batch that was passed on; or null.
const hooked_call *hook_current_call(void);

/// Makes the call with a batch of the hook's choice and, unless null, its own world API.
void hook_pass_on(const hooked_call *call, const cadre_batch *batch, const cadre_world_api *api);

/// Some of a batch's entities.
cadre_batch hook_part_of(const hooked_call *call, uint32_t first, uint32_t count);

/// A copy of a batch in guarded memory; see guarded_memory.h.
const cadre_batch *hook_lend_batch(const cadre_batch *batch, const cadre_layout *state,
                                   bool is_read_only);
