// Characters among solids that move, in whole ticks, at several speeds and tick rates.
#include "arena.h"

#include <cadre/plugin.h>

typedef struct platform {
    cadre_shape shape;
    cadre_vec3 velocity;
    float spin;
} platform;

typedef struct walker {
    cadre_shape shape;
    cadre_vec3 wish; ///< Its y is added to the character's own in every tick.
    float climb, yaw;
    bool grounded, rides;
    cadre_foothold foothold;
} walker;

static const cadre_field platform_fields[] = {
    CADRE_FIELD(platform, shape), CADRE_FIELD(platform, velocity), CADRE_FIELD(platform, spin)};
static const cadre_field walker_fields[] = {
    CADRE_FIELD(walker, shape),
    CADRE_FIELD(walker, wish),
    CADRE_FIELD(walker, climb),
    CADRE_FIELD(walker, yaw),
    CADRE_FIELD(walker, grounded),
    CADRE_FIELD(walker, rides),
    CADRE_FIELD(walker, foothold, .layout = &cadre_foothold_layout)};

static void move_platforms(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        const platform *self = (platform *)batch->states + i;
        batch->positions[i] = cadre_add_scaled(batch->positions[i], self->velocity, tick->dt);
        batch->rotations[i] = cadre_quat_yaw_pitch(self->spin * tick->dt * (float)tick->number, 0);
    }
}

static void move_walkers(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        walker *self = (walker *)batch->states + i;
        cadre_mover mover = {.filter.ignore = batch->ids[i],
                             .position = batch->positions[i],
                             .velocity =
                                 cadre_add(self->wish, V(0, self->climb - GRAVITY * tick->dt, 0)),
                             .grounded = self->grounded,
                             .ride = self->rides ? &self->foothold : NULL};
        cadre_move(tick->self, tick, &mover);
        batch->positions[i] = mover.position;
        self->climb = mover.velocity.y;
        self->grounded = mover.grounded;
        self->yaw += mover.turn;
    }
}

// Types are updated in the order of their names.
static const cadre_entity_vtable platform_type = {CADRE_ENTITY_TYPE(platform, platform_fields),
                                                  .update = move_platforms};
static const cadre_entity_vtable walker_type = {CADRE_ENTITY_TYPE(walker, walker_fields),
                                                .update = move_walkers};
static const cadre_entity_vtable early_type = {
    .size = sizeof early_type,
    .state = CADRE_LAYOUT("early_walker", walker, walker_fields),
    .parallel = true,
    .update = move_walkers};
static const cadre_need needs[] = {{CADRE_COLLISION, 0, sizeof(cadre_collision), false}, {0}};
static const cadre_plugin fairground = {
    CADRE_PLUGIN_HEAD("fairground", "1.0.0"), .context_size = sizeof(cadre_collision),
    .needs = needs, .entity_types = CADRE_LIST(&platform_type, &walker_type, &early_type)};

static const uint32_t rates[] = {15, 60};
static arena *a;

static void open_fairground(uint32_t rate, bool with_floor) {
    a = arena_create();
    a->rate = rate;
    a->plugin = &fairground;
    if (with_floor) {
        add_floor(a);
    }
    arena_open(a);
}

static cadre_entity spawn(const char *type, cadre_vec3 position, const void *state) {
    cadre_prefab prefab = *cadre_world_prefab(a->world, cadre_name_of(type));
    prefab.transform.position = position;
    prefab.state = state;
    cadre_entity entity = cadre_world_spawn(a->world, &prefab, (cadre_name){0});
    assert_ok(cadre_world_commit(a->world, NULL, &error));
    return entity;
}

static void add_platform(cadre_vec3 centre, cadre_vec3 half, cadre_vec3 velocity, float spin) {
    // The shape is off its entity's origin, as a model's often is.
    cadre_shape shape = {.form = CADRE_FORM_BOX, .solid = true, .centre = {0, -1, 0}, .half = half};
    spawn("platform", cadre_add(centre, V(0, 1, 0)), &(platform){shape, velocity, spin});
}

static cadre_entity add_walker(const char *type, cadre_vec3 feet, cadre_vec3 wish, bool rides) {
    walker state = {.shape = {.form = CADRE_FORM_CAPSULE,
                              .solid = true,
                              .centre = {0, 0.9f, 0},
                              .half = {0.35f, 0.9f, 0.35f}},
                    .wish = wish,
                    .grounded = true,
                    .rides = rides,
                    .foothold.rotation.w = 1};
    return spawn(type, cadre_add(feet, V(0, 0.001f, 0)), &state);
}

static void run_ticks(uint32_t count) {
    static const cadre_input nobody[CADRE_MAX_PLAYERS];
    while (count--) {
        assert_ok(cadre_world_update(a->world, nobody, &error));
    }
    a->tick = cadre_world_editor(a->world);
}

static cadre_vec3 feet_of(cadre_entity entity) {
    return cadre_locate(a->tick, entity).position;
}

static walker *state_of(cadre_entity entity) {
    cadre_batch one;
    ck_assert(cadre_look_up(a->tick, entity, &one));
    return one.states;
}

