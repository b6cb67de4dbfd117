// Representations and presenters, and what they do through <cadre/scene.h>.
#include "fixture.h"

/// The test plugin's context: what its callbacks saw, and what they should do.
typedef struct script {
    char log[256]; ///< A letter for each call of the Representation.
    cadre_representation wanted, last;
    cadre_transform source; ///< Where the presenter found the last event's source.
    float damage;
    uint32_t events, syncs[CADRE_MAX_GAME_VIEWS];
    void (*in_sync)(const cadre_scene *scene);
    void (*in_draw)(const cadre_scene *scene);
    cadre_entity entity;
    uint32_t calls;
} script;

typedef struct {
    float radius, damage;
} blast;
static const cadre_field sent_fields[] = {CADRE_FIELD(blast, radius), CADRE_FIELD(blast, damage)};
static const cadre_layout sent_blast = CADRE_LAYOUT("blast", blast, sent_fields);

typedef struct {
    double damage;
} heard;
static const cadre_field heard_fields[] = {CADRE_FIELD(heard, damage)};
static const cadre_layout heard_blast = CADRE_LAYOUT("blast", heard, heard_fields);

static void note(const cadre_scene *scene, const cadre_representation *self, char letter) {
    script *own = scene->self;
    size_t length = strlen(own->log);
    if (length + 1 < sizeof own->log) {
        own->log[length] = letter;
        own->log[length + 1] = 0;
    }
    own->last = *self;
}

static void create(const cadre_scene *scene, cadre_representation *self) {
    ck_assert_uint_eq((*(uint32_t *)self->state)++, 0);
    note(scene, self, 'C');
}

static void sync_puppet(const cadre_scene *scene, cadre_representation *self, const cadre_tick *now,
                        const cadre_batch *entity) {
    (void)now;
    const script *own = scene->self;
    self->reach = own->wanted.reach;
    self->linger = own->wanted.linger;
    self->camera_players = own->wanted.camera_players;
    self->camera_priority = (int32_t)((const puppet *)entity->states)->clip_time;
    note(scene, self, 's');
}

static void hear(const cadre_scene *scene, cadre_representation *self, const cadre_event *event) {
    (void)event;
    note(scene, self, 'e');
}

static void draw(const cadre_scene *scene, cadre_representation *self) {
    const script *own = scene->self;
    self->tint = own->wanted.tint;
    self->user[2] = own->wanted.user[2];
    self->hide_model = own->wanted.hide_model;
    note(scene, self, 'd');
}

static void overlay(const cadre_scene *scene, cadre_representation *self) {
    note(scene, self, (char)('0' + scene->view->index));
}

static void destroy(const cadre_scene *scene, cadre_representation *self) {
    note(scene, self, 'X');
}

static void aim(const cadre_scene *scene, cadre_representation *self, cadre_camera *camera) {
    (void)self;
    camera->rotation = cadre_quat_about(V(0, 1, 0), cadre_live_value(scene, "look", 0.25f));
}

static void sync_hud(const cadre_scene *scene, void *state, const cadre_tick *now) {
    (void)now;
    script *own = scene->self;
    ++*(uint32_t *)state;
    if (own->in_sync && scene->view->index == 0) {
        own->in_sync(scene);
    }
}

static void hear_all(const cadre_scene *scene, const cadre_event *event) {
    script *own = scene->self;
    heard values = {-1};
    own->events++;
    own->damage =
        cadre_event_read(scene, event, &heard_blast, &values) ? (float)values.damage : own->damage;
    cadre_shown(scene, event->source, &own->source);
}

static void draw_hud(const cadre_scene *scene, void *state) {
    script *own = scene->self;
    own->syncs[scene->view->index] = *(uint32_t *)state;
    if (own->in_draw && scene->view->index == 0) {
        own->in_draw(scene);
        own->calls++;
    }
}

static const cadre_representation_vtable representation = {sizeof representation,
                                                           "puppet",
                                                           sizeof(uint32_t),
                                                           create,
                                                           sync_puppet,
                                                           hear,
                                                           draw,
                                                           destroy,
                                                           aim,
                                                           overlay};
static const cadre_presenter_vtable presenter = {
    sizeof presenter, sizeof(uint32_t), sync_hud, hear_all, draw_hud, NULL, NULL};
static const cadre_plugin scripted = {
    CADRE_PLUGIN_HEAD("scripted", "1.0.0"), .context_size = sizeof(script),
    .representations = CADRE_LIST(&representation), .presenters = CADRE_LIST(&presenter)};

