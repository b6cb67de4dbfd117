// Where bodies meet the rest of a game: sleep, messages, characters, other solids and mistakes.
#include "scene.h"

#define HALF_UNIT V(0.5f, 0.5f, 0.5f)

static scene s;

static listener *heard_by(cadre_entity entity) {
    return batch_of(&s, entity).states;
}

typedef enum loss {
    BODY_DESTROYED,
    BODY_MOVED,
    STATIC_DESTROYED,
    STATIC_MOVED,
    SOLID_DESTROYED,
    SOLID_MOVED,
    PIECE_REMOVED,
    BODY_OUT_OF_PLAY,
    STATIC_SHRUNK,
    STATIC_MADE_TRIGGER,
    BODY_IGNORES_ALL,
    LOSS_COUNT,
} loss;

START_TEST(a_sleeper_wakes_when_its_support_goes) {
    const cadre_pieces *pieces;
    scene_open(&s);
    pieces = &s.services->pieces;
    spawn_floor(&s);
    cadre_entity support = {0};
    if (_i == PIECE_REMOVED) {
        cadre_piece cube = {.model = {cadre_name_of("cadre.cube").hash}, .position = {0, 0.5f, 0}};
        cadre_place_piece(pieces, editor(&s), CADRE_NO_OWNER, 1, cube);
    } else {
        support =
            spawn(&s, _i == SOLID_DESTROYED || _i == SOLID_MOVED ? "lift" : "body", V(0, 0.5f, 0));
    }
    if (_i == STATIC_DESTROYED || _i == STATIC_MOVED || _i == STATIC_SHRUNK ||
        _i == STATIC_MADE_TRIGGER) {
        rigid_in(&s, support)->motion = CADRE_MOTION_STATIC;
    }
    spawn_box(&s, V(0, 1.5f, 0), HALF_UNIT);
    cadre_entity top = spawn_box(&s, V(0, 2.5f, 0), HALF_UNIT);
    cadre_entity apart = spawn_box(&s, V(9, 0.5f, 0), HALF_UNIT);
    run_for(&s, 2);
    ck_assert(rigid_in(&s, top)->asleep);
    if (_i == PIECE_REMOVED) {
        pieces->remove(pieces->self, editor(&s), CADRE_NO_OWNER, 1);
    } else if (_i == BODY_OUT_OF_PLAY) {
        ((cadre_shape *)batch_of(&s, support).states)->form = CADRE_FORM_NONE;
    } else if (_i == STATIC_SHRUNK) {
        *(cadre_shape *)batch_of(&s, support).states =
            (cadre_shape){.form = CADRE_FORM_BOX, .centre = {0, -1, 0}, .half = {0.1f, 0.1f, 0.1f}};
    } else if (_i == STATIC_MADE_TRIGGER) {
        rigid_in(&s, support)->trigger = true;
    } else if (_i == BODY_IGNORES_ALL) {
        rigid_in(&s, support)->ignores = UINT32_MAX;
    } else if (_i % 2) {
        batch_of(&s, support).positions->z = 20;
    } else {
        cadre_destroy(editor(&s), support);
    }
    run_for(&s, 1.0f / 15);
    ck_assert(!rigid_in(&s, top)->asleep && rigid_in(&s, apart)->asleep);
    run_for(&s, 2);
    ck_assert_float_eq_tol(position_of(&s, top).y, 1.5f, 0.01f);
    scene_close(&s);
}

START_TEST(a_wall_that_appears_in_a_sleeper_pushes_it_out) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity box = spawn_box(&s, V(0, 0.5f, 0), HALF_UNIT);
    run_for(&s, 1);
    ck_assert(rigid_in(&s, box)->asleep);
    rigid_in(&s, spawn_box(&s, V(-1.3f, 1, 0), V(1, 1, 3)))->motion = CADRE_MOTION_STATIC;
    run_for(&s, 1);
    ck_assert_float_gt(position_of(&s, box).x, 0.19f);
    scene_close(&s);
}

START_TEST(a_platform_wakes_lifts_and_carries_a_box) {
    scene_open(&s);
    cadre_entity platform = spawn(&s, _i ? "lift" : "body", V(0, -0.5f, 0));
    *batch_of(&s, platform).scales = V(4, 1, 4);
    if (!_i) {
        rigid_in(&s, platform)->motion = CADRE_MOTION_KINEMATIC;
    }
    cadre_entity box = spawn_box(&s, V(0, 0.5f, 0), HALF_UNIT);
    run_for(&s, 2);
    ck_assert(rigid_in(&s, box)->asleep);
    *(_i ? &((lift *)batch_of(&s, platform).states)->velocity : &rigid_in(&s, platform)->velocity) =
        V(1, 2, 0);
    run_for(&s, 3);
    ck_assert_float_lt(cadre_distance(position_of(&s, platform), V(3, 5.5f, 0)), 1e-3f);
    ck_assert_float_eq_tol(position_of(&s, box).y, 6.5f, 0.01f);
    ck_assert_float_lt(cadre_distance(rigid_in(&s, box)->velocity, V(1, 2, 0)), 0.02f);
    scene_close(&s);
}

