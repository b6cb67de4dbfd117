// A thing that can be held. Let go of, it falls, bounces as a small ball, and lies to be picked up.
#include "weapons.h"

#define MOST_BOUNCES 3  // In one tick.
#define GRIP 0.55f      // The share of its speed along a surface that a bounce leaves it.
#define REST_SPEED 0.7f // Metres a second, below which it stops on level ground.
#define AUDIBLE_SPEED 2.0f

static const cadre_field fields[] = {
    CADRE_FIELD(item, bounciness, .initial = "0.3", .min = 0, .max = 1,
                .doc = "The share of its speed into a surface that it gets back"),
    CADRE_FIELD(item, lifetime, .initial = "20",
                .doc = "Seconds that it lies about, unless the game or the level put it there"),
    CADRE_FIELD(item, resting),
    CADRE_FIELD(item, age, .doc = "Seconds since it was last held"),
};
const cadre_layout item_layout = CADRE_LAYOUT("item", item, fields);

static void fly(const cadre_tick *tick, cadre_entity id, item *self, cadre_vec3 *position,
                cadre_vec3 *velocity) {
    const cadre_collision *collision = &((const weapons_context *)tick->self)->collision;
    cadre_filter filter = {.layers = COMBAT_LAYER_OBSTACLE};
    // Half of gravity before the move and half after makes the arc the same at any tick rate.
    velocity->y -= COMBAT_GRAVITY * tick->dt / 2;
    float time_left = tick->dt;
    for (int bounce = 0; bounce < MOST_BOUNCES; bounce++) {
        cadre_capsule ball = {*position, *position, ITEM_RADIUS};
        cadre_vec3 motion = cadre_scale(*velocity, time_left);
        cadre_hit hit;
        if (!collision->sweep(collision->self, tick, &filter, &ball, motion, &hit)) {
            *position = cadre_add(*position, motion);
            break;
        }
        *position = cadre_add_scaled(*position, cadre_normalize(motion), hit.distance);
        time_left *= 1 - hit.distance / cadre_max(cadre_length(motion), 1e-6f);
        float into = -cadre_dot(*velocity, hit.normal);
        cadre_vec3 along = cadre_add_scaled(*velocity, hit.normal, into);
        *velocity = cadre_add_scaled(cadre_scale(along, GRIP), hit.normal, into * self->bounciness);
        if (into > AUDIBLE_SPEED) {
            cadre_emit(tick, id, "bounce");
        }
        // An entity may move away from under it, so only the level lets it rest.
        if (cadre_length(*velocity) < REST_SPEED && hit.normal.y > 0.7f &&
            cadre_entity_is_null(hit.entity)) {
            self->resting = true;
            *velocity = cadre_vec3_of(0, 0, 0);
            return;
        }
    }
    velocity->y -= COMBAT_GRAVITY * tick->dt / 2;
}

static void turn_on_its_side(cadre_quat *rotation, float dt) {
    cadre_quat flat = cadre_quat_mul(cadre_quat_yaw_pitch(combat_yaw_of(*rotation), 0),
                                     cadre_quat_about(cadre_vec3_of(0, 0, 1), CADRE_PI / 2));
    *rotation = cadre_quat_slerp(*rotation, flat, cadre_min(6 * dt, 1));
}

bool item_update(const cadre_tick *tick, const cadre_batch *batch, uint32_t i, item *self,
                 cadre_vec3 *velocity, cadre_shape *shape) {
    cadre_attachment held;
    if (cadre_attachment_of(tick, batch->ids[i], &held)) {
        self->resting = false;
        self->age = tick->dt;
        *velocity = cadre_vec3_of(0, 0, 0);
        *shape = (cadre_shape){.form = CADRE_FORM_NONE};
        return false;
    }
    *shape = (cadre_shape){
        .form = CADRE_FORM_BOX, .layers = COMBAT_LAYER_ITEM, .half = {0.1f, 0.1f, 0.1f}};
    if (!self->resting) {
        turn_on_its_side(&batch->rotations[i], tick->dt);
        fly(tick, batch->ids[i], self, &batch->positions[i], velocity);
    }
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
