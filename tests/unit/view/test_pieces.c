// Pieces are drawn and picked like the level.
#include "fixture.h"

#include <cadre/pieces.h>

/// The test plugin's context. Its one entity makes the test's changes in its next update.
typedef struct site {
    cadre_pieces pieces;
    void (*change)(const cadre_pieces *pieces, const cadre_tick *now);
    cadre_ray ray;
    cadre_hit hit;
    bool picked;
} site;

static void build(const cadre_tick *now, const cadre_batch *batch) {
    (void)batch;
    site *own = now->self;
    own->change(&own->pieces, now);
}

static void pick(const cadre_scene *scene, void *state) {
    (void)state;
    site *own = scene->self;
    own->picked = own->ray.length > 0 && cadre_pick(scene, own->ray, CADRE_PICK_LEVEL, &own->hit);
}

static const cadre_entity_vtable builder = {CADRE_STATELESS_TYPE("builder"), .update = build};
static const cadre_presenter_vtable picker = {.size = sizeof picker, .draw = pick};
static const cadre_plugin site_plugin = {
    CADRE_PLUGIN_HEAD("site", "1.0.0"),
    .context_size = sizeof(site),
    .needs = CADRE_NEEDS(CADRE_NEED(site, pieces, CADRE_PIECES)),
    .entity_types = CADRE_LIST(&builder),
    .presenters = CADRE_LIST(&picker),
};

static fixture *open_site(uint32_t shadow_size) {
    fixture *s =
        fixture_open((fixture_options){.plugin = &site_plugin, .shadow_size = shadow_size});
    cadre_spawn(editor(s), (cadre_spawn_desc){.prefab = cadre_name_of("builder")});
    start(s);
    skip_uploads(s);
    return s;
}

static const cadre_render_view *after(fixture *s,
                                      void (*change)(const cadre_pieces *, const cadre_tick *)) {
    ((site *)s->plugin)->change = change;
    tick(s);
    return show(s, 0)->views[0];
}

/// The camera sees 19.4 m to either side, and so the middle seven.
static void place_row(const cadre_pieces *pieces, const cadre_tick *now) {
    for (uint32_t i = 0; i <= 200; i++) {
        cadre_place_piece(pieces, now, CADRE_NO_OWNER, i,
                          (cadre_piece){.model = asset_named("rock"),
                                        .position = {6 * ((float)i - 100), 0, 0},
                                        .tint = {0, 1, 0, 1}});
    }
}

static void thin_row(const cadre_pieces *pieces, const cadre_tick *now) {
    pieces->remove(pieces->self, now, CADRE_NO_OWNER, 99);
    cadre_place_piece(pieces, now, CADRE_NO_OWNER, 100,
                      (cadre_piece){.model = asset_named("rock"), .hidden = true});
}

static uint32_t instances_in(const cadre_draw *draws, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += draws[i].instance_count;
    }
    return total;
}

START_TEST(pieces_are_culled_tinted_and_drawn_together_with_their_shadows) {
    fixture *s = open_site(1024);
    const cadre_render_view *view = after(s, place_row);
    ck_assert_uint_eq(view->opaque_count, 1);
    ck_assert_uint_eq(view->opaque[0].instance_count, 7);
    ck_assert_uint_eq(s->frame->instances[view->opaque[0].first_instance].tint[0], 0);
    uint32_t casters = instances_in(view->casters, view->caster_count);
    ck_assert(casters >= 7 && casters < 50);
    view = after(s, thin_row);
    ck_assert_uint_eq(instances_in(view->opaque, view->opaque_count), 5);
    fixture_close(s);
}

static void place_ground(const cadre_pieces *pieces, const cadre_tick *now) {
    const float heights[9] = {0};
    cadre_set_height_field(
        pieces, now, 1,
        (cadre_height_field){.columns = 3, .rows = 3, .spacing = 1, .heights = heights});
    cadre_place_piece(pieces, now, CADRE_NO_OWNER, 0,
                      (cadre_piece){.mesh = 1, .position = {4, 0, 0}});
    cadre_place_piece(pieces, now, CADRE_NO_OWNER, 1,
                      (cadre_piece){.mesh = 1, .model = asset_named("pane")});
}

static void raise_ground(const cadre_pieces *pieces, const cadre_tick *now) {
    pieces->set_height(pieces->self, now, 1, 1, 1, 3);
}

static void clear_ground(const cadre_pieces *pieces, const cadre_tick *now) {
    pieces->remove(pieces->self, now, CADRE_NO_OWNER, 0);
    pieces->remove(pieces->self, now, CADRE_NO_OWNER, 1);
}

START_TEST(generated_geometry_is_uploaded_as_it_changes_picked_and_freed) {
    fixture *s = open_site(0);
    site *own = s->plugin;
    own->ray = (cadre_ray){{5, 10, 1}, {0, -1, 0}, 100};
    const cadre_render_view *view = after(s, place_ground);
    ck_assert(view->opaque_count == 1 && view->blended_count == 1);
    ck_assert(s->meshes == 2 && s->materials == 1);
    ck_assert(own->picked);
    assert_near(own->hit.point, V(5, 0, 1), 1e-4f);

    after(s, raise_ground);
    assert_near(own->hit.point, V(5, 3, 1), 1e-4f);
    after(s, raise_ground);
    ck_assert_uint_eq(s->meshes, 4);

    view = after(s, clear_ground);
    ck_assert(!own->picked && view->opaque_count + view->blended_count == 0);
    ck_assert_uint_eq(s->destroyed, s->meshes + s->materials);
    fixture_close(s);
}

void add_piece_tests(Suite *suite) {
    add_test(suite, pieces_are_culled_tinted_and_drawn_together_with_their_shadows);
    add_test(suite, generated_geometry_is_uploaded_as_it_changes_picked_and_freed);
}
