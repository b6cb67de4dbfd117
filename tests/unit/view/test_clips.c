// What is drawn between ticks follows the clips, and hidden nodes leave only the picture.
#include "fixture.h"

#define FRAMES 4

/// Every actor has the pose that the test gives it.
static cadre_pose given[3];

typedef struct actor {
    uint32_t role;
} actor;
static const cadre_field actor_fields[] = {CADRE_FIELD(actor, role)};

static void pose_actor(const cadre_tick *now, const void *state, cadre_pose *pose) {
    (void)now;
    *pose = given[((const actor *)state)->role];
}

static cadre_ray ray;
static cadre_hit hit;
static bool picked;
static const cadre_pose *loose_pose;

static void draw(const cadre_scene *scene, void *state) {
    (void)state;
    picked = ray.length > 0 && cadre_pick(scene, ray, CADRE_PICK_ENTITIES, &hit);
    if (loose_pose) {
        cadre_draw_model(scene,
                         (cadre_model_draw){.model = asset_named("street"), .pose = loose_pose});
    }
}

static const cadre_entity_vtable actor_type = {CADRE_ENTITY_TYPE(actor, actor_fields),
                                               .pose = pose_actor};
static const cadre_presenter_vtable presenter = {.size = sizeof presenter, .draw = draw};
static const cadre_plugin actors = {CADRE_PLUGIN_HEAD("actors", "1.0.0"),
                                    .entity_types = CADRE_LIST(&actor_type),
                                    .presenters = CADRE_LIST(&presenter)};

static fixture *open_stage(void) {
    memset(given, 0, sizeof given);
    ray = (cadre_ray){0};
    loose_pose = NULL;
    return fixture_open((fixture_options){.plugin = &actors});
}

static cadre_entity add_actor(fixture *s, const char *model, uint32_t role) {
    cadre_prefab prefab = *cadre_world_prefab(s->world, cadre_name_of("actor"));
    prefab.model = asset_named(model);
    prefab.state = &(actor){role};
    return cadre_world_spawn(s->world, &prefab, cadre_name_of(NULL));
}

static void play(const char *clip, double time) {
    cadre_pose_clear(given);
    cadre_pose_add_layer(given, (cadre_layer){cadre_name_of(clip), .time = time, .weight = 1});
}

static cadre_vec3 point_of(fixture *s, cadre_entity toy, cadre_vec3 point) {
    return cadre_affine_point(drawn(s, toy).palette, point);
}

static double fraction_of(double value) {
    return value - floor(value);
}

/// From 130 pixels across down to 2.
static const float distances[] = {9, 60, 150, 600};

typedef enum spinner {
    BY_CLIP,
    BY_WRAPPED_TIME,
    BY_TURN,
    SPINNERS
} spinner;

static void spin(spinner how, double turns) {
    play(how == BY_TURN ? NULL : "spin", how == BY_WRAPPED_TIME ? fraction_of(turns) : turns);
    if (how == BY_TURN) {
        cadre_pose_add_turn(given, cadre_name_of("n0"),
                            cadre_quat_about(V(0, 0, 1), CADRE_TAU * (float)fraction_of(turns)));
    }
}

START_TEST(a_spinning_part_keeps_its_size_and_its_way_at_any_distance) {
    const double speeds[] = {0.3, 1, -5, 7, 11}; // Turns a second; only a clip can tell the last.
    spinner how = (spinner)(_i % SPINNERS);
    for (uint32_t k = 0; k < CADRE_COUNT(speeds) - (how != BY_CLIP); k++) {
        fixture *s = open_stage();
        s->cameras[0] = camera_at(V(0, 0, distances[_i / SPINNERS]));
        cadre_entity toy = add_actor(s, "toy", 0);
        spin(how, 0);
        start(s);
        for (int n = 0; n < 40; n++) {
            spin(how, speeds[k] * (n + 1) * TICK);
            tick(s);
            for (int frame = 0; frame < FRAMES; frame++) {
                show(s, (float)frame / FRAMES);
                cadre_vec3 tip = point_of(s, toy, V(1, 0, 0));
                ck_assert_float_gt(cadre_length(tip), 0.96f);
                float angle = CADRE_TAU * (float)fraction_of(speeds[k] * s->shown_ticks * TICK);
                if (n > 1 && fabs(speeds[k]) >= 1) {
                    assert_near(tip, V(cosf(angle), sinf(angle), 0), 0.04f);
                }
            }
        }
        fixture_close(s);
    }
}

