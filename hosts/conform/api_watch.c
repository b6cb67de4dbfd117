// Stands in for some of the functions of <cadre/world.h>.
#include "api_watch.h"

#include "call_hook.h"

#include "wiring/name_texts.h"

#include <kernel/extension.h>

/// No stack is larger than this.
#define STACK_SIZE (8u << 20)

static cadre_world_api kernels;
static const conform_subject *watched;

void api_watch_note_failure(cadre_world *world, const char *remedy) {
    cadre_error failure;
    if (!cadre_world_succeeded(world, &failure)) {
        conform_suspect(failure.message, remedy);
        cadre_world_fail(world, "%s", failure.message);
    }
}

static void note_change(const cadre_tick *tick, const char *remedy) {
    const hooked_call *call = hook_current_call();
    if (tick->phase == CADRE_PHASE_THINK) {
        remedy = "`think` only plans. Note the decision in a field, and act on it in `update`.";
    } else if (tick->phase == CADRE_PHASE_READ) {
        remedy = "View code, `pose` and `refresh` only read. Make the change in an `update`.";
    } else if (!remedy && call && call->is_parallel) {
        remedy = "Make that call in a handler, by sending the entity a message, or drop .parallel.";
    }
    api_watch_note_failure(cadre_world_of(tick), remedy);
}

// Names

static const char *spell(const cadre_tick *tick, cadre_name name) {
    const cadre_registry *registry = cadre_world_registry(cadre_world_of(tick));
    const cadre_host *host = cadre_registry_host(registry);
    cadre_learn_plugin_names(registry);
    const char *text = host->spell(host, name);
    return text ? text : "?";
}

static int32_t action(const cadre_tick *tick, cadre_name name, uint32_t *kind) {
    int32_t slot = kernels.action(tick, name, kind);
    if (slot >= 0 || !name.hash || !conform_is_calling_subject()) {
        return slot;
    }
    for (uint32_t i = 0; i < watched->character.action_count; i++) {
        if (cadre_name_is(name, watched->character.action_names[i])) {
            return slot;
        }
    }
    // A name in a field may be any, and is not the plugin's fault.
    if (!cadre_name_is(name, UNHEARD_OF)) {
        conform_fail_with("Correct the spelling, or add the action to the plugin's .actions. If "
                          "another plugin declares it, name a game that has both with --game.",
                          "it uses the action \"%s\", which no plugin declares, so it is always 0",
                          spell(tick, name));
    }
    return slot;
}

// Messages and events

static bool is_on_the_stack(const void *address) {
    return (uintptr_t)address - (uintptr_t)__builtin_frame_address(0) < STACK_SIZE;
}

/// A worker's stack lies among other memory, so only the tick's thread can tell.
static void expect_lasting(const cadre_layout *layout, const char *function) {
    if (layout && conform_is_first_thread() &&
        (is_on_the_stack(layout) || is_on_the_stack(layout->fields) ||
         is_on_the_stack(layout->name))) {
        conform_fail_with("Make the layout and its fields `static const`. They are read after the "
                          "callback has returned.",
                          "it gives %s the layout %s on the stack", function, layout->name);
    }
}

static void send(const cadre_tick *tick, cadre_entity to, const cadre_layout *layout,
                 const void *payload) {
    expect_lasting(layout, "cadre_send");
    kernels.send(tick, to, layout, payload);
    note_change(tick, NULL);
}

static void emit(const cadre_tick *tick, cadre_entity source, cadre_name name,
                 const cadre_vec3 *position, const cadre_layout *layout, const void *payload) {
    expect_lasting(layout, "cadre_emit_at");
    kernels.emit(tick, source, name, position, layout, payload);
    note_change(tick, NULL);
}

// Other changes

static cadre_entity spawn(const cadre_tick *tick, const cadre_spawn_desc *desc) {
    bool is_known = cadre_world_prefab(cadre_world_of(tick), desc->prefab);
    if (!is_known) {
        spell(tick, desc->prefab); // The kernel's message then has it.
    }
    cadre_entity spawned = kernels.spawn(tick, desc);
    note_change(tick, is_known ? NULL
                               : "Correct the prefab's name. If it is a game's, name that game "
                                 "with --game, or take it from a field with .refers_to.");
    return spawned;
}