static fixture *open_scripted(script **own) {
    fixture *s = fixture_open((fixture_options){.plugin = &scripted});
    *own = s->plugin;
    (*own)->wanted.tint = (cadre_vec4){1, 1, 1, 1};
    return s;
}

static void expect_calls(script *own, const char *letters) {
    ck_assert_str_eq(own->log, letters);
    own->log[0] = 0;
}

/// Runs one frame's worth of drawing, and returns the first game view.
static const cadre_render_view *draw_once(fixture *s, void (*in_draw)(const cadre_scene *)) {
    script *own = s->plugin;
    own->in_draw = in_draw;
    own->calls = 0;
    show(s, 0.5f);
    own->in_draw = NULL;
    ck_assert_uint_eq(own->calls, 1);
    return s->frame->views[0];
}

// Representations

START_TEST(a_representation_is_drawn_once_a_frame_and_only_if_seen) {
    script *own;
    fixture *s = open_scripted(&own);
    s->request.view_count = 3;
    s->cameras[1] = camera_at(V(100, 0, 20));
    cadre_entity mover = add_puppet(s, NULL, V(0, 0, 0), (puppet){.velocity = {15, 0, 0}});
    start(s);
    tick(s);
    show(s, 0.5f);
    expect_calls(own, "Cssd02");
    assert_near(own->last.transform.position, V(0.5f, 0, 0), 1e-6f);
    s->cameras[0] = s->cameras[2] = s->cameras[1];
    show(s, 0.6f);
    expect_calls(own, "");
    own->wanted.reach = 100;
    tick(s);
    show(s, 0);
    expect_calls(own, "sd012");
    cadre_destroy(editor(s), mover);
    tick(s);
    add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    tick(s);
    cadre_world_destroy(s->world);
    s->world = NULL;
    expect_calls(own, "XCsX");
    fixture_close(s);
}

START_TEST(an_event_arrives_once_before_its_source_goes) {
    script *own;
    fixture *s = open_scripted(&own);
    cadre_entity barrel = add_puppet(s, NULL, V(0, 0, 0), (puppet){.velocity = {15, 0, 0}});
    s->request.view_count = 2;
    start(s);
    tick(s);
    cadre_emit_at(editor(s), barrel, V(0, 0, 0), &sent_blast, &(blast){3, 40});
    cadre_emit(editor(s), barrel, "thud");
    cadre_destroy(editor(s), barrel);
    for (int n = 0; n < 3; n++) {
        tick(s);
        show(s, 0.5f);
    }
    expect_calls(own, "CsseeX");
    ck_assert_uint_eq(own->events, 2);
    ck_assert_float_eq(own->damage, 40);
    assert_near(own->source.position, V(1, 0, 0), 1e-6f);
    fixture_close(s);
}

START_TEST(a_representation_lingers_without_its_model) {
    script *own;
    fixture *s = open_scripted(&own);
    own->wanted.linger = 2.7f * TICK;
    cadre_entity barrel = add_puppet(s, NULL, V(1, 2, 3), (puppet){0});
    start(s);
    show(s, 0);
    expect_calls(own, "Csd0");
    cadre_destroy(editor(s), barrel);
    for (int n = 0; n < 4; n++) {
        tick(s);
        ck_assert_uint_eq(show(s, 0)->instance_count, 0);
    }
    expect_calls(own, "d0d0X");
    ck_assert(own->last.gone);
    assert_near(own->last.transform.position, V(1, 2, 3), 0);
    fixture_close(s);
}

START_TEST(a_representation_tints_fades_and_hides_its_model) {
    script *own;
    fixture *s = open_scripted(&own);
    cadre_entity cube = add_puppet(s, NULL, V(0, 0, 0), (puppet){0});
    start(s);
    own->wanted = (cadre_representation){.tint = {2, 0, 0.5f, 0.2f}, .user = {0, 0, 7}};
    ck_assert_uint_eq(show(s, 0)->views[0]->blended[0].flags, CADRE_DRAW_FADED);
    ck_assert(!memcmp(instance_of(s, cube)->tint, (uint16_t[]){65535, 0, 32768, 13107}, 8));
    ck_assert_float_eq(instance_of(s, cube)->user[2], 7);
    own->wanted.hide_model = true;
    const cadre_render_view *view = show(s, 0)->views[0];
    ck_assert_uint_eq(view->blended_count + view->opaque_count, 0);
    fixture_close(s);
}

