// The grenade: an item until it is thrown, and then a hazard.
#include "weapons.h"

typedef struct grenade {
    float fuse, blast_radius, blast_damage;
    item item;
    char prompt[32];
    bool available, live;
    cadre_entity thrower;
    int32_t team;
    float hazard_radius, hazard_time;
    cadre_vec3 velocity;
    cadre_shape shape;
    cadre_rigid rigid;
} grenade;

static const cadre_field fields[] = {
    CADRE_FIELD(grenade, fuse, .initial = "2.4", .doc = "Seconds from the throw to the blast"),
    CADRE_FIELD(grenade, blast_radius, .initial = "6", .min = 0, .max = 100, .doc = "Metres"),
    CADRE_FIELD(grenade, blast_damage, .initial = "190", .doc = "At the centre"),
    CADRE_FIELD(grenade, item, .layout = &item_layout),
    CADRE_TEXT_FIELD(grenade, prompt, .initial = "Take the grenade"),
    CADRE_FIELD(grenade, available),
    CADRE_FIELD(grenade, live),
    CADRE_FIELD(grenade, thrower),
    CADRE_FIELD(grenade, team, .initial = "-1", .doc = "The thrower's, whom it spares"),
    CADRE_FIELD(grenade, hazard_radius),
    CADRE_FIELD(grenade, hazard_time),
    CADRE_FIELD(grenade, velocity),
    CADRE_FIELD(grenade, shape),
    // It is no true ball, so the ground must not set it rolling: it bounces, skids and stops.
    CADRE_RIGID_FIELD(grenade, rigid,
                      .initial =
                          ITEM_RIGID ", mass: 0.5, friction: 2.2, upright: true, spin_damping: 1}"),
};

static void burn(const cadre_tick *tick, const cadre_batch *batch, uint32_t i) {
    grenade *self = (grenade *)batch->states + i;
    self->hazard_time -= tick->dt;
    if (self->hazard_time <= 0) {
        combat_blast blast = {batch->ids[i],       self->thrower,      self->team,
                              batch->positions[i], self->blast_radius, self->blast_damage};
        blast_explode(tick->self, tick, &blast);
        cadre_destroy(tick, batch->ids[i]);
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    grenade *grenades = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        grenade *self = &grenades[i];
        bool loose = item_update(tick, batch, i, &self->item,
                                 (item_body){&self->velocity, &self->shape, &self->rigid, true});
        self->available = loose && !self->live;
        if (self->live) {
            burn(tick, batch, i);
        }
    }
}

// The hand may be through a wall, so the grenade gets there from the eye, or stops on the way.
static void leave_hand(const cadre_tick *tick, cadre_entity thrower, cadre_vec3 *position) {
    const cadre_collision *collision = &((const weapons_context *)tick->self)->collision;
    cadre_vec3 eye = combat_above(tick, thrower, combat_sight_of(tick, thrower).eye_height);
    cadre_vec3 reach = cadre_sub(*position, eye);
    cadre_capsule ball = {eye, eye, ITEM_RADIUS};
    cadre_hit wall;
    if (cadre_exists(tick, thrower) &&
        collision->sweep_level(collision->self, tick->level, &ball, reach, &wall)) {
        *position = cadre_add_scaled(eye, cadre_normalize(reach), wall.distance);
    }
}

static void be_thrown(const cadre_tick *tick, const cadre_message *message) {
    grenade *self = message->state;
    const combat_throw *toss = message->payload;
    cadre_detach(tick, message->entity);
    leave_hand(tick, toss->thrower, message->batch->positions);
    self->live = true;
    self->available = self->item.resting = self->item.loose = false;
    self->item.lifetime = cadre_max(self->item.lifetime, self->item.age + self->fuse + 1);
    self->thrower = toss->thrower;
    self->team = combat_target_of(tick, toss->thrower).team;
    self->velocity = toss->velocity;
    self->hazard_radius = self->blast_radius;
    self->hazard_time = self->fuse;
    cadre_count(tick, "grenades", 1);
}

const cadre_entity_vtable grenade_type = {
    CADRE_ENTITY_TYPE(grenade, fields),
    .doc = "Explodes a little after it is thrown",
    .tags = CADRE_NAMES(COMBAT_GRENADE, COMBAT_HAZARD, COMBAT_USABLE),
    .update = update,
    .handlers =
        CADRE_HANDLERS({&combat_throw_message, be_thrown}, {&combat_use_message, item_offer},
                       {&cadre_contact_message, item_clatter}),
};
