// What the renderer is given: batches, their order, levels of detail and uploads; and what it costs
// in memory.
#include "fixture.h"

START_TEST(entities_of_one_model_share_a_draw_unless_mirrored) {
    fixture *s = fixture_open((fixture_options){0});
    for (int i = 0; i < 90; i++) {
        cadre_entity added =
            add_puppet(s, i % 3 ? NULL : "arm", V(0, 0, (float)-i), (puppet){.clip_speed = 1});
        edit(s, added).scales->y = i % 3 == 2 ? -1 : 1;
    }
    start(s);
    const cadre_render_view *view = show(s, 0)->views[0];
    const uint32_t flags[] = {0, CADRE_DRAW_MIRRORED, CADRE_DRAW_SKINNED};
    ck_assert_uint_eq(view->opaque_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        ck_assert_uint_eq(view->opaque[i].instance_count, 30);
        ck_assert_uint_eq(view->opaque[i].flags, flags[i]);
    }
    ck_assert_uint_eq(counters(s).draws, 3);
    ck_assert_uint_eq(counters(s).triangles, 60 * 12 + 30 * 4);
    fixture_close(s);
}

START_TEST(each_rigid_part_is_placed_by_its_node) {
    fixture *s = fixture_open((fixture_options){0});
    cadre_entity street = add_puppet(s, "street", V(0, 1, 0), (puppet){.clip_time = (float)_i});
    *edit(s, street).rotations = cadre_quat_about(V(0, 1, 0), CADRE_PI / 2);
    start(s);
    const cadre_draw *draw = show(s, 0)->views[0]->opaque;
    ck_assert_uint_ge(s->frame->instance_count, STREET_PARTS);
    for (uint32_t part = 0, used = 0; part < STREET_PARTS; part++, used++) {
        if (used == draw->instance_count) {
            draw++;
            used = 0;
        }
        const cadre_affine *world = &s->frame->instances[draw->first_instance + used].world;
        assert_near(cadre_affine_column(world, 3), V(0, 1, -STREET_SPACING * (float)part), 1e-3f);
    }
    fixture_close(s);
}

START_TEST(blended_parts_go_from_far_to_near_in_each_view_and_cast_no_shadow) {
    fixture *s = fixture_open((fixture_options){.shadow_size = 1024});
    for (int i = 0; i < 10; i++) {
        add_puppet(s, "pane", V(0, 0, (float)(i * 7 % 10)), (puppet){0});
    }
    s->request.view_count = 2;
    s->cameras[1] = camera_at(V(0, 0, -20));
    s->cameras[1].rotation = cadre_quat_about(V(0, 1, 0), CADRE_PI);
    start(s);
    show(s, 0);
    for (uint32_t side = 0; side < 2; side++) {
        const cadre_render_view *view = s->frame->views[side];
        ck_assert(view->opaque_count == 0 && view->caster_count == 0 && view->blended_count == 1);
        for (uint32_t i = 0; i < 10; i++) {
            float z = s->frame->instances[view->blended[0].first_instance + i].world.m[2][3];
            ck_assert_float_eq(z, (float)(side ? 9 - i : i));
        }
    }
    fixture_close(s);
}

START_TEST(a_mesh_is_as_coarse_as_a_pixel_of_error_allows) {
    const float focal_length = HEIGHT / 2.0f / tanf(0.5f);
    const float distances[] = {0.9f * ROCK_ERROR_1, 2 * ROCK_ERROR_1, 0.9f * ROCK_ERROR_2,
                               2 * ROCK_ERROR_2};
    const uint32_t lods[] = {0, 1, 1, 2};
    float scale = _i == 1 ? 3 : 1;
    fixture *s = fixture_open((fixture_options){.level = _i == 2 ? "rock" : NULL});
    if (_i < 2) {
        *edit(s, add_puppet(s, "rock", V(0, 0, 0), (puppet){0})).scales = V(scale, scale, scale);
    }
    start(s);
    for (uint32_t i = 0; i < CADRE_COUNT(lods); i++) {
        s->cameras[0] = camera_at(V(0, 0, distances[i] * focal_length * scale));
        ck_assert_uint_eq(show(s, 0)->views[0]->opaque[0].lod, lods[i]);
    }
    fixture_close(s);
}