#define WATCH_CHANGE(name, parameters, arguments)                                                  \
    static void name parameters {                                                                  \
        kernels.name arguments;                                                                    \
        note_change(tick, NULL);                                                                   \
    }

WATCH_CHANGE(destroy, (const cadre_tick *tick, cadre_entity entity), (tick, entity))
WATCH_CHANGE(snap, (const cadre_tick *tick, cadre_entity entity), (tick, entity))
WATCH_CHANGE(keep, (const cadre_tick *tick, cadre_entity entity), (tick, entity))
WATCH_CHANGE(change_level, (const cadre_tick *tick, cadre_asset level), (tick, level))
WATCH_CHANGE(count, (const cadre_tick *tick, const char *name, int64_t by), (tick, name, by))

static bool attach(const cadre_tick *tick, cadre_entity child, const cadre_attachment *attachment) {
    bool attached = kernels.attach(tick, child, attachment);
    note_change(tick, NULL);
    return attached;
}

static bool take_over(const cadre_tick *tick, cadre_entity updater, cadre_entity rider) {
    bool taken = kernels.take_over(tick, updater, rider);
    note_change(tick, NULL);
    return taken;
}

// Races

/// The batch may be a copy, so its place among the rows is found from its first entity.
static bool is_in_batch(const cadre_tick *tick, const cadre_batch *batch, cadre_entity entity) {
    cadre_batch first = {.size = sizeof first}, one = {.size = sizeof one};
    return batch->count && kernels.look_up(tick, batch->ids[0], &first) &&
           kernels.look_up(tick, entity, &one) &&
           (uintptr_t)one.ids - (uintptr_t)first.ids < batch->count * sizeof *one.ids;
}

/// This needs no second thread: what is outside the batch could be in one that is running.
static void expect_no_race(const cadre_tick *tick, cadre_entity entity, const char *function) {
    const hooked_call *call = hook_current_call();
    if (!call || !call->is_parallel ||
        !cadre_name_is(kernels.type_of(tick, entity), call->type->state.name)) {
        return;
    }
    if (!is_in_batch(tick, call->batch, entity)) {
        conform_fail_with("Read its neighbours in `think`, and keep what is needed in a field; or "
                          "drop .parallel.",
                          "a parallel update uses %s on another %s, which a second thread may be "
                          "changing",
                          function, call->type->state.name);
    }
}

static bool look_up(const cadre_tick *tick, cadre_entity entity, cadre_batch *one) {
    expect_no_race(tick, entity, "cadre_look_up, cadre_state or cadre_locate");
    return kernels.look_up(tick, entity, one);
}

static uint32_t read_fields(const cadre_tick *tick, cadre_entity entity, const cadre_layout *layout,
                            void *values) {
    expect_no_race(tick, entity, "cadre_read");
    return kernels.read(tick, entity, layout, values);
}

static bool joint(const cadre_tick *tick, cadre_entity entity, cadre_name name,
                  cadre_transform *transform) {
    expect_no_race(tick, entity, "cadre_joint");
    return kernels.joint(tick, entity, name, transform);
}

static void *shared(const cadre_tick *tick, cadre_entity entity, cadre_name interface) {
    expect_no_race(tick, entity, "cadre_shared_field");
    return kernels.shared(tick, entity, interface);
}

void api_watch_install(cadre_world *world, const conform_subject *subject) {
    cadre_world_api *api = (cadre_world_api *)cadre_world_editor(world)->api;
    kernels = *api;
    watched = subject;
    api->action = action;
    api->send = send;
    api->emit = emit;
    api->spawn = spawn;
    api->destroy = destroy;
    api->snap = snap;
    api->keep = keep;
    api->change_level = change_level;
    api->count = count;
    api->attach = attach;
    api->take_over = take_over;
    api->look_up = look_up;
    api->read = read_fields;
    api->joint = joint;
    api->shared = shared;
}
