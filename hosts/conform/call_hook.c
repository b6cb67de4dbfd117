// The plugin's descriptor is the registry's own copy, so its list of types can be
// exchanged for one whose functions are ours.
#include "call_hook.h"

#include "declarations.h"
#include "guarded_memory.h"
#include "record_bounds.h"

#define SPOILED_STACK_SIZE 16384

typedef struct hooked_type {
    cadre_name name;
    cadre_entity_vtable own, stand_in;
} hooked_type;

/// The ABI gives a callback nothing but the plugin's own context to find this by.
static struct {
    call_hook *hook;
    hooked_type *types;
    uint32_t count;
    uint8_t stack_junk;
} hooks;

static _Thread_local const hooked_call *current_call;

static hooked_call call_of(const cadre_tick *tick, const cadre_batch *batch, const char *slot) {
    cadre_name name = tick->api->type_of(tick, batch->ids[0]);
    for (uint32_t i = 0; i < hooks.count; i++) {
        if (hooks.types[i].name.hash == name.hash) {
            return (hooked_call){tick, batch, &hooks.types[i].own, .slot = slot};
        }
    }
    conform_fail("an entity's id has been overwritten");
}

#define STAND_IN(slot)                                                                             \
    static void hook_##slot(const cadre_tick *tick, const cadre_batch *batch) {                    \
        hooked_call call = call_of(tick, batch, #slot);                                            \
        call.function = call.type->slot;                                                           \
        call.is_parallel = call.type->parallel && tick->phase == CADRE_PHASE_UPDATE;               \
        hooks.hook(&call);                                                                         \
    }

STAND_IN(spawn)
STAND_IN(think)
STAND_IN(update)
STAND_IN(destroy)

static void hook_handler(const cadre_tick *tick, const cadre_message *message, uint32_t index) {
    hooked_call call = call_of(tick, message->batch, "handler");
    call.handler = &call.type->handlers[index];
    call.message = message;
    conform_calling(handler_slot(call.handler).text, call.type->state.name);
    hooks.hook(&call);
}

// A message does not say what it is, so each place in a list of handlers needs its own function.
// Handlers beyond these are not hooked.
// clang-format off
#define HANDLER_PLACES(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) \
    X(13) X(14) X(15) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23)
#define DEFINE_HANDLER(index) \
    static void handle_##index(const cadre_tick *tick, const cadre_message *message) { \
        hook_handler(tick, message, index); \
    }
#define LIST_HANDLER(index) {NULL, handle_##index},
HANDLER_PLACES(DEFINE_HANDLER)
static const cadre_handler handler_stand_ins[] = {HANDLER_PLACES(LIST_HANDLER)};
// clang-format on

static const cadre_handler *stand_ins_for(const cadre_handler *handlers) {
    uint32_t count = 0;
    while (handlers && handlers[count].message) {
        count++;
    }
    cadre_handler *copies = conform_allocate(count + 1, sizeof *copies);
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = handlers[i];
        if (i < CADRE_COUNT(handler_stand_ins) && copies[i].handle) {
            copies[i].handle = handler_stand_ins[i].handle;
        }
    }
    return copies;
}

static void pass_on_unchanged(const hooked_call *call) {
    hook_pass_on(call, call->batch, NULL);
}

void hook_install(cadre_module *module, call_hook *hook, uint8_t stack_junk) {
    cadre_plugin *plugin = &module->library.plugin;
    hooks.hook = hook ? hook : pass_on_unchanged;
    hooks.stack_junk = stack_junk;
    for (hooks.count = 0; plugin->entity_types && plugin->entity_types[hooks.count];) {
        hooks.count++;
    }
    hooks.types = conform_allocate(hooks.count, sizeof *hooks.types);
    const cadre_entity_vtable **list = conform_allocate(hooks.count + 1, sizeof *list);
    for (uint32_t i = 0; i < hooks.count; i++) {
        hooked_type *type = &hooks.types[i];
        declared_type(plugin, i, &type->own);
        type->name = cadre_name_of(type->own.state.name);
        type->stand_in = type->own;
        type->stand_in.size = sizeof type->stand_in;
        type->stand_in.spawn = type->own.spawn ? hook_spawn : NULL;
        type->stand_in.think = type->own.think ? hook_think : NULL;
        type->stand_in.update = type->own.update ? hook_update : NULL;
        type->stand_in.destroy = type->own.destroy ? hook_destroy : NULL;
        type->stand_in.handlers = stand_ins_for(type->own.handlers);
        list[i] = &type->stand_in;
    }
    plugin->entity_types = list;
}

// It is not instrumented, so that the junk begins right under the caller's frame.
__attribute__((noinline, no_sanitize("address", "undefined"), no_stack_protector)) void
hook_spoil_stack(void) {
    uint64_t room[SPOILED_STACK_SIZE / sizeof(uint64_t)];
    uint64_t junk = hooks.stack_junk * UINT64_C(0x0101010101010101);
    for (volatile uint64_t *word = room; word < room + CADRE_COUNT(room); word++) {
        *word = junk;
    }
}

const hooked_call *hook_current_call(void) {
    return current_call;
}

// The tick cannot be copied, since the kernel finds the world from its address.
void hook_pass_on(const hooked_call *call, const cadre_batch *batch, const cadre_world_api *api) {
    cadre_tick *tick = (cadre_tick *)call->tick;
    const cadre_world_api *kernels = tick->api;
    hooked_call made = *call;
    made.batch = batch;
    current_call = &made;
    tick->api = api ? api : kernels;
    if (call->function) {
        hook_spoil_stack();
        call->function(tick, batch);
    } else {
        cadre_message message = *call->message;
        message.batch = batch;
        message.state = batch->states;
        hook_spoil_stack();
        call->handler->handle(tick, &message);
    }
    tick->api = kernels;
    current_call = NULL;
    record_expect_bounded(&call->type->state, batch->states, batch->count);
}

cadre_batch hook_part_of(const hooked_call *call, uint32_t first, uint32_t count) {
    cadre_batch part = *call->batch;
    part.count = count;
    part.ids += first;
    part.positions += first;
    part.rotations += first;
    part.scales += first;
    part.states = (char *)part.states + (size_t)first * call->type->state.size;
    part.models += first;
    part.identities += first;
    return part;
}

static void *lend_array(const void *array, size_t size, bool is_read_only) {
    void *lent = guarded_lend(array, size);
    if (is_read_only) {
        guarded_make_read_only(lent, size);
    }
    return lent;
}

const cadre_batch *hook_lend_batch(const cadre_batch *batch, const cadre_layout *state,
                                   bool is_read_only) {
    cadre_batch copy = *batch;
#define LEND(array, element_size, layout)                                                          \
    copy.array = lend_array(batch->array, (size_t)batch->count * (element_size), is_read_only);    \
    guarded_describe("the " #array, state->name, layout)
    LEND(ids, sizeof *copy.ids, NULL);
    LEND(positions, sizeof *copy.positions, NULL);
    LEND(rotations, sizeof *copy.rotations, NULL);
    LEND(scales, sizeof *copy.scales, NULL);
    LEND(models, sizeof *copy.models, NULL);
    LEND(identities, sizeof *copy.identities, NULL);
    if (batch->states) {
        LEND(states, state->size, state);
    }
    return guarded_lend(&copy, sizeof copy);
}