START_TEST(the_best_claim_aims_the_camera_by_live_input_every_frame) {
    script *own;
    fixture *s = open_scripted(&own);
    own->wanted.camera_players = 1;
    s->views[0].camera = NULL;
    add_puppet(s, NULL, V(0, 9, 0), (puppet){.clip_time = 1});
    add_puppet(s, NULL, V(0, 0, 0), (puppet){.velocity = {15, 0, 0}, .clip_time = 2});
    add_puppet(s, NULL, V(0, 8, 0), (puppet){.clip_time = 2});
    start(s);
    tick(s);
    const cadre_camera *camera = &show(s, 0.25f)->views[0]->camera;
    assert_near(camera->position, V(0.25f, 0, 0), 1e-6f);
    ck_assert_float_le(degrees_between(camera->rotation, cadre_quat_about(V(0, 1, 0), 0.25f)),
                       1e-3f);

    cadre_input input = {0};
    s->views[0].input = &input;
    for (int step = 1; step <= 16; step++) {
        input.values[1] = (int16_t)(step * 1024);
        camera = &show(s, 0.25f + (float)step / 32)->views[0]->camera;
        ck_assert_float_eq_tol(degrees_between(camera->rotation, cadre_quat_identity()),
                               (float)step * 360 / 64, 1e-2f);
    }
    fixture_close(s);
}

// Presenters

static void expect_no_bindings(const cadre_scene *scene) {
    ck_assert_str_eq(cadre_live_bindings(scene, "look"), "");
    ck_assert(!scene->view->has_pad);
}

static void expect_bindings(const cadre_scene *scene) {
    ck_assert_str_eq(cadre_live_bindings(scene, "look"), "mouse:x");
    ck_assert_str_eq(cadre_live_bindings(scene, "jump"), "");
    ck_assert(scene->view->has_pad);
}

START_TEST(a_presenter_learns_the_bindings_of_a_live_player) {
    script *own;
    fixture *s = open_scripted(&own);
    start(s);
    own->in_draw = expect_no_bindings;
    show(s, 0);
    s->views[0].input = &(cadre_input){0};
    s->views[0].bindings = CADRE_NAMES("key:space", "mouse:x");
    s->views[0].has_pad = true;
    own->in_draw = expect_bindings;
    show(s, 0);
    ck_assert_uint_eq(own->calls, 2);
    fixture_close(s);
}

START_TEST(a_presenter_keeps_state_for_each_game_view_and_its_player) {
    script *own;
    fixture *s = open_scripted(&own);
    s->request.view_count = 2;
    start(s);
    tick(s);
    show(s, 0);
    ck_assert(own->syncs[0] == 2 && own->syncs[1] == 2);
    s->views[1].player = 7;
    show(s, 0);
    tick(s);
    show(s, 0);
    ck_assert(own->syncs[0] == 3 && own->syncs[1] == 1);
    fixture_close(s);
}

static void locate_the_arm(const cadre_scene *scene) {
    cadre_entity arm = ((script *)scene->self)->entity;
    cadre_transform found;
    ck_assert(cadre_shown_joint(scene, arm, cadre_name_of("hand"), &found));
    assert_near(found.position, V(0.5f, ARM_LENGTH, 500), 1e-4f);
    ck_assert(!cadre_shown_joint(scene, arm, cadre_name_of("foot"), &found));
    assert_near(found.position, V(0.5f, 0, 500), 1e-6f);
    ck_assert(!cadre_shown(scene, (cadre_entity){arm.index, arm.generation + 1}, &found));
    ck_assert(!cadre_shown(scene, (cadre_entity){99999, 1}, &found));
    ck_assert(!cadre_snapped(scene, arm));
}

START_TEST(a_culled_entity_and_its_joints_can_be_located) {
    script *own;
    fixture *s = open_scripted(&own);
    own->entity =
        add_puppet(s, "arm", V(0, 0, 500), (puppet){.velocity = {15, 0, 0}, .clip_time = 1});
    start(s);
    tick(s);
    draw_once(s, locate_the_arm);
    fixture_close(s);
}

static void project_both_ways(const cadre_scene *scene) {
    cadre_rectangle viewport = scene->view->viewport;
    cadre_matrix matrix =
        cadre_camera_matrix(&scene->view->camera, viewport.width / viewport.height);
    cadre_vec4 clip = cadre_matrix_point(&matrix, V(3, 2, 1));
    cadre_vec2 pixel;
    ck_assert(cadre_to_screen(scene, V(3, 2, 1), &pixel));
    ck_assert_float_eq_tol(pixel.x, (1 + clip.x / clip.w) / 2 * viewport.width, 0.01f);
    ck_assert_float_eq_tol(pixel.y, (1 - clip.y / clip.w) / 2 * viewport.height, 0.01f);
    cadre_ray ray = cadre_screen_ray(scene, pixel);
    assert_near(cadre_add_scaled(ray.origin, ray.direction, cadre_distance(ray.origin, V(3, 2, 1))),
                V(3, 2, 1), 1e-4f);
    ck_assert(!cadre_to_screen(scene, V(0, 0, 50), &pixel));
}

