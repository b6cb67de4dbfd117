// A jeep for Skirmish, which has never heard of it. Its tags and the names of its fields make it a
// target, a hazard and a thing to sit in, and its shape makes it cover.
#include "jeep.h"

#define DANGEROUS_SPEED 4.0f // Above it, soldiers run from the jeep.
#define FALL_LIMIT 100.0f    // Metres below its home.

static const cadre_field axle_fields[] = {CADRE_FIELD(axle, climb), CADRE_FIELD(axle, grounded),
                                          CADRE_ARRAY_FIELD(axle, lifts)};
static const cadre_layout axle_layout = CADRE_LAYOUT("axle", axle, axle_fields);

static const cadre_field fields[] = {
    CADRE_FIELD(jeep, top_speed, .initial = "12", .min = 0, .max = 25, .doc = "Metres a second"),
    CADRE_FIELD(jeep, acceleration, .initial = "6", .min = 0, .max = 100),
    CADRE_FIELD(jeep, braking, .initial = "16", .min = 0, .max = 100),
    CADRE_FIELD(jeep, most_steer, .initial = "0.75", .min = 0, .max = 1.2,
                .doc = "Radians that the front wheels turn at a standstill"),
    CADRE_FIELD(jeep, ramming, .initial = "25", .min = 0, .max = 1e6,
                .doc = "Damage to whoever it runs over, for each metre a second"),
    CADRE_FIELD(jeep, spring, .initial = "1.3", .min = 0.5, .max = 10,
                .doc = "Times a second that it bounces on its suspension"),
    CADRE_FIELD(jeep, spring_damping, .initial = "0.45", .min = 0.25, .max = 0.5,
                .doc = "At 1 it would just not overshoot"),
    CADRE_FIELD(jeep, grip, .initial = "1.4", .min = 0, .max = 10,
                .doc = "The friction of its tyres"),
    CADRE_FIELD(jeep, max_health, .initial = "900", .min = 1, .max = 1e6),
    CADRE_FIELD(jeep, fuse, .initial = "2.5", .doc = "Seconds that it burns before it explodes"),
    CADRE_FIELD(jeep, blast_radius, .initial = "7", .min = 0, .max = 100, .doc = "Metres"),
    CADRE_FIELD(jeep, blast_damage, .initial = "250", .doc = "At the centre"),
    CADRE_FIELD(jeep, restock_time, .initial = "30", .min = 1, .max = 1e9,
                .doc = "Seconds from the explosion until it is back where it began"),
    CADRE_FIELD(jeep, gun_prefab, .refers_to = CADRE_REFERS_TO_PREFAB,
                .doc = "Stands on its back; empty for none"),
    CADRE_FIELD(jeep, wreck, .doc = "Its model after the explosion"),
    CADRE_FIELD(jeep, shape,
                .initial = "{form: box, solid: true, blocks_paths: true, layers: 18, "
                           "centre: [0, 0.78, 0], half: [0.9, 0.42, 2.05]}"),
    // Its weight is among the forces that it sets, so it does not drop when a touch wakes it.
    CADRE_RIGID_FIELD(
        jeep, rigid, .initial = "{mass: 1200, friction: 0.3, spin_damping: 0.5, gravity_scale: 0}"),
    CADRE_FIELD(jeep, sprung, .doc = "Its body has been lifted clear of the ground"),

    CADRE_FIELD(jeep, speed, .doc = "Metres a second; negative in reverse"),
    CADRE_FIELD(jeep, steer, .doc = "Of the front wheels, to the left"),
    CADRE_FIELD(jeep, roll, .doc = "Of the wheels"),
    CADRE_FIELD(jeep, front, .layout = &axle_layout),
    CADRE_FIELD(jeep, rear, .layout = &axle_layout),
    CADRE_ARRAY_FIELD(jeep, riders, .doc = "The driver and the passenger"),
    CADRE_FIELD(jeep, gun),

    CADRE_FIELD(jeep, team, .initial = "-1", .doc = "Of whoever is on board"),
    CADRE_FIELD(jeep, health),
    CADRE_FIELD(jeep, aim_height, .initial = "0.8"),
    CADRE_FIELD(jeep, eye_height, .initial = "1.2"),
    CADRE_FIELD(jeep, noise),
    CADRE_FIELD(jeep, velocity),
    CADRE_FIELD(jeep, attacker, .doc = "Who set it on fire, and gets the credit"),
    CADRE_FIELD(jeep, hazard_radius),
    CADRE_FIELD(jeep, hazard_time),
    CADRE_FIELD(jeep, available),
    CADRE_TEXT_FIELD(jeep, prompt),

    CADRE_FIELD(jeep, restock_in, .doc = "Seconds, while it is a wreck"),
    CADRE_FIELD(jeep, home),
    CADRE_FIELD(jeep, home_rotation),
    CADRE_FIELD(jeep, stocked_model),
};

