// The exploding barrel: cover until it is shot, a hazard while it burns, and back a while later.
#include "supply_crate.h"

#include <cadre/combat_weapon.h>
#include <cadre/physics.h>
#include <cadre/plugin.h>

#define CHAIN_FUSE 0.3f // Seconds from a blast to its own, so that a row goes off one by one.

typedef struct context {
    combat_ballistics ballistics;
} context;

typedef struct barrel {
    float max_health, fuse, blast_radius, blast_damage, restock_time;
    cadre_shape shape;
    cadre_rigid rigid;
    float health;
    cadre_entity attacker;
    float hazard_radius, hazard_time;
    float restock_in;
    cadre_asset stocked_model;
    uint8_t stocked_form;
    bool housed;
    cadre_vec3 home;
    cadre_quat home_rotation;
} barrel;

static const cadre_field fields[] = {
    CADRE_FIELD(barrel, max_health, .initial = "40", .min = 1, .max = 1e6,
                .doc = "Damage that lights the fuse; as much again sets it off at once"),
    CADRE_FIELD(barrel, fuse, .initial = "2", .doc = "Seconds that it burns"),
    CADRE_FIELD(barrel, blast_radius, .initial = "6.5", .min = 0, .max = 100, .doc = "Metres"),
    CADRE_FIELD(barrel, blast_damage, .initial = "220", .doc = "At the centre"),
    CADRE_FIELD(barrel, restock_time, .initial = "45",
                .doc = "Seconds until it is back; 0 for never"),
    CADRE_FIELD(barrel, shape,
                .initial = "{form: box, solid: true, blocks_paths: true, layers: 2, "
                           "centre: [0, 0.46, 0], half: [0.32, 0.46, 0.32]}"),
    // It stays just where the level puts it, until something disturbs it.
    CADRE_RIGID_FIELD(barrel, rigid,
                      .initial = "{hull: model, asleep: true, mass: 70, restitution: 0.2, "
                                 "spin_damping: 0.6, gravity_scale: " COMBAT_GRAVITY_SCALE "}"),
    CADRE_FIELD(barrel, health),
    CADRE_FIELD(barrel, attacker, .doc = "Who lit it, and gets the credit"),
    CADRE_FIELD(barrel, hazard_radius),
    CADRE_FIELD(barrel, hazard_time),
    CADRE_FIELD(barrel, restock_in, .doc = "Seconds, while it is gone"),
    CADRE_FIELD(barrel, stocked_model, .doc = "What it gets back then"),
    CADRE_FIELD(barrel, stocked_form),
    CADRE_FIELD(barrel, housed, .doc = "It has noted its home, to which it comes back"),
    CADRE_FIELD(barrel, home),
    CADRE_FIELD(barrel, home_rotation),
};

static void note_home(const cadre_batch *batch, uint32_t i) {
    barrel *self = (barrel *)batch->states + i;
    self->housed = true;
    self->home = batch->positions[i];
    self->home_rotation = batch->rotations[i];
    self->rigid.hull = self->stocked_model.hash ? self->rigid.hull : CADRE_HULL_NONE;
}

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    (void)tick;
    barrel *barrels = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        barrels[i].health = barrels[i].max_health;
        barrels[i].stocked_model = batch->models[i];
        barrels[i].stocked_form = barrels[i].shape.form;
        note_home(batch, i);
    }
}

static void take_damage(const cadre_tick *tick, const cadre_message *message) {
    barrel *self = message->state;
    const combat_damage *damage = message->payload;
    if (self->restock_in > 0) {
        return;
    }
    bool was_whole = self->health > 0;
    self->health -= damage->amount;
    if (was_whole && self->health <= 0) {
        self->attacker = damage->attacker;
        self->hazard_radius = self->blast_radius;
        self->hazard_time = self->fuse;
        cadre_emit(tick, message->entity, "ignite");
    }
    if (self->health <= -self->max_health) {
        self->hazard_time = cadre_min(self->hazard_time, damage->blast ? CHAIN_FUSE : 0);
    }
}

static void explode(const cadre_tick *tick, const cadre_batch *batch, uint32_t i) {
    const combat_ballistics *ballistics = &((const context *)tick->self)->ballistics;
    barrel *self = (barrel *)batch->states + i;
    cadre_entity id = batch->ids[i];
    cadre_vec3 middle = cadre_rotate(batch->rotations[i], self->shape.centre);
    combat_blast blast = {.source = id,
                          .attacker = self->attacker,
                          .team = COMBAT_NO_TEAM,
                          .centre = cadre_add(batch->positions[i], middle),
                          .radius = self->blast_radius,
                          .damage = self->blast_damage};
    ballistics->explode(ballistics->self, tick, &blast);
    self->hazard_radius = self->hazard_time = 0;
    self->restock_in = self->restock_time;
    self->shape.form = CADRE_FORM_NONE;
    batch->models[i] = (cadre_asset){0};
    if (self->restock_time <= 0) {
        cadre_destroy(tick, id);
    }
}

static void restock(const cadre_tick *tick, const cadre_batch *batch, uint32_t i) {
    barrel *self = (barrel *)batch->states + i;
    self->health = self->max_health;
    self->shape.form = self->stocked_form;
    self->rigid.velocity = self->rigid.spin = cadre_vec3_of(0, 0, 0);
    batch->models[i] = self->stocked_model;
    batch->positions[i] = self->home;
    batch->rotations[i] = self->home_rotation;
    cadre_snap(tick, batch->ids[i]);
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    barrel *barrels = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        barrel *self = &barrels[i];
        if (!self->housed) { // It comes from a save of release 1.0.
            note_home(batch, i);
        }
        if (self->restock_in > 0) {
            self->restock_in = cadre_max(self->restock_in - tick->dt, 0);
            if (self->restock_in == 0) {
                restock(tick, batch, i);
            }
        } else if (self->health <= 0 && (self->hazard_time -= tick->dt) <= 0) {
            explode(tick, batch, i);
        }
    }
}

static const cadre_entity_vtable barrel_type = {
    CADRE_ENTITY_TYPE(barrel, fields),
    .doc = "Burns when it is damaged, and then explodes",
    .tags = CADRE_NAMES(COMBAT_HAZARD),
    .spawn = spawn,
    .update = update,
    .handlers = CADRE_HANDLERS({&combat_damage_message, take_damage}),
};

CADRE_PLUGIN("barrel", "1.0.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_NEED(context, ballistics, COMBAT_BALLISTICS)),
             .entity_types = CADRE_LIST(&barrel_type, &supply_crate_type))