START_TEST(pixels_and_rays_agree_with_the_renderers_projection) {
    script *own;
    fixture *s = open_scripted(&own);
    s->cameras[0] =
        (cadre_camera){{1, 2, 20}, cadre_quat_yaw_pitch(0.2f, 0.1f), (float)_i, 30, 0.1f, 100};
    start(s);
    draw_once(s, project_both_ways);
    fixture_close(s);
}

static void draw_things(const cadre_scene *scene) {
    cadre_pose pose = {1, 0, .layers = {{cadre_name_of("turn"), .time = 1, .weight = 1}}};
    cadre_draw_model(scene, (cadre_model_draw){
                                .model = asset_named("arm"), .position = {1, 0, 0}, .pose = &pose});
    cadre_draw_model(scene, (cadre_model_draw){.position = {0, 0, 100}});
    cadre_draw_beam(scene, V(-1, 0, 0), V(3, 0, 0), 0.5f, (cadre_vec4){0});
    cadre_draw_line(scene, V(0, 0, 0), V(1, 0, 0), (cadre_vec4){0});
    for (int i = 0; i < 20; i++) {
        cadre_draw_light(scene, (cadre_light){{0, 0, (float)(i * 7 % 20) - 10}, 2, {1, 1, 1}});
    }
}

static void expect_things(fixture *s, bool present) {
    const cadre_render_view *view = s->frame->views[0], *other = s->frame->views[1];
    ck_assert_uint_eq(
        other->opaque_count + other->blended_count + other->line_count + other->light_count, 0);
    ck_assert(view->opaque_count == present && view->blended_count == present &&
              view->line_count == present);
    ck_assert_uint_eq(view->light_count, present ? CADRE_MAX_LIGHTS : 0);
    for (uint32_t i = 0; i < view->light_count; i++) {
        ck_assert_float_ge(view->lights[i].position.z, 2);
    }
    if (present) {
        const cadre_instance *arm = &s->frame->instances[view->opaque[0].first_instance];
        cadre_vec3 tip = cadre_affine_point(&s->frame->bones[arm->first_bone], V(ARM_LENGTH, 0, 0));
        assert_near(cadre_affine_point(&arm->world, tip), V(1, ARM_LENGTH, 0), 1e-4f);
        const cadre_affine *beam = &s->frame->instances[view->blended[0].first_instance].world;
        assert_near(cadre_affine_point(beam, V(0, 0.5f, 0)), V(3, 0, 0), 1e-6f);
        assert_near(cadre_vec3_abs(cadre_affine_column(beam, 0)), V(0, 0.5f, 0), 1e-6f);
    }
}

START_TEST(a_drawing_lasts_for_a_frame_or_from_a_sync_for_a_tick) {
    script *own;
    fixture *s = open_scripted(&own);
    s->request.view_count = 2;
    start(s);
    draw_once(s, draw_things);
    expect_things(s, true);
    show(s, 0.6f);
    expect_things(s, false);
    own->in_sync = draw_things;
    tick(s);
    own->in_sync = NULL;
    for (int frame = 0; frame < 3; frame++) {
        show(s, (float)frame / 3);
        expect_things(s, true);
    }
    tick(s);
    show(s, 0);
    expect_things(s, false);
    fixture_close(s);
}

static void throw_a_spark(const cadre_scene *scene) {
    cadre_draw_burst(
        scene, (cadre_burst){
                   .velocity = {3, 0, 0}, .gravity = 10, .life = 0.5f, .width = 1, .end_width = 2});
}

START_TEST(a_particle_follows_its_parabola_fades_and_dies) {
    script *own;
    fixture *s = open_scripted(&own);
    start(s);
    draw_once(s, throw_a_spark);
    for (int n = 1; n < 8; n++) {
        tick(s);
        const cadre_instance *spark = show(s, 0.5f)->instances;
        float age = (float)n * TICK;
        assert_near(cadre_affine_column(&spark->world, 3), V(3 * age, -5 * age * age, 0), 1e-5f);
        assert_near(cadre_affine_column(&spark->world, 0), V(1 + 2 * age, 0, 0), 1e-5f);
        ck_assert_float_eq_tol(spark->tint[3] / 65535.0f, 1 - 2 * age, 1e-4f);
    }
    tick(s);
    ck_assert_uint_eq(show(s, 0.5f)->instance_count, 0);
    fixture_close(s);
}