START_TEST(a_contact_begins_and_ends_once_even_through_sleep) {
    scene_open(&s);
    cadre_entity floor = spawn_floor(&s);
    cadre_entity box = spawn(&s, "listener", V(0, 2.5f, 0));
    run_for(&s, 3);
    ck_assert(rigid_in(&s, box)->asleep && heard_by(box)->began == 1 && heard_by(box)->ended == 0);
    ck_assert(cadre_entity_equal(heard_by(box)->other, floor));
    ck_assert_float_eq_tol(heard_by(box)->speed, sqrtf(4 * GRAVITY), 0.2f);
    rigid_in(&s, box)->velocity = V(0, 5, 0);
    run_for(&s, 0.4f);
    ck_assert(heard_by(box)->began == 1 && heard_by(box)->ended == 1);
    scene_close(&s);
}

START_TEST(a_trigger_hears_of_a_bullet_and_of_a_solid_and_stops_neither) {
    s.weightless = true;
    scene_open(&s);
    cadre_entity zone = spawn(&s, "listener", V(0, 0, 0));
    rigid_in(&s, zone)->trigger = true;
    rigid_in(&s, zone)->motion = CADRE_MOTION_STATIC;
    cadre_entity bullet = spawn(&s, "listener", V(-33, 0, 0));
    rigid_in(&s, bullet)->velocity = V(300, 0, 0);
    cadre_entity solid = spawn(&s, "lift", V(0, 0, -3));
    ((lift *)batch_of(&s, solid).states)->velocity = V(0, 0, 1);
    run_for(&s, 1);
    ck_assert(heard_by(zone)->entered == 1 && heard_by(zone)->left == 1);
    ck_assert(heard_by(bullet)->entered == 1 && cadre_entity_equal(heard_by(bullet)->other, zone));
    ck_assert_float_eq(rigid_in(&s, bullet)->velocity.x, 300);
    run_for(&s, 2);
    ck_assert(heard_by(zone)->entered == 2 && heard_by(zone)->left == 1);
    cadre_destroy(editor(&s), solid);
    run_for(&s, 0.2f);
    ck_assert(heard_by(zone)->left == 2 && cadre_entity_equal(heard_by(zone)->other, solid));
    scene_close(&s);
}

START_TEST(a_body_passes_through_the_layers_that_it_ignores) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity below = spawn_box(&s, V(0, 0.5f, 0), HALF_UNIT);
    cadre_entity above = spawn_box(&s, V(0, 2, 0), HALF_UNIT);
    ((cadre_shape *)batch_of(&s, below).states)->layers = 4;
    rigid_in(&s, above)->ignores = _i ? 4 : 2;
    run_for(&s, 2);
    ck_assert_float_eq_tol(position_of(&s, above).y, _i ? 0.5f : 1.5f, 0.01f);
    scene_close(&s);
}

START_TEST(a_character_pushes_a_light_crate_but_not_a_heavy_one) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity crate = spawn_box(&s, V(2, 0.5f, 0), V(0.8f, 0.5f, 2));
    cadre_entity hero = spawn(&s, "walker", V(0, 0, 0));
    rigid_in(&s, crate)->mass = _i ? 5000 : 20;
    run_for(&s, 1);
    ((walker *)batch_of(&s, hero).states)->wish = V(2, 0, 0);
    run_for(&s, 4);
    float moved = position_of(&s, crate).x - 2;
    ck_assert_msg(_i ? moved < 0.05f : moved > 4, "it moved %g m", (double)moved);
    ck_assert_float_eq_tol(position_of(&s, hero).x, position_of(&s, crate).x - 1.15f, 0.2f);
    scene_close(&s);
}

START_TEST(a_character_weighs_on_what_it_stands_on) {
    scene_open(&s);
    cadre_entity scales = spawn_box(&s, V(0, -0.5f, 0), V(2, 0.5f, 2));
    rigid_in(&s, scales)->mass = 80;
    cadre_join(
        editor(&s), V(0, 0, 0),
        (cadre_joint_setup){CADRE_JOINT_SLIDER, .a = scales, .spring = 1, .spring_damping = 1});
    cadre_entity hero = spawn(&s, "walker", V(0, 0, 0));
    run_for(&s, 5);
    float sag = 2 * GRAVITY / (CADRE_TAU * CADRE_TAU);
    ck_assert_float_eq_tol(position_of(&s, scales).y, -0.5f - sag, 0.06f);
    ck_assert_float_eq_tol(position_of(&s, hero).y, position_of(&s, scales).y + 0.5f, 0.03f);
    scene_close(&s);
}