START_TEST(what_jumps_in_a_clip_jumps_on_screen_at_any_distance) {
    bool belt = _i % 2;
    const double offset = 0.004; // No frame falls on a jump.
    fixture *s = open_stage();
    s->cameras[0] = camera_at(V(0, 0, distances[_i / 2]));
    cadre_entity toy = add_actor(s, "toy", 0);
    play(belt ? "belt" : "hop", offset);
    start(s);
    for (int n = 0; n < 50; n++) {
        play(belt ? "belt" : "hop", offset + (n + 1) * TICK);
        tick(s);
        for (int frame = 0; frame < FRAMES; frame++) {
            show(s, (float)frame / FRAMES);
            float time = (float)fraction_of(offset + s->shown_ticks * TICK);
            float hop = time >= 0.5f ? 1.0f : 0.0f;
            assert_near(point_of(s, toy, V(0, 0, 0)), V(belt ? time : hop, 0, 0), 1e-3f);
        }
    }
    fixture_close(s);
}

START_TEST(a_time_that_is_set_does_not_run_through_the_clip) {
    fixture *s = open_stage();
    cadre_entity toy = add_actor(s, "toy", 0);
    play("spin", 0.1);
    start(s);
    play("spin", 7.2);
    tick(s);
    show(s, 0.5f);
    float angle = 0.15f * CADRE_TAU;
    assert_near(point_of(s, toy, V(1, 0, 0)), V(cosf(angle), sinf(angle), 0), 1e-3f);
    fixture_close(s);
}

static void follow_track(fixture *s, cadre_track *track, const char *clip) {
    cadre_track_play(track, cadre_name_of(clip), 1, false);
    cadre_track_advance(track, TICK, 1);
    cadre_pose_clear(given);
    cadre_pose_add_track(given, track, cadre_name_of(NULL));
    tick(s);
    show(s, 1);
}

