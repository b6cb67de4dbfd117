// Faults of an entity type. A walker follows its leader, and can be pushed.
#include "fault.h"

#include <signal.h>
#include <unistd.h>

typedef struct {
    const cadre_host *host;
    uint32_t updates;
} context;

typedef struct {
    cadre_entity leader;
    uint8_t gait;
    uint8_t forgotten; ///< It has no field, and lies where padding would.
    uint32_t steps;
    float mass;
} walker;

static cadre_field fields[] = {
    CADRE_FIELD(walker, leader),
    CADRE_FIELD(walker, gait, .min = 0, .max = 1),
    CADRE_FIELD(walker, steps),
    CADRE_FIELD(walker, mass, .initial = "2", .min = 1, .max = 100),
};

enum {
    LEADER,
    GAIT,
    STEPS,
    MASS
};

typedef struct {
    int32_t side;
} push;

static const cadre_field push_fields[] = {CADRE_FIELD(push, side)};
static const cadre_layout push_message = CADRE_LAYOUT("push", push, push_fields);

/// An index that is out of range crashes for certain, and not by luck.
static const cadre_vec3 *direction(int64_t index) {
    static const cadre_vec3 directions[] = {{1, 0, 0}, {0, 0, 1}};
    return index == 0 || index == 1 ? &directions[index] : NULL;
}

static void be_pushed(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    const cadre_vec3 *way = direction(((const push *)message->payload)->side);
    if (way || has_fault("trusts_payload")) {
        *message->batch->positions = cadre_add(*message->batch->positions, *way);
    }
}

static void end_the_game(void) {
    if (has_fault("crashes")) {
        raise(SIGSEGV);
    }
    if (has_fault("exits")) {
        exit(0); // NOLINT(concurrency-mt-unsafe)
    }
    while (has_fault("hangs")) {
        pause();
    }
}

/// 1, unless something that is not state gets a say.
static uint32_t stride_of(context *own, const walker *self) {
    static uint32_t updates;
    return has_fault("counts_in_static")    ? ++updates
           : has_fault("counts_in_context") ? ++own->updates
           : has_fault("uses_process_id")   ? (uint32_t)getpid()
           : has_fault("uses_address")      ? (uint32_t)((uintptr_t)&updates >> 12)
           : has_fault("uses_thread_count") ? own->host->thread_count
           : has_fault("uses_padding")      ? 1u + self->forgotten
                                            : 1;
}

static void follow(const cadre_tick *tick, cadre_entity id, const walker *self, cadre_vec3 *at) {
    cadre_batch leader = {0};
    if (cadre_entity_is_null(self->leader) || cadre_entity_equal(self->leader, id) ||
        (!cadre_look_up(tick, self->leader, &leader) && !has_fault("trusts_ids"))) {
        return;
    }
    at->y = leader.positions->y;
    if (has_fault("moves_strangers") && !leader.states) {
        leader.positions->x++;
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    walker *walkers = batch->states;
    end_the_game();
    if (has_fault("crashes_late") && tick->number == 60) {
        raise(SIGSEGV);
    }
    if (has_fault("expects_one") && walkers[0].mass < 0) {
        return;
    }
    if (has_fault("expects_few") && batch->count > 256) {
        abort();
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        walker *self = &walkers[i];
        self->steps += stride_of(tick->self, self);
        batch->positions[i] =
            cadre_add_scaled(batch->positions[i], *direction(self->gait), tick->dt / self->mass);
        follow(tick, batch->ids[i], self, &batch->positions[i]);
    }
    if (has_fault("writes_one_more")) {
        walkers[batch->count].steps++;
    }
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((context *)self)->host = host;
    return true;
}

static cadre_entity_vtable type = {
    CADRE_ENTITY_TYPE(walker, fields),
    .update = update,
    .handlers = CADRE_HANDLERS({&push_message, be_pushed}),
};

CADRE_PLUGIN("entities", "1.0.0", .context_size = sizeof(context), .open = open_plugin,
             .entity_types = CADRE_LIST((const cadre_entity_vtable *)&type))

WHEN_LOADED spoil_tables(void) {
    if (has_fault("longer_vtable")) {
        type.size += 8;
    }
    if (has_fault("missing_field")) {
        type.state.field_count--;
    }
    if (has_fault("empty_range")) {
        fields[STEPS].min = 1;
    }
    if (has_fault("default_out_of_range")) {
        fields[MASS].initial = NULL;
    }
    if (has_fault("unbounded_index")) {
        fields[GAIT].max = 0;
    }
    if (has_fault("divides_by_zero")) {
        fields[MASS].min = 0;
    }
}
