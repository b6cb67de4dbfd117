// What a presenter keeps when its world is replaced.
#include "fixture.h"

typedef struct old_menu {
    bool open;
    float zoom;
    int32_t scratch;
    CADRE_LIST_OF(uint32_t, 4) picks;
} old_menu;
static const cadre_field old_fields[] = {CADRE_FIELD(old_menu, open), CADRE_FIELD(old_menu, zoom),
                                         CADRE_LIST_FIELD(old_menu, picks)};
static const cadre_layout old_layout = CADRE_LAYOUT("menu", old_menu, old_fields);

typedef struct new_menu {
    CADRE_LIST_OF(uint32_t, 2) picks;
    int32_t scratch;
    uint32_t zoom;
    bool open;
} new_menu;
static const cadre_field new_fields[] = {CADRE_LIST_FIELD(new_menu, picks),
                                         CADRE_FIELD(new_menu, scratch),
                                         CADRE_FIELD(new_menu, zoom), CADRE_FIELD(new_menu, open)};
static const cadre_layout new_layout = CADRE_LAYOUT("menu", new_menu, new_fields);

static void draw_old(const cadre_scene *scene, void *state) {
    *(old_menu *)state = (old_menu){scene->view->index == 1, 2, 3, {4, {5, 6, 7, 8}}};
    const uint8_t pixel[] = {1, 2, 3, 4};
    cadre_texture_desc texture = {.size = sizeof texture, .width = 1, .height = 1, .pixels = pixel};
    cadre_define(scene, "dot", (cadre_definition){.texture = &texture});
}

static void draw_new(const cadre_scene *scene, void *state) {
    ((new_menu *)scene->self)[scene->view->index] = *(new_menu *)state;
    cadre_draw_image(scene, (cadre_rectangle){1, 2, 3, 4}, asset_named("dot"), (cadre_vec4){0});
}

static cadre_presenter_vtable presenter;
static const cadre_plugin menus = {
    CADRE_PLUGIN_HEAD("menus", "1.0.0"), .context_size = 2 * sizeof(new_menu),
    .presenters = CADRE_LIST((const cadre_presenter_vtable *)&presenter)};

START_TEST(a_reload_keeps_a_presenters_declared_fields_and_its_definitions) {
    presenter = (cadre_presenter_vtable){sizeof presenter, sizeof(old_menu), .draw = draw_old,
                                         .kept = &old_layout};
    fixture *s = fixture_open((fixture_options){.plugin = &menus});
    s->request.view_count = 2;
    start(s);
    show(s, 0);
    cadre_world_destroy(s->world);
    presenter = (cadre_presenter_vtable){sizeof presenter, sizeof(new_menu), .draw = draw_new,
                                         .kept = &new_layout};
    assert_ok(s->world = cadre_world_open(s->registry, &(cadre_world_header){0}, &error));
    start(s);
    ck_assert_uint_eq(show(s, 0)->views[0]->quad_count, 1);
    const new_menu *seen = s->plugin;
    ck_assert(!seen[0].open && seen[1].open);
    ck_assert(seen->picks.count == 2 && seen->picks.items[0] == 5 && seen->picks.items[1] == 6);
    ck_assert(seen->zoom == 0 && seen->scratch == 0);
    fixture_close(s);
}

START_TEST(a_table_of_another_struct_is_refused) {
    presenter = (cadre_presenter_vtable){sizeof presenter, 4, .kept = &old_layout};
    fixture *s = fixture_open((fixture_options){.plugin = &menus});
    cadre_error refusal;
    ck_assert(!cadre_world_sync(s->world, CADRE_SYNC_JUMP, &refusal));
    ck_assert_ptr_nonnull(strstr(refusal.message, "menus: a presenter keeps the fields of menu"));
    fixture_close(s);
}

void add_reload_tests(Suite *suite) {
    add_test(suite, a_reload_keeps_a_presenters_declared_fields_and_its_definitions);
    add_test(suite, a_table_of_another_struct_is_refused);
}
