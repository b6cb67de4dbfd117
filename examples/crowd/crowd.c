// A parade: thousands of soldiers in rings about a centre. Every few seconds each ring is given a
// new order, which depends only on the ring and the tick, so nobody has to coordinate.
#include <cadre/plugin.h>

#define RING_SPACING 1.6f
#define SECONDS_PER_ORDER 8

typedef struct marcher {
    cadre_track track;
    cadre_vec3 centre;
    float speed;
    bool drills;
} marcher;

static const cadre_field marcher_fields[] = {
    CADRE_FIELD(marcher, track, .initial = "{clip: walk}"),
    CADRE_FIELD(marcher, centre, .doc = "The point that it marches around"),
    CADRE_FIELD(marcher, speed, .initial = "1.5", .doc = "Metres a second"),
    CADRE_FIELD(marcher, drills, .initial = "true", .doc = "Follows orders, or else only walks"),
};

typedef struct order {
    const char *clip;
    float speed; // At which the clip's feet stay planted.
} order;

static const order orders[] = {{"walk", 1.5f}, {"walk", 1.5f}, {"walk", 1.5f}, {"run", 4.5f},
                               {"run", 4.5f},  {"idle", 0},    {"aim", 0},     {"crouch_walk", 1}};

static const order *order_for(const cadre_tick *tick, uint32_t ring) {
    uint64_t ticks_per_order = (uint64_t)SECONDS_PER_ORDER * tick->rate;
    uint64_t period = (tick->number + (uint64_t)ring * tick->rate) / ticks_per_order;
    cadre_random random = cadre_random_branch((cadre_random){ring}, period);
    return &orders[cadre_random_below(&random, CADRE_COUNT(orders))];
}

static void march(const cadre_tick *tick, const cadre_batch *batch, float dt) {
    marcher *marchers = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        marcher *self = &marchers[i];
        cadre_vec3 outward = cadre_sub(batch->positions[i], self->centre);
        float radius = cadre_clamp(cadre_length(outward), RING_SPACING, 1e6f);
        uint32_t ring = (uint32_t)(radius / RING_SPACING + 0.5f);
        const order *given = self->drills ? order_for(tick, ring) : &orders[0];
        cadre_track_play(&self->track, cadre_name_of(given->clip), 0.4f, false);
        cadre_track_advance(&self->track, dt, 1);
        self->speed += cadre_clamp(given->speed - self->speed, -10 * dt, 10 * dt);

        float side = ring / 3 % 2 ? 1 : -1;
        float bearing = cadre_atan2(outward.x, outward.z) + side * self->speed * dt / radius;
        cadre_vec2 around = cadre_sin_cos(bearing);
        batch->positions[i] =
            cadre_add_scaled(self->centre, (cadre_vec3){around.x, 0, around.y}, radius);
        batch->rotations[i] =
            cadre_quat_about((cadre_vec3){0, 1, 0}, bearing + side * CADRE_PI / 2);
    }
}

static void spawn_marchers(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_random random = cadre_random_for(tick, batch->ids[i]);
        ((marcher *)batch->states)[i].track.time = cadre_random_between(&random, 0, 4);
    }
    march(tick, batch, 0);
}

static void update_marchers(const cadre_tick *tick, const cadre_batch *batch) {
    march(tick, batch, tick->dt);
}

static void pose_marcher(const cadre_tick *tick, const void *state, cadre_pose *pose) {
    (void)tick;
    cadre_pose_add_track(pose, &((const marcher *)state)->track, (cadre_name){0});
}

static const cadre_entity_vtable marcher_type = {
    CADRE_ENTITY_TYPE(marcher, marcher_fields),
    .doc = "A soldier who marches in a circle",
    .parallel = true,
    .spawn = spawn_marchers,
    .update = update_marchers,
    .pose = pose_marcher,
};

typedef struct parade {
    cadre_name prefab;
    uint32_t soldiers;
} parade;

static const cadre_field parade_fields[] = {
    CADRE_FIELD(parade, prefab, .initial = "marcher", .refers_to = CADRE_REFERS_TO_PREFAB,
                .doc = "Who marches"),
    CADRE_FIELD(parade, soldiers, .initial = "100", .max = 1000000),
};

static void form_rings(const cadre_tick *tick, const parade *self, cadre_vec3 centre) {
    uint32_t left = self->soldiers;
    for (uint32_t ring = 3; left; ring++) {
        uint32_t places = ring * 5;
        for (uint32_t place = 0; place < places && left; place++, left--) {
            cadre_vec2 around = cadre_sin_cos(CADRE_TAU * (float)place / (float)places);
            cadre_vec3 position = cadre_add_scaled(centre, (cadre_vec3){around.x, 0, around.y},
                                                   (float)ring * RING_SPACING);
            cadre_entity soldier =
                cadre_spawn(tick, (cadre_spawn_desc){.prefab = self->prefab, .position = position});
            marcher *state = cadre_state(tick, soldier, "marcher");
            if (state) {
                state->centre = centre;
            }
        }
    }
}

static void spawn_parades(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        form_rings(tick, (const parade *)batch->states + i, batch->positions[i]);
    }
}

static const cadre_entity_vtable parade_type = {
    CADRE_ENTITY_TYPE(parade, parade_fields),
    .doc = "Places marchers in rings around itself",
    .spawn = spawn_parades,
};

CADRE_PLUGIN("crowd", "1.0.0", .entity_types = CADRE_LIST(&marcher_type, &parade_type))