START_TEST(a_character_is_pushed_by_a_heavy_body) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity hero = spawn(&s, "walker", V(0, 0, 0));
    cadre_entity ram = spawn_box(&s, V(-4, 1, 0), V(1, 1, 1));
    rigid_in(&s, ram)->mass = 4000;
    rigid_in(&s, ram)->friction = 0;
    rigid_in(&s, ram)->velocity = V(6, 0, 0);
    run_for(&s, 2);
    ck_assert_float_gt(position_of(&s, ram).x, 6);
    ck_assert_float_eq_tol(position_of(&s, hero).x, position_of(&s, ram).x + 1.35f, 0.5f);
    scene_close(&s);
}

START_TEST(a_body_that_makes_no_sense_is_refused) {
    static made_model sheet;
    static const char *const words[] = {
        "rigid.mass: it must be at least",  "rigid.mass: it must not be negative",
        "shape.half: a body's size",        "scale: it is 0",
        "rigid.velocity: it is not finite", "rigid.hull: its model is flat",
        "rigid.part_of: that entity has no"};
    scene_open(&s);
    add_quad(&sheet, V(0, 0, 0), V(1, 0, 0), V(0, 1, 1));
    cadre_entity box = spawn_box(&s, V(0, 0, 0), V(1, _i == 2 ? -1 : 1, 1));
    rigid_in(&s, box)->mass = _i < 2 ? (float)-_i : 1;
    batch_of(&s, box).scales->y = _i == 3 ? 0 : 1;
    rigid_in(&s, box)->velocity.x = _i == 4 ? NAN : 0;
    rigid_in(&s, box)->hull = _i == 5;
    *batch_of(&s, box).models = register_model(&s, &sheet, "sheet");
    rigid_in(&s, box)->part_of = (cadre_entity){9, _i == 6};
    rigid_in(&s, box)->part_of.index *= _i == 6;
    cadre_entity culprit;
    assert_refused(cadre_world_commit(s.world, &culprit, &error), words[_i]);
    ck_assert(cadre_entity_equal(culprit, box));
    scene_close(&s);
}

START_TEST(a_value_that_goes_wrong_later_stops_the_game_and_names_the_entity) {
    scene_open(&s);
    cadre_entity box = spawn_box(&s, V(0, 0, 0), HALF_UNIT);
    run_for(&s, 1);
    rigid_in(&s, box)->force.x = INFINITY;
    assert_refused(cadre_world_update(s.world, NULL, &error),
                   "body (0:1): rigid.force: it is not finite");
    scene_close(&s);
}

START_TEST(a_games_own_type_keeps_the_name_body) {
    static const cadre_entity_vtable own = {CADRE_STATELESS_TYPE("body")};
    const cadre_plugin plugin = {CADRE_PLUGIN_HEAD("own", "1"), .entity_types = CADRE_LIST(&own)};
    cadre_registry *registry =
        load_plugins(NULL, CADRE_NAMES("physics", "collision", "spatial_bvh"));
    cadre_world *world = NULL;
    assert_ok(cadre_registry_add(registry, &plugin, &error) &&
              cadre_registry_open(registry, &error));
    assert_ok(world = cadre_world_open(registry, &(cadre_world_header){0}, &error));
    ck_assert_uint_eq(
        cadre_world_type(world, cadre_world_prefab(world, cadre_name_of("body"))->type)
            ->state->size,
        0);
    cadre_world_destroy(world);
    cadre_registry_destroy(registry);
}

void add_gameplay_tests(Suite *suite) {
    add_loop_test(suite, a_sleeper_wakes_when_its_support_goes, LOSS_COUNT);
    add_test(suite, a_wall_that_appears_in_a_sleeper_pushes_it_out);
    add_loop_test(suite, a_platform_wakes_lifts_and_carries_a_box, 2);
    add_test(suite, a_contact_begins_and_ends_once_even_through_sleep);
    add_test(suite, a_trigger_hears_of_a_bullet_and_of_a_solid_and_stops_neither);
    add_loop_test(suite, a_body_passes_through_the_layers_that_it_ignores, 2);
    add_loop_test(suite, a_character_pushes_a_light_crate_but_not_a_heavy_one, 2);
    add_test(suite, a_character_weighs_on_what_it_stands_on);
    add_test(suite, a_character_is_pushed_by_a_heavy_body);
    add_loop_test(suite, a_body_that_makes_no_sense_is_refused, 7);
    add_test(suite, a_value_that_goes_wrong_later_stops_the_game_and_names_the_entity);
    add_test(suite, a_games_own_type_keeps_the_name_body);
}
