// What every call into a plugin shares: its cadre_tick, its span on the profile, and its failure.
#include "world_private.h"

#include <os/float_mode.h>

static void record_failure(cadre_world *world, const callee *blamed, const char *format,
                           va_list arguments) {
    if (atomic_exchange(&world->failed, true)) {
        return;
    }
    cadre_error *failure = &world->failure;
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    if (blamed) {
        const char *plugin = blamed->module->library.plugin.name;
        cadre_fail(failure, "plugin %s: %s %s", plugin ? plugin : "view", blamed->name,
                   failure->message);
    }
}

bool cadre_world_fail(cadre_world *world, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_failure(world, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool cadre_tick_fail(const cadre_tick *tick, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_failure(world_of(tick), ((const scope *)tick)->callee, format, arguments);
    va_end(arguments);
    return false;
}

bool call_refuse(const cadre_tick *tick, const char *function) {
    const char *where = "in a parallel update";
    if (!is_changing(tick)) {
        where = tick->phase == CADRE_PHASE_THINK ? "in think, which may only plan"
                                                 : "where it may only read";
    }
    return cadre_tick_fail(tick, "called %s %s", function, where);
}

bool call_refuse_runaway(const cadre_tick *tick) {
    return cadre_tick_fail(
        tick, "took the tick's spawns, messages, events and new rows past their limit of %d MiB",
        CADRE_MAX_TICK_BYTES >> 20);
}

bool cadre_world_succeeded(cadre_world *world, cadre_error *error) {
    return !atomic_exchange(&world->failed, false) ||
           cadre_fail(error, "%s", world->failure.message);
}

void world_describe(const cadre_world *world, cadre_entity entity, char *text, size_t size) {
    const slot *at = slot_of(world, entity);
    const cadre_identity *identity =
        at ? cadre_cell(table_of(world, at), CADRE_COLUMN_IDENTITY, at->row) : NULL;
    const char *name = identity ? world->host->spell(world->host, identity->name) : NULL;
    snprintf(text, size, "%s%s%s%s (%u:%u)", at ? table_of(world, at)->name : "entity",
             name ? " \"" : "", name ? name : "", name ? "\"" : "", entity.index,
             entity.generation);
}

scope world_scope(cadre_world *world, const callee *called, cadre_phase phase) {
    const cadre_world_header *header = world->header;
    cadre_random of_tick = cadre_random_branch((cadre_random){header->seed}, world->making);
    cadre_tick tick = {
        .size = sizeof tick,
        .phase = phase,
        .number = world->making,
        .dt = 1.0f / (float)header->rate,
        .rate = header->rate,
        .self = called ? called->module->context : NULL,
        .api = &world->api,
        .entropy = cadre_random_branch(of_tick, (uint64_t)phase << 32 | world->calls),
        .level = header->level,
        .players = header->players,
        .level_tick = header->level_tick,
        .seed = header->seed,
    };
    return (scope){tick, world, called, NULL};
}

const cadre_tick *cadre_world_editor(cadre_world *world) {
    world->editor = world_scope(world, NULL, CADRE_PHASE_COMMIT);
    return &world->editor.tick;
}

scope call_begin(cadre_world *world, const callee *called, cadre_phase phase, const char *span) {
    float_mode_reset();
    profile_span(called->module, span, called->name);
    return world_scope(world, called, phase);
}

void call_end(const scope *call) {
    profile_span(call->callee->module, NULL, NULL);
    call_check_float_mode(call);
}

void call_check_float_mode(const scope *call) {
    if (float_mode_reset()) {
        cadre_tick_fail(&call->tick, "changed the floating-point mode");
    }
}