/// The three clips hold the toy at 1 m along each axis, and no clip holds it at the origin. So each
/// tick of a fade goes a fifteenth of the way that was left when the fade began.
START_TEST(an_interrupted_fade_goes_on_from_what_is_shown) {
    const char *const clips[] = {"x", "y", "z", NULL};
    const cadre_vec3 places[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    cadre_random random = {(uint64_t)_i};
    fixture *s = open_stage();
    cadre_entity toy = add_actor(s, "toy", 0);
    cadre_track track = {.clip = cadre_name_of("x")};
    play("x", 0);
    start(s);
    cadre_vec3 shown = places[0];
    for (uint32_t fade = 0, which = 0; fade < 7; fade++) {
        which = (which + 1 + cadre_random_below(&random, 3)) % 4;
        cadre_vec3 from = shown;
        uint32_t ticks = fade == 6 ? 15 : 1 + cadre_random_below(&random, 12);
        for (uint32_t n = 1; n <= ticks; n++) {
            follow_track(s, &track, clips[which]);
            shown = point_of(s, toy, V(0, 0, 0));
            assert_near(shown, cadre_vec3_lerp(from, places[which], (float)n * TICK), 1e-4f);
        }
    }
    fixture_close(s);
}

START_TEST(more_interruptions_than_there_are_layers_make_no_jump) {
    const char *const clips[] = {"x", "y", "z"};
    fixture *s = open_stage();
    cadre_entity toy = add_actor(s, "toy", 0);
    cadre_track track = {.clip = cadre_name_of("x")};
    play("x", 0);
    start(s);
    cadre_vec3 last = V(1, 0, 0);
    for (int n = 1; n < 60; n++) {
        follow_track(s, &track, clips[n % 3]);
        assert_near(point_of(s, toy, V(0, 0, 0)), last, 1.5f * TICK);
        last = point_of(s, toy, V(0, 0, 0));
    }
    fixture_close(s);
}

// Hiding

static void hide(cadre_pose *pose, uint32_t node) {
    char name[16];
    snprintf(name, sizeof name, "n%u", node);
    cadre_pose_hide(pose, cadre_name_of(name));
}

/// A bit for each cube of the street that is drawn with this id.
static uint64_t cubes_drawn(const fixture *s, uint32_t id) {
    uint64_t cubes = 0;
    const cadre_render_view *view = s->frame->views[0];
    for (uint32_t j = 0; j < view->opaque_count; j++) {
        const cadre_draw *one = &view->opaque[j];
        for (uint32_t i = 0; i < one->instance_count; i++) {
            const cadre_instance *cube = &s->frame->instances[one->first_instance + i];
            cubes |= (uint64_t)(cube->id == id) << lroundf(cube->world.m[0][3] / STREET_SPACING);
        }
    }
    return cubes;
}

START_TEST(each_entity_and_each_drawn_model_hides_any_set_of_nodes) {
    fixture *s = open_stage();
    cadre_entity streets[CADRE_COUNT(given)];
    for (uint32_t role = 0; role < CADRE_COUNT(given); role++) {
        streets[role] = add_actor(s, "street", role);
    }
    loose_pose = &given[0];
    start(s);
    cadre_random random = {7};
    for (int round = 0; round < 20; round++) {
        uint64_t shown[CADRE_COUNT(given)] = {0};
        for (uint32_t role = 0; role < CADRE_COUNT(given); role++) {
            cadre_pose_clear(&given[role]);
            uint32_t odds = cadre_random_below(&random, 4);
            for (uint32_t node = 0; node < STREET_PARTS; node++) {
                if (cadre_random_below(&random, 3) < odds) {
                    hide(&given[role], node);
                } else {
                    shown[role] |= (uint64_t)1 << node;
                }
            }
        }
        tick(s);
        show(s, 0.5f);
        for (uint32_t role = 0; role < CADRE_COUNT(given); role++) {
            ck_assert_uint_eq(cubes_drawn(s, streets[role].index + 1), shown[role]);
        }
        ck_assert_uint_eq(cubes_drawn(s, 0), shown[0]);
    }
    fixture_close(s);
}

START_TEST(hiding_past_the_limit_is_reported_once) {
    fixture *s = open_stage();
    add_actor(s, "street", 0);
    for (uint32_t node = 0; node <= CADRE_MAX_HIDDEN; node++) {
        hide(given, node);
    }
    start(s);
    tick(s);
    ck_assert_uint_eq(s->warnings, 1);
    ck_assert_ptr_nonnull(strstr(s->warning, "1025 nodes"));
    fixture_close(s);
}

START_TEST(a_hidden_joint_leaves_the_skin_but_still_holds_what_is_attached) {
    fixture *s = open_stage();
    cadre_entity arm = add_actor(s, "arm", 0);
    cadre_entity held = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    cadre_attach(editor(s), held,
                 (cadre_attachment){
                     .parent = arm, .joint = cadre_name_of("hand"), .rotation = {0, 0, 0, 1}});
    cadre_pose_hide(given, cadre_name_of(_i ? "n0" : "hand"));
    start(s);
    show(s, 0.5f);
    assert_near(drawn(s, held).transform.position, V(ARM_LENGTH, 0, 0), 1e-5f);
    ck_assert_uint_eq(s->frame->views[0]->opaque_count, _i ? 1 : 2);
    assert_near(cadre_affine_point(&drawn(s, arm).palette[1], V(5, 6, 7)),
                V(_i ? 0 : ARM_LENGTH, 0, 0), 1e-5f);
    fixture_close(s);
}

static bool picks(fixture *s, float x, float y) {
    ray = (cadre_ray){{x, y, 10}, {0, 0, -1}, 100};
    show(s, 0.5f);
    return picked;
}

START_TEST(picking_follows_the_pose_and_passes_through_what_is_hidden) {
    fixture *s = open_stage();
    add_actor(s, _i ? "arm" : "toy", 0);
    play(_i ? "turn" : "y", ARM_PERIOD / 4);
    start(s);
    ck_assert(!picks(s, _i ? 1.5f : 0, 0));
    ck_assert(picks(s, 0, 1.2f));
    assert_near(hit.point, V(0, 1.2f, _i ? 0.3f : 0.5f), 1e-4f);
    hide(given, 0);
    tick(s);
    ck_assert(!picks(s, 0, 1.2f));
    fixture_close(s);
}

void add_clip_tests(Suite *suite) {
    add_loop_test(suite, a_spinning_part_keeps_its_size_and_its_way_at_any_distance, 4 * SPINNERS);
    add_loop_test(suite, what_jumps_in_a_clip_jumps_on_screen_at_any_distance, 8);
    add_loop_test(suite, an_interrupted_fade_goes_on_from_what_is_shown, 12);
    add_loop_test(suite, a_hidden_joint_leaves_the_skin_but_still_holds_what_is_attached, 2);
    add_loop_test(suite, picking_follows_the_pose_and_passes_through_what_is_hidden, 2);
    add_test(suite, a_time_that_is_set_does_not_run_through_the_clip);
    add_test(suite, more_interruptions_than_there_are_layers_make_no_jump);
    add_test(suite, each_entity_and_each_drawn_model_hides_any_set_of_nodes);
    add_test(suite, hiding_past_the_limit_is_reported_once);
}