START_TEST(a_lift_holds_its_riders_at_any_speed) {
    const float speeds[] = {0.2f, 3, 200, -3, -40};
    float speed = speeds[_i / 2];
    open_fairground(rates[_i % 2], false);
    add_platform(V(0, -0.05f, 0), V(6, 0.05f, 6), V(0, speed, 0), 0);
    const cadre_entity riders[] = {add_walker("walker", V(0, 0, -3), V(1, 0, 0), false),
                                   add_walker("walker", V(0, 0, 0), V(1, 0, 0), true),
                                   // This one adds the lift's velocity by hand.
                                   add_walker("walker", V(0, 0, 3), V(1, speed, 0), false)};
    for (uint32_t tick = 1; tick <= a->rate; tick++) {
        run_ticks(1);
        float time = (float)tick / (float)a->rate;
        for (int i = 0; i < 3; i++) {
            assert_near(feet_of(riders[i]), V(time, speed * time, 3 * (float)i - 3), 0.005f);
            ck_assert(state_of(riders[i])->grounded);
        }
    }
    arena_destroy(a);
}

START_TEST(a_fast_wall_pushes_a_character_and_never_passes_it) {
    const float speeds[] = {2, 20, 90};
    float speed = speeds[_i / 2];
    open_fairground(rates[_i % 2], true);
    add_platform(V(-1, 1.5f, 0), V(0.05f, 1.5f, 5), V(speed, 0, 0), 0);
    cadre_entity still = add_walker("walker", V(0, 0, 0), V(0, 0, 0), false);
    cadre_entity fleeing = add_walker("walker", V(0, 0, 2), V(1, 0, 0), false);
    cadre_entity aside = add_walker("walker", V(0.5f, 0, 5.4f), V(0, 0, 0), false);
    run_ticks(a->rate);
    assert_near(feet_of(still), V(speed - 0.6f, 0, 0), 0.005f);
    assert_near(feet_of(fleeing), V(speed - 0.6f, 0, 2), 0.005f);
    assert_near(feet_of(aside), V(0.5f, 0, 5.4f), 0.005f);
    arena_destroy(a);
}

START_TEST(a_turntable_carries_those_who_ask_whichever_is_updated_first) {
    open_fairground(rates[_i], false);
    add_platform(V(0, -0.25f, 0), V(6, 0.25f, 6), V(0.5f, 0, 0), 1);
    cadre_entity rider = add_walker("walker", V(0, 0, 3), V(0, 0, 0), true);
    cadre_entity early = add_walker("early_walker", V(0, 0, -3), V(0, 0, 0), true);
    cadre_entity unasked = add_walker("walker", V(0, 0, 0), V(0, 0, 0), false);
    run_ticks(2 * a->rate);
    // Each finds its foothold in its first tick, and the early one is a tick behind.
    float turn = 2 - a->tick->dt;
    cadre_vec3 arm = cadre_rotate(cadre_quat_yaw_pitch(turn, 0), V(-0.5f * a->tick->dt, 0, 3));
    assert_near(feet_of(rider), cadre_add(V(1, 0, 0), arm), 0.005f);
    ck_assert_float_eq_tol(state_of(rider)->yaw, turn, 1e-3f);
    arm = cadre_rotate(cadre_quat_yaw_pitch(turn, 0), V(0, 0, -3));
    assert_near(feet_of(early), cadre_add(V(turn / 2, 0, 0), arm), 0.005f);
    assert_near(feet_of(unasked), V(0, 0, 0), 0.005f);
    arena_destroy(a);
}

START_TEST(a_rider_jumps_as_high_above_a_rising_lift_as_above_the_floor) {
    open_fairground(60, false);
    add_platform(V(0, -0.25f, 0), V(2, 0.25f, 2), V(0, 8, 0), 0);
    cadre_entity rider = add_walker("walker", V(0, 0, 0), V(0, 0, 0), true);
    run_ticks(5);
    state_of(rider)->climb = GRAVITY / 2;
    run_ticks(30);
    ck_assert_float_eq_tol(feet_of(rider).y - 8 * 35.0f / 60, GRAVITY / 8, 0.06f);
    run_ticks(35);
    ck_assert(state_of(rider)->grounded);
    ck_assert_float_eq_tol(feet_of(rider).y, 8 * 70.0f / 60, 0.005f);
    arena_destroy(a);
}

START_TEST(characters_who_run_head_on_do_not_pass_through_each_other) {
    open_fairground(15, true);
    float gap = 3 + 0.45f * (float)_i;
    cadre_entity west = add_walker("walker", V(0, 0, 0), V(20, 0, 0), false);
    cadre_entity east = add_walker("walker", V(gap, 0, 0), V(-20, 0, 0), false);
    run_ticks(5);
    ck_assert_float_eq_tol(feet_of(east).x - feet_of(west).x, 0.7f, 0.005f);
    arena_destroy(a);
}

void add_moving_solid_tests(Suite *suite) {
    add_loop_test(suite, a_lift_holds_its_riders_at_any_speed, 10);
    add_loop_test(suite, a_fast_wall_pushes_a_character_and_never_passes_it, 6);
    add_loop_test(suite, a_turntable_carries_those_who_ask_whichever_is_updated_first, 2);
    add_test(suite, a_rider_jumps_as_high_above_a_rising_lift_as_above_the_floor);
    add_loop_test(suite, characters_who_run_head_on_do_not_pass_through_each_other, 6);
}
