// The gate. While it is shut its shape blocks paths, which is all that it takes to turn the
// attackers onto the long road.
#include "towers.h"

#define SWINGS_PER_SECOND 4

static const cadre_field fields[] = {
    CADRE_FIELD(gate, shape, .initial = "{form: box, centre: [0, 1, 0], half: [1.3, 1, 0.15]}"),
    CADRE_FIELD(gate, hold_time, .initial = "14", .min = 0.1, .max = 3600,
                .doc = "Seconds that it stays shut"),
    CADRE_FIELD(gate, rest_time, .initial = "10", .min = 0.1, .max = 3600,
                .doc = "Seconds after that until it can be shut again"),
    CADRE_FIELD(gate, hold),
    CADRE_FIELD(gate, rest),
    CADRE_FIELD(gate, swing),
};

const cadre_layout shut_gate_command = {.name = "shut_gate"};

void gate_shut(const cadre_tick *tick, const cadre_message *message) {
    (void)message;
    gate *self = THE(tick, gate);
    if (self && self->hold == 0 && self->rest == 0) {
        self->hold = self->hold_time;
        self->rest = self->rest_time;
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    gate *gates = batch->states;
    siege *fight = THE(tick, siege);
    for (uint32_t i = 0; i < batch->count; i++) {
        gate *self = &gates[i];
        bool shut = self->hold > 0;
        float *timer = shut ? &self->hold : &self->rest;
        *timer = cadre_max(*timer - tick->dt, 0);
        self->swing = cadre_approach(self->swing, shut ? 1 : 0, SWINGS_PER_SECOND * tick->dt);
        if (fight && shut != self->shape.blocks_paths) {
            self->shape.blocks_paths = shut;
            fight->roads++;
            cadre_emit(tick, batch->ids[i], "gate");
        }
    }
}

static void pose(const cadre_tick *tick, const void *state, cadre_pose *result) {
    (void)tick;
    float angle = (1 - ((const gate *)state)->swing) * CADRE_PI / 2;
    cadre_pose_add_turn(result, cadre_name_of("left"), cadre_quat_about(UP, angle));
    cadre_pose_add_turn(result, cadre_name_of("right"), cadre_quat_about(UP, -angle));
}

const cadre_entity_vtable gate_type = {
    CADRE_ENTITY_TYPE(gate, fields),
    .update = update,
    .pose = pose,
};
