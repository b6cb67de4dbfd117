// Comes between the kernel and the entity types of the plugin under test, so that a check can watch
// or change each call. A process has one probe.
#pragma once

#include "trial.h"

#include <kernel/registry.h>

typedef void probe_batch_function(const cadre_tick *tick, const cadre_batch *batch);

/// A call of `spawn`, `think`, `update`, `destroy` or a handler, which has not been made yet.
typedef struct probe_call {
    const cadre_tick *tick;
    const cadre_batch *batch;
    const cadre_entity_vtable *type; ///< As the plugin declared it.
    const char *slot;                ///< "update", or "handler".
    probe_batch_function *function;  ///< Null for a handler.
    const cadre_handler *handler;
    const cadre_message *message;
} probe_call;

/// Gets every call, and passes it on. [any thread that the type allows]
typedef void probe_hook(const probe_call *call);

/// For a plugin that is not open yet.
void probe_install(cadre_module *module, probe_hook *hook);

/// Makes the call with a batch of the hook's choice and, unless null, its own world API.
void probe_pass_on(const probe_call *call, const cadre_batch *batch, const cadre_world_api *api);

/// Some of a batch's entities.
cadre_batch probe_part_of(const probe_call *call, uint32_t first, uint32_t count);

/// A copy of a batch in fenced memory; see fence.h.
const cadre_batch *probe_lend_batch(const cadre_batch *batch, uint32_t state_size);