static void flood_with_particles(const cadre_scene *scene) {
    cadre_draw_burst(scene, (cadre_burst){.count = UINT32_MAX, .radius = 1});
    cadre_scene_environment(scene)->fog_density = 0.5f;
}

START_TEST(particles_are_capped_and_the_environment_can_change) {
    script *own;
    fixture *s = open_scripted(&own);
    start(s);
    const cadre_render_view *view = draw_once(s, flood_with_particles);
    ck_assert(view->blended_count == 1 && view->blended[0].instance_count == 20000);
    ck_assert_float_eq(show(s, 0.5f)->views[0]->environment.fog_density, 0.5f);
    fixture_close(s);
}

static void define_and_draw(const cadre_scene *scene) {
    static const cadre_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    static const uint32_t indices[] = {0, 1, 2};
    static const uint8_t pixel[] = {1, 2, 3, 4};
    static const cadre_mesh_desc mesh = {sizeof mesh, .vertex_count = 3, .index_count = 3,
                                         .indices = indices, .positions = corners};
    static const cadre_texture_desc texture = {sizeof texture, 1, 1, pixel, false};
    cadre_asset flag =
        cadre_define(scene, "flag", (cadre_definition){.mesh = &mesh, .texture = &texture});
    cadre_draw_model(scene, (cadre_model_draw){.model = flag});
    cadre_draw_image(scene, (cadre_rectangle){1, 2, 3, 4}, flag, (cadre_vec4){0});
    ck_assert(!cadre_define(scene, "arm", (cadre_definition){.mesh = &mesh}).hash);
}

START_TEST(a_plugin_defines_models_and_images_at_run_time) {
    script *own;
    fixture *s = open_scripted(&own);
    start(s);
    skip_uploads(s);
    for (uint32_t version = 1; version <= 2; version++) {
        const cadre_render_view *view = draw_once(s, define_and_draw);
        ck_assert_uint_eq(view->opaque[0].mesh.id, version);
        ck_assert_uint_eq(view->quads[0].texture.id, version);
        ck_assert_uint_eq(s->destroyed, 3 * (version - 1));
    }
    ck_assert_ptr_nonnull(strstr(s->warning, "a name that no other model has"));
    fixture_close(s);
}

static void define_from_the_stack(const cadre_scene *scene) {
    uint8_t pixel[] = {77, 0, 0, 255};
    cadre_texture_desc texture = {.size = sizeof texture, .width = 1, .height = 1, .pixels = pixel};
    cadre_asset dot = cadre_define(scene, "dot", (cadre_definition){.texture = &texture});
    pixel[0] = 0;
    cadre_draw_image(scene, (cadre_rectangle){1, 2, 3, 4}, dot, (cadre_vec4){0});
}

START_TEST(a_definition_is_copied) {
    script *own;
    fixture *s = open_scripted(&own);
    start(s);
    ck_assert_uint_eq(draw_once(s, define_from_the_stack)->quad_count, 1);
    ck_assert_uint_eq(s->last_red, 77);
    ck_assert_uint_eq(s->warnings, 0);
    fixture_close(s);
}

void add_scene_tests(Suite *suite) {
    add_loop_test(suite, pixels_and_rays_agree_with_the_renderers_projection, 2);
    add_test(suite, a_representation_is_drawn_once_a_frame_and_only_if_seen);
    add_test(suite, an_event_arrives_once_before_its_source_goes);
    add_test(suite, a_representation_lingers_without_its_model);
    add_test(suite, a_representation_tints_fades_and_hides_its_model);
    add_test(suite, the_best_claim_aims_the_camera_by_live_input_every_frame);
    add_test(suite, a_presenter_learns_the_bindings_of_a_live_player);
    add_test(suite, a_presenter_keeps_state_for_each_game_view_and_its_player);
    add_test(suite, a_culled_entity_and_its_joints_can_be_located);
    add_test(suite, a_drawing_lasts_for_a_frame_or_from_a_sync_for_a_tick);
    add_test(suite, a_particle_follows_its_parabola_fades_and_dies);
    add_test(suite, particles_are_capped_and_the_environment_can_change);
    add_test(suite, a_definition_is_copied);
    add_test(suite, a_plugin_defines_models_and_images_at_run_time);
}
