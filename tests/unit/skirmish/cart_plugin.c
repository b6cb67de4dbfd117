// A stranger's vehicle, which Skirmish has never heard of: it can be driven, shot and hidden
// behind, and carries a mounted gun.
#include <cadre/combat_use.h>
#include <cadre/plugin.h>

typedef struct cart {
    float health;
    cadre_entity driver;
    cadre_vec3 velocity;
    cadre_shape shape;
} cart;

static const cadre_field fields[] = {
    CADRE_FIELD(cart, health, .initial = "500"),
    CADRE_FIELD(cart, driver),
    CADRE_FIELD(cart, velocity),
    CADRE_FIELD(cart, shape,
                .initial = "{form: box, solid: true, blocks_paths: true, layers: 2, "
                           "centre: [0, 0.5, 0], half: [0.8, 0.5, 2]}"),
};

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_spawn_desc gun = {.prefab = cadre_name_of("mounted_gun")};
        cadre_attach(tick, cadre_spawn(tick, gun),
                     (cadre_attachment){.parent = batch->ids[i], .position = {0, 1, -1.2f}});
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    cart *carts = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        cart *self = &carts[i];
        bool driven = combat_rides(tick, self->driver, batch->ids[i]);
        const cadre_controller *controls = driven ? cadre_controller_of(tick, self->driver) : NULL;
        self->velocity.z = 6 * cadre_action_value(tick, controls, "move_y");
        batch->positions[i] = cadre_add_scaled(batch->positions[i], self->velocity, tick->dt);
    }
}

static void seat_driver(const cadre_tick *tick, const cadre_message *message) {
    cart *self = message->state;
    cadre_entity user = ((const combat_use *)message->payload)->user;
    cadre_attachment place = {.parent = message->entity, .position = {0.3f, 0.5f, 0.8f}};
    combat_seat seat = {COMBAT_POSTURE_SITTING, {1.2f, 0, 0}};
    if (!combat_rides(tick, self->driver, message->entity) &&
        combat_seat_rider(tick, user, place, seat)) {
        self->driver = user;
    }
}

static void take_damage(const cadre_tick *tick, const cadre_message *message) {
    cart *self = message->state;
    self->health -= ((const combat_damage *)message->payload)->amount;
    if (self->health <= 0) {
        cadre_destroy(tick, message->entity);
    }
}

static const cadre_entity_vtable cart_type = {
    CADRE_ENTITY_TYPE(cart, fields),
    .tags = CADRE_NAMES(COMBAT_TARGET, COMBAT_USABLE, COMBAT_SEAT),
    .spawn = spawn,
    .update = update,
    .handlers =
        CADRE_HANDLERS({&combat_use_message, seat_driver}, {&combat_damage_message, take_damage}),
};

CADRE_PLUGIN("cart", "1.0.0", .entity_types = CADRE_LIST(&cart_type))
