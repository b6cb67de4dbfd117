// The rifle: a gun that is an item. Its fields can make it any other hand weapon.
#include "weapons.h"

typedef struct rifle {
    combat_gun gun;
    item item;
    char prompt[32];
    bool available;
    cadre_vec3 velocity;
    cadre_shape shape;
    cadre_rigid rigid;
} rifle;

static const cadre_field fields[] = {
    CADRE_FIELD(rifle, gun, .layout = &combat_gun_layout),
    CADRE_FIELD(rifle, item, .layout = &item_layout, .initial = "{bounciness: 0.1}"),
    CADRE_TEXT_FIELD(rifle, prompt, .initial = "Take the rifle"),
    CADRE_FIELD(rifle, available),
    CADRE_FIELD(rifle, velocity),
    CADRE_FIELD(rifle, shape),
    CADRE_RIGID_FIELD(rifle, rigid, .initial = ITEM_RIGID ", mass: 4, spin_damping: 0.5}"),
};

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    (void)tick;
    rifle *rifles = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        rifles[i].gun.ammunition = rifles[i].gun.magazine;
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    rifle *rifles = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        rifle *self = &rifles[i];
        self->available =
            item_update(tick, batch, i, &self->item,
                        (item_body){&self->velocity, &self->shape, &self->rigid, false});
        if (!self->available) {
            gun_tend(tick->self, tick, batch->ids[i], &self->gun);
        }
    }
}

static void pull_trigger(const cadre_tick *tick, const cadre_message *message) {
    rifle *self = message->state;
    const combat_handling *handling = message->payload;
    gun_fire(tick->self, tick, message->entity, &self->gun, handling->holder);
}

static void reload(const cadre_tick *tick, const cadre_message *message) {
    rifle *self = message->state;
    gun_reload(tick->self, tick, message->entity, &self->gun);
}

const cadre_entity_vtable rifle_type = {
    CADRE_ENTITY_TYPE(rifle, fields),
    .doc = "A gun to hold, drop and pick up",
    .tags = CADRE_NAMES(COMBAT_WEAPON, COMBAT_USABLE),
    .spawn = spawn,
    .update = update,
    .handlers =
        CADRE_HANDLERS({&combat_trigger_message, pull_trigger}, {&combat_reload_message, reload},
                       {&combat_use_message, item_offer}, {&cadre_contact_message, item_clatter}),
};