START_TEST(every_loaded_model_is_uploaded_before_it_is_seen_and_again_for_a_new_renderer) {
    const uint32_t meshes = 6 + 3; // The fixture's and the view's own.
    fixture *s = fixture_open((fixture_options){0});
    start(s);
    show(s, 0);
    ck_assert_uint_eq(s->meshes, meshes);
    ck_assert_uint_eq(s->prepared_skins, 2);
    add_puppet(s, "arm", V(0, 0, 0), (puppet){0});
    start(s);
    ck_assert_uint_eq(show(s, 0)->views[0]->opaque_count, 1);
    ck_assert_uint_eq(s->meshes, meshes);

    s->view.use_renderer(s->view.self, NULL);
    ck_assert_uint_eq(show(s, 0)->views[0]->opaque_count, 0);
    s->view.use_renderer(s->view.self, &s->renderer);
    ck_assert_uint_gt(show(s, 0)->views[0]->opaque[0].mesh.id, meshes);
    ck_assert_uint_eq(s->destroyed, 0);
    s->view.release(s->view.self);
    ck_assert_uint_eq(2 * s->destroyed, s->meshes + s->materials + s->textures);
    fixture_close(s);
}

START_TEST(a_model_that_is_not_there_is_reported_once) {
    fixture *s = fixture_open((fixture_options){0});
    add_puppet(s, "absent", V(0, 0, 0), (puppet){0});
    start(s);
    show(s, 0);
    show(s, 0);
    ck_assert_uint_eq(s->warnings, 1);
    ck_assert_ptr_nonnull(strstr(s->warning, "is not drawn"));
    fixture_close(s);
}

START_TEST(a_caster_at_any_height_is_drawn_into_the_shadow_map) {
    fixture *s = fixture_open((fixture_options){.shadow_size = 1024, .level = "street"});
    cadre_vec3 towards_sun = cadre_scale(V(0.5f, 0.75f, 0.45f), _i ? 5000 : 300);
    cadre_entity cloud = add_puppet(s, NULL, towards_sun, (puppet){0});
    start(s);
    const cadre_render_view *view = show(s, 0)->views[0];
    uint32_t found = 0;
    for (uint32_t i = 0; i < view->caster_count; i++) {
        found += s->frame->instances[view->casters[i].first_instance].id == cloud.index + 1;
    }
    ck_assert_uint_eq(found, 1);
    fixture_close(s);
}

static void draw_a_bit_of_everything(const cadre_scene *scene, void *state) {
    (void)state;
    cadre_pose pose = {0};
    cadre_draw_model(scene, (cadre_model_draw){.model = asset_named("arm"), .pose = &pose});
    cadre_draw_burst(scene, (cadre_burst){.life = 0.1f});
    cadre_draw_line(scene, V(0, 0, 0), V(1, 0, 0), (cadre_vec4){0});
    cadre_draw_text(scene, (cadre_text_style){0}, "%08.3f", scene->time);
}

static void stay_hidden(const cadre_scene *scene, cadre_representation *self) {
    (void)scene;
    self->hide_model = self->entity.index == 0;
}

static const cadre_presenter_vtable busy_presenter = {sizeof busy_presenter,
                                                      .draw = draw_a_bit_of_everything};
static const cadre_representation_vtable busy_representation = {sizeof busy_representation,
                                                                "puppet", 16, .draw = stay_hidden};
static const cadre_plugin busy_plugin = {CADRE_PLUGIN_HEAD("busy", "1.0.0"),
                                         .representations = CADRE_LIST(&busy_representation),
                                         .presenters = CADRE_LIST(&busy_presenter)};