/// What the jeep sets and reads in its gun, whatever type that has.
typedef struct gun_mount {
    cadre_vec3 exit;
    cadre_entity rider;
} gun_mount;

static const cadre_field mount_fields[] = {CADRE_FIELD(gun_mount, exit),
                                           CADRE_FIELD(gun_mount, rider)};
static const cadre_layout mount_layout = CADRE_LAYOUT("mount", gun_mount, mount_fields);

static void mount_gun(const cadre_tick *tick, cadre_entity id, jeep *self) {
    if (self->gun_prefab.hash) {
        gun_mount mount = {.exit = {0, 0, -0.8f}};
        self->gun = cadre_spawn(tick, (cadre_spawn_desc){.prefab = self->gun_prefab,
                                                         .layout = &mount_layout,
                                                         .values = &mount});
        cadre_attach(tick, self->gun, (cadre_attachment){id, .position = {0, 0.62f, -1.05f}});
        cadre_take_over(tick, id, self->gun); // So that it aims from where the jeep has got to.
    }
}

static void see_who_rides(const cadre_tick *tick, cadre_entity id, jeep *self) {
    gun_mount mount = {0};
    cadre_read(tick, self->gun, &mount_layout, &mount);
    self->team = combat_target_of(tick, mount.rider).team;
    self->available = false;
    for (int seat = PASSENGER; seat >= DRIVER; seat--) {
        if (combat_rides(tick, self->riders[seat], id)) {
            self->team = combat_target_of(tick, self->riders[seat]).team;
        } else {
            self->riders[seat] = (cadre_entity){0, 0};
            self->available = self->health > 0;
            snprintf(self->prompt, sizeof self->prompt, seat == DRIVER ? "Drive" : "Ride along");
        }
    }
}

static void restock(const cadre_tick *tick, const cadre_batch *batch, uint32_t i) {
    jeep *self = (jeep *)batch->states + i;
    batch->positions[i] = self->home;
    batch->rotations[i] = self->home_rotation;
    batch->models[i] = self->stocked_model;
    self->health = self->max_health;
    self->speed = self->steer = self->restock_in = 0;
    self->front = self->rear = (axle){0};
    self->velocity = self->rigid.velocity = self->rigid.spin = cadre_vec3_of(0, 0, 0);
    mount_gun(tick, batch->ids[i], self);
    see_who_rides(tick, batch->ids[i], self);
    cadre_snap(tick, batch->ids[i]);
}

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        jeep *self = (jeep *)batch->states + i;
        self->home = batch->positions[i];
        self->home_rotation = batch->rotations[i];
        self->stocked_model = batch->models[i];
        restock(tick, batch, i);
    }
}

static void destroy(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_destroy(tick, ((const jeep *)batch->states)[i].gun);
    }
}

static void explode(const cadre_tick *tick, const cadre_batch *batch, uint32_t i) {
    const combat_ballistics *ballistics = &((const jeep_context *)tick->self)->ballistics;
    jeep *self = (jeep *)batch->states + i;
    combat_blast blast = {.source = batch->ids[i],
                          .attacker = self->attacker,
                          .team = COMBAT_NO_TEAM,
                          .centre = combat_above(tick, batch->ids[i], self->aim_height),
                          .radius = self->blast_radius,
                          .damage = self->blast_damage};
    ballistics->explode(ballistics->self, tick, &blast);
    for (int seat = 0; seat < SEATS; seat++) {
        cadre_give_back(tick, self->riders[seat]);
    }
    cadre_destroy(tick, self->gun);
    self->health = self->hazard_radius = self->hazard_time = 0;
    self->restock_in = self->restock_time;
    batch->models[i] = self->wreck.hash ? self->wreck : self->stocked_model;
}

static void ignite(const cadre_tick *tick, cadre_entity id, jeep *self, cadre_entity attacker) {
    self->health = cadre_min(self->health, 0);
    self->attacker = attacker;
    self->hazard_radius = self->blast_radius;
    self->hazard_time = self->fuse;
    cadre_emit(tick, id, "ignite");
}

