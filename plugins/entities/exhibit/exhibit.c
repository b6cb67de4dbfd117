// A model on show, which plays a clip or holds one moment of it. `cadre view` is a game of one.
#include <cadre/plugin.h>

typedef struct {
    cadre_name clip;
    double time;
    bool held;
} exhibit;

static const cadre_field fields[] = {
    CADRE_FIELD(exhibit, clip, .refers_to = CADRE_REFERS_TO_CLIP, .doc = "Its name or index"),
    CADRE_FIELD(exhibit, time, .doc = "Seconds into the clip"),
    CADRE_FIELD(exhibit, held, .doc = "Stays at that time, or at the clip's end, and never loops"),
};

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    exhibit *exhibits = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        exhibits[i].time += exhibits[i].held ? 0 : (double)tick->dt;
    }
}

static void pose(const cadre_tick *tick, const void *state, cadre_pose *posed) {
    (void)tick;
    const exhibit *self = state;
    cadre_pose_add_layer(
        posed,
        (cadre_layer){.clip = self->clip, .time = self->time, .weight = 1, .once = self->held});
}

static const cadre_entity_vtable exhibit_type = {
    CADRE_ENTITY_TYPE(exhibit, fields),
    .doc = "A model that plays a clip, or holds one moment of it",
    .update = update,
    .pose = pose,
};

CADRE_PLUGIN("exhibit", "1.0.0", .entity_types = CADRE_LIST(&exhibit_type))