static fixture *open_busy_fixture(void) {
    fixture *s = fixture_open(
        (fixture_options){.plugin = &busy_plugin, .shadow_size = 512, .level = "street"});
    s->request.view_count = 2;
    for (int i = 0; i < 20; i++) {
        cadre_entity arm =
            add_puppet(s, "arm", V(0, 0, (float)-i), (puppet){.spin = {0, 1, 0}, .clip_speed = 1});
        cadre_entity held = add_puppet(s, i % 2 ? "pane" : NULL, V(0, 0, 0), (puppet){0});
        cadre_attach(editor(s), held,
                     (cadre_attachment){.parent = arm, .joint = cadre_name_of("hand")});
    }
    assert_ok(cadre_world_commit(s->world, NULL, &error));
    return s;
}

START_TEST(steady_ticks_and_frames_allocate_nothing) {
    fixture *s = open_busy_fixture();
    cadre_entity short_lived = {0};
    for (int n = 0; n < 60; n++) {
        s->allocations = n <= 20 ? 0 : s->allocations;
        cadre_destroy(editor(s), short_lived);
        short_lived = add_puppet(s, "arm", V(0, 0, 0), (puppet){.clip_speed = 1});
        tick(s);
        show(s, 0);
        show(s, 0.5f);
    }
    ck_assert_int_eq(s->allocations, 0);
    fixture_close(s);
}

START_TEST(any_failed_allocation_is_an_error_and_leaks_nothing) {
    for (int64_t failing = 0;; failing += failing < 200 ? 1 : 23) {
        fixture *s = open_busy_fixture();
        s->allocations_until_failure = failing;
        cadre_error error = {{0}};
        bool worked = cadre_world_sync(s->world, CADRE_SYNC_JUMP, &error) &&
                      s->view.compose(s->view.self, &s->request, &error);
        bool failed = s->allocations_until_failure < 0;
        ck_assert_msg(worked != failed && (worked || strstr(error.message, "memory")),
                      "allocation %d: %s", (int)failing, error.message);
        s->allocations_until_failure = -1;
        ck_assert(s->view.compose(s->view.self, &s->request, &error));
        fixture_close(s);
        if (!failed) {
            ck_assert_int_gt(failing, 100);
            break;
        }
    }
}

START_TEST(an_unanimated_entity_takes_under_150_bytes) {
    enum {
        COUNT = 60000
    };
    fixture *s = fixture_open((fixture_options){0});
    int64_t empty = s->bytes;
    for (int i = 0; i < COUNT; i++) {
        add_puppet(s, "rock", V(0, 0, i % 3 ? 100 : 0), (puppet){.velocity = {1, 0, 0}});
    }
    start(s);
    tick(s);
    show(s, 0.5f);
    ck_assert_uint_eq(s->frame->instance_count, COUNT / 3);
    ck_assert_int_lt((s->bytes - empty) / COUNT, 150);
    fixture_close(s);
}

void add_rendering_tests(Suite *suite) {
    add_loop_test(suite, each_rigid_part_is_placed_by_its_node, 2);
    add_loop_test(suite, a_mesh_is_as_coarse_as_a_pixel_of_error_allows, 3);
    add_test(suite, entities_of_one_model_share_a_draw_unless_mirrored);
    add_test(suite, blended_parts_go_from_far_to_near_in_each_view_and_cast_no_shadow);
    add_test(suite, every_loaded_model_is_uploaded_before_it_is_seen_and_again_for_a_new_renderer);
    add_test(suite, a_model_that_is_not_there_is_reported_once);
    add_loop_test(suite, a_caster_at_any_height_is_drawn_into_the_shadow_map, 2);
    add_test(suite, steady_ticks_and_frames_allocate_nothing);
    add_test(suite, any_failed_allocation_is_an_error_and_leaks_nothing);
    add_test(suite, an_unanimated_entity_takes_under_150_bytes);
}
