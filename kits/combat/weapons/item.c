// A thing that can be held. Let go of, it is a rigid body, and lies to be picked up.
#include "weapons.h"

#define LEAST_HALF 0.02f
#define ROLL 3.0f // Radians a second.
#define AUDIBLE_SPEED 2.0f

static const cadre_field fields[] = {
    CADRE_FIELD(item, bounciness, .initial = "0.3", .min = 0, .max = 1,
                .doc = "The share of its speed into a surface that it gets back"),
    CADRE_FIELD(item, lifetime, .initial = "20",
                .doc = "Seconds that it lies about, unless the game or the level put it there"),
    CADRE_FIELD(item, resting),
    CADRE_FIELD(item, loose, .doc = "Its body is in play"),
    CADRE_FIELD(item, age, .doc = "Seconds since it was last held"),
};
const cadre_layout item_layout = CADRE_LAYOUT("item", item, fields);

static cadre_shape shape_around(const cadre_tick *tick, cadre_asset asset, bool round) {
    const cadre_assets *assets = &((const weapons_context *)tick->self)->assets;
    const cadre_model *model = assets->model(assets->self, asset);
    cadre_shape shape = {.form = round ? CADRE_FORM_CAPSULE : CADRE_FORM_BOX,
                         .layers = COMBAT_LAYER_ITEM,
                         .half = {ITEM_RADIUS, ITEM_RADIUS, ITEM_RADIUS}};
    if (model && !round) {
        shape.centre = cadre_box_centre(model->bounds);
        shape.half = cadre_vec3_max(cadre_box_half(model->bounds),
                                    cadre_vec3_of(LEAST_HALF, LEAST_HALF, LEAST_HALF));
    }
    return shape;
}

// It starts at its `velocity`, and rolls as it falls, so that a rifle lands on its side.
static void come_loose(const cadre_tick *tick, const cadre_batch *batch, uint32_t i, item *self,
                       item_body body) {
    self->loose = true;
    *body.shape = shape_around(tick, batch->models[i], body.round);
    body.rigid->restitution = self->bounciness;
    body.rigid->velocity = *body.velocity;
    body.rigid->spin = cadre_rotate(batch->rotations[i], cadre_vec3_of(0, 0, ROLL));
    body.rigid->asleep = false;
}

bool item_update(const cadre_tick *tick, const cadre_batch *batch, uint32_t i, item *self,
                 item_body body) {
    cadre_attachment held;
    if (cadre_attachment_of(tick, batch->ids[i], &held)) {
        self->resting = self->loose = false;
        self->age = tick->dt;
        *body.velocity = cadre_vec3_of(0, 0, 0);
        *body.shape = (cadre_shape){.form = CADRE_FORM_NONE};
        return false;
    }
    if (!self->loose) {
        come_loose(tick, batch, i, self, body);
    }
    self->resting = body.rigid->asleep;
    *body.velocity = body.rigid->velocity;
    bool furnishes_level = batch->identities[i].spawn_tick == tick->level_tick && self->age == 0;
    self->age += furnishes_level ? 0 : tick->dt;
    if (self->age > self->lifetime) {
        cadre_destroy(tick, batch->ids[i]);
    }
    return true;
}

void item_offer(const cadre_tick *tick, const cadre_message *message) {
    const combat_use *use = message->payload;
    if (combat_usable_of(tick, message->entity).available) {
        cadre_send(tick, use->user, &combat_give_message, &(combat_give){message->entity});
    }
}

void item_clatter(const cadre_tick *tick, const cadre_message *message) {
    const cadre_contact *contact = message->payload;
    if (contact->began && contact->speed > AUDIBLE_SPEED) {
        cadre_emit(tick, message->entity, "bounce");
    }
}