static bool lies_overturned(const jeep *self, cadre_quat rotation) {
    return self->rigid.asleep && cadre_rotate(rotation, cadre_vec3_of(0, 1, 0)).y < 0.3f;
}

static void update_one(const cadre_tick *tick, const cadre_batch *batch, uint32_t i) {
    jeep *self = (jeep *)batch->states + i;
    see_who_rides(tick, batch->ids[i], self);
    bool running = self->health > 0 && !cadre_entity_is_null(self->riders[DRIVER]);
    drive(tick, batch, i, running ? cadre_controller_of(tick, self->riders[DRIVER]) : NULL);
    self->noise = running ? 25 + 2 * fabsf(self->speed) : 0;

    if (is_wrecked(self)) {
        self->restock_in -= tick->dt;
        if (!is_wrecked(self)) {
            restock(tick, batch, i);
        }
    } else if (batch->positions[i].y < self->home.y - FALL_LIMIT) {
        explode(tick, batch, i);
    } else if (self->health > 0 && lies_overturned(self, batch->rotations[i])) {
        ignite(tick, batch->ids[i], self, (cadre_entity){0, 0});
    } else if (self->health > 0) {
        self->hazard_radius = fabsf(self->speed) > DANGEROUS_SPEED ? WHEELBASE : 0;
        self->hazard_time = 0.5f;
    } else {
        self->hazard_time -= tick->dt;
        if (self->hazard_time <= 0) {
            explode(tick, batch, i);
        }
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        update_one(tick, batch, i);
    }
}

// The driver's seat is taken first. Nobody sits down beside an enemy.
static void seat_user(const cadre_tick *tick, const cadre_message *message) {
    jeep *self = message->state;
    cadre_entity user = ((const combat_use *)message->payload)->user;
    see_who_rides(tick, message->entity, self);
    if (!self->available || combat_are_enemies(self->team, combat_target_of(tick, user).team)) {
        return;
    }
    int seat = cadre_entity_is_null(self->riders[DRIVER]) ? DRIVER : PASSENGER;
    float left = seat == DRIVER ? 1 : -1;
    cadre_attachment place = {message->entity, .position = {0.42f * left, 0.5f, 0.05f}};
    combat_seat sitting = {COMBAT_POSTURE_SITTING, .exit = {left, 0, 0}};
    if (combat_seat_rider(tick, user, place, sitting)) {
        self->riders[seat] = user;
        see_who_rides(tick, message->entity, self);
    }
}

static void take_damage(const cadre_tick *tick, const cadre_message *message) {
    jeep *self = message->state;
    const combat_damage *damage = message->payload;
    if (self->health <= 0 || combat_are_allies(self->team, damage->team)) {
        return;
    }
    self->health -= damage->amount * (damage->blast ? 3.0f : 1.0f);
    if (self->health <= 0) {
        ignite(tick, message->entity, self, damage->attacker);
    }
}

static const cadre_entity_vtable jeep_type = {
    CADRE_ENTITY_TYPE(jeep, fields),
    .doc = "A car with two seats and a gun",
    .tags = CADRE_NAMES(COMBAT_TARGET, COMBAT_HAZARD, COMBAT_USABLE, COMBAT_SEAT),
    .spawn = spawn,
    .update = update,
    .destroy = destroy,
    .handlers =
        CADRE_HANDLERS({&combat_use_message, seat_user}, {&combat_damage_message, take_damage}),
};

static const cadre_field settings_fields[] = {
    CADRE_FIELD(jeep_settings, wheel, .doc = "A model, about its hub, with the axle along X"),
    CADRE_FIELD(jeep_settings, engine, .doc = "A sound that loops, at idling speed"),
};
static const cadre_layout settings_layout = CADRE_LAYOUT("jeep", jeep_settings, settings_fields);

CADRE_PLUGIN("jeep", "1.0.0", .context_size = sizeof(jeep_context), .settings = &settings_layout,
             .needs = CADRE_NEEDS(CADRE_NEED(jeep_context, collision, CADRE_COLLISION),
                                  CADRE_NEED(jeep_context, ballistics, COMBAT_BALLISTICS),
                                  CADRE_WANT(jeep_context, audio, CADRE_AUDIO)),
             .entity_types = CADRE_LIST(&jeep_type), .representations = CADRE_LIST(&jeep_wheels))
