// The pointer, widgets, picking and commands, as a presenter sees them.
#include "fixture.h"

#include <cadre/widgets.h>

#define BUTTONS 4
#define NONE (-1)

/// The test plugin's context. Its buttons are 100 pixels square, in two rows of two.
typedef struct desk {
    cadre_pointer_input input;
    uint32_t view; ///< The game view that is watched, and that has the input.
    uint32_t disabled;
    bool modal, fired;
    int clicked;
    cadre_pointer pointer;
    uint32_t targets;
    bool picked;
    cadre_hit hit;
    uint32_t to_issue, issued;
} desk;

typedef struct order {
    uint32_t number;
} order;
static const cadre_field order_fields[] = {CADRE_FIELD(order, number)};
static const cadre_layout declared = CADRE_LAYOUT("declared", order, order_fields);
static const cadre_layout undeclared = CADRE_LAYOUT("undeclared", order, order_fields);

static cadre_vec2 middle_of(int button) {
    return (cadre_vec2){button & 1 ? 250 : 150, button & 2 ? 250 : 150};
}

static void draw(const cadre_scene *scene, void *state) {
    (void)state;
    desk *own = scene->self;
    if (scene->view->index != own->view) {
        ck_assert_uint_eq(cadre_pointer_of(scene)->held, 0);
        return;
    }
    own->pointer = *cadre_pointer_of(scene);
    own->fired = cadre_live_pressed(scene, "fire");
    own->clicked = NONE;
    cadre_ui_panel(scene, (cadre_rectangle){50, 50, 300, 300}, (cadre_vec4){0});
    for (int i = 0; i < BUTTONS; i++) {
        cadre_rectangle area = {middle_of(i).x - 50, middle_of(i).y - 50, 100, 100};
        if (cadre_ui_button(scene, area, (cadre_ui){.disabled = own->disabled >> i & 1})) {
            own->clicked = i;
        }
    }
    if (own->modal) {
        cadre_ui_modal(scene, (cadre_vec4){0});
    }
    own->picked =
        cadre_pick(scene, cadre_screen_ray(scene, own->pointer.cursor), own->targets, &own->hit);
    ck_assert(!cadre_issue(scene, &undeclared, &(order){0}));
    for (own->issued = 0; own->to_issue > 0; own->to_issue--) {
        own->issued += cadre_issue(scene, &declared, &(order){own->issued + 10});
    }
}

static const cadre_presenter_vtable presenter = {.size = sizeof presenter, .draw = draw};
static const cadre_plugin desk_plugin = {
    CADRE_PLUGIN_HEAD("desk", "1.0.0"), .context_size = sizeof(desk),
    .commands = CADRE_LIST(&declared), .presenters = CADRE_LIST(&presenter)};

static fixture *open_desk(desk **own, const char *level) {
    fixture *s = fixture_open((fixture_options){.plugin = &desk_plugin, .level = level});
    *own = s->plugin;
    start(s);
    show(s, 0);
    return s;
}

static void give(fixture *s, cadre_pointer_input input) {
    desk *own = s->plugin;
    own->input = input;
    own->input.size = sizeof input;
    s->views[own->view].pointer = &own->input;
    show(s, 1);
}

static void point(fixture *s, cadre_vec2 pixel) {
    give(s, (cadre_pointer_input){.has_mouse = true, .mouse = pixel});
}

static void press(fixture *s, uint32_t key) {
    give(s, (cadre_pointer_input){.held = key, .pressed = key});
}

static void drag(fixture *s, cadre_vec2 from, cadre_vec2 to) {
    point(s, from);
    press(s, CADRE_MENU_SELECT);
    ck_assert_int_eq(((desk *)s->plugin)->clicked, NONE);
    point(s, to);
}

static cadre_view_wishes wishes_of(fixture *s) {
    cadre_view_wishes wishes = {.size = sizeof wishes};
    s->view.take_wishes(s->view.self, 0, &wishes);
    return wishes;
}

START_TEST(a_click_must_begin_and_end_on_the_same_thing) {
    desk *own;
    fixture *s = open_desk(&own, NULL);
    own->disabled = 1 << 3;
    const cadre_vec2 places[] = {middle_of(0), middle_of(1), middle_of(3), {60, 60}, {600, 60}};
    const int world = 4;
    for (int from = 0; from <= world; from++) {
        for (int to = 0; to <= world; to++) {
            drag(s, places[from], places[to]);
            ck_assert_int_eq(own->clicked, from == to && to < 2 ? to : NONE);
            ck_assert_int_eq(own->pointer.clicked_world, from == world && to == world);
            ck_assert_int_eq(s->view.has_widget_at(s->view.self, 0, NULL), to != world);
        }
    }
    fixture_close(s);
}

START_TEST(a_modal_hides_the_buttons_and_the_world_under_it) {
    desk *own;
    fixture *s = open_desk(&own, NULL);
    ck_assert(wishes_of(s).cursor && !wishes_of(s).modal);
    own->modal = true;
    drag(s, middle_of(0), middle_of(0));
    ck_assert_int_eq(own->clicked, NONE);
    drag(s, (cadre_vec2){600, 60}, (cadre_vec2){600, 60});
    ck_assert(!own->pointer.clicked_world && wishes_of(s).modal);
    fixture_close(s);
}

START_TEST(the_cursor_is_measured_from_its_own_game_view) {
    desk *own;
    fixture *s = open_desk(&own, NULL);
    s->request.view_count = 2;
    own->view = 1;
    cadre_vec2 lower = {middle_of(2).x, middle_of(2).y + HEIGHT / 2.0f};
    drag(s, lower, lower);
    ck_assert_int_eq(own->clicked, 2);
    point(s, (cadre_vec2){600, 60});
    ck_assert(!own->pointer.on_world);
    fixture_close(s);
}

START_TEST(the_cross_hops_between_enabled_buttons_and_stops_at_the_edge) {
    desk *own;
    fixture *s = open_desk(&own, NULL);
    const struct {
        uint32_t disabled, key;
        int reached;
    } hops[] = {{0, CADRE_MENU_LEFT, 3},  {0, CADRE_MENU_UP, 1},   {0, CADRE_MENU_UP, 1},
                {0, CADRE_MENU_LEFT, 0},  {4, CADRE_MENU_DOWN, 3}, {0, CADRE_MENU_LEFT, 2},
                {0, CADRE_MENU_RIGHT, 3}, {0, CADRE_MENU_RIGHT, 3}};
    for (uint32_t i = 0; i < CADRE_COUNT(hops); i++) {
        own->disabled = hops[i].disabled;
        give(s, (cadre_pointer_input){0});
        press(s, hops[i].key);
        press(s, CADRE_MENU_SELECT);
        give(s, (cadre_pointer_input){0});
        ck_assert_int_eq(own->clicked, hops[i].reached);
    }
    fixture_close(s);
}

START_TEST(a_stick_pushes_a_drawn_cursor_as_far_as_the_edge) {
    desk *own;
    fixture *s = open_desk(&own, NULL);
    uint32_t quads = s->frame->views[0]->quad_count;
    give(s, (cadre_pointer_input){.stick = {0.5f, 0}, .seconds = 0.1f});
    ck_assert(own->pointer.cursor.x > WIDTH / 2.0f && own->pointer.cursor.y == HEIGHT / 2.0f);
    ck_assert_uint_gt(s->frame->views[0]->quad_count, quads);
    give(s, (cadre_pointer_input){.stick = {1, -1}, .seconds = 10});
    ck_assert(own->pointer.cursor.x == WIDTH - 1 && own->pointer.cursor.y == 0);
    point(s, (cadre_vec2){600, 60});
    ck_assert_uint_eq(s->frame->views[0]->quad_count, quads);
    fixture_close(s);
}

START_TEST(a_text_is_edited_by_whole_characters) {
    char text[5] = "a";
    ck_assert(cadre_ui_edit(&(cadre_pointer){.text = "ñé"}, text, sizeof text));
    ck_assert_str_eq(text, "añ");
    ck_assert(!cadre_ui_edit(&(cadre_pointer){.text = "é"}, text, sizeof text));
    for (const char *const *left = CADRE_NAMES("a", "", ""); *left; left++) {
        cadre_ui_edit(&(cadre_pointer){.pressed = CADRE_MENU_ERASE}, text, sizeof text);
        ck_assert_str_eq(text, *left);
    }
}

/// Points at where the renderer's own projection puts a point.
static void point_at(fixture *s, cadre_vec3 place) {
    cadre_matrix matrix = cadre_camera_matrix(&s->cameras[0], (float)WIDTH / HEIGHT);
    cadre_vec4 clip = cadre_matrix_point(&matrix, place);
    point(s, (cadre_vec2){(1 + clip.x / clip.w) * WIDTH / 2, (1 - clip.y / clip.w) * HEIGHT / 2});
}

START_TEST(picking_finds_the_nearest_target_as_it_is_shown_with_either_lens) {
    desk *own;
    fixture *s = open_desk(&own, "street");
    s->cameras[0].position = V(10, 1, 20);
    s->cameras[0].fov = _i ? 0 : 1;
    s->cameras[0].height = 20;
    cadre_camera_look_at(&s->cameras[0], V(10, 0, 0));
    cadre_entity mover = add_puppet(s, NULL, V(8, 0, 2), (puppet){.velocity = {30, 0, 0}});
    add_puppet(s, NULL, V(10, 0, -3), (puppet){0});
    start(s);
    tick(s);

    own->targets = CADRE_PICK_ENTITIES | CADRE_PICK_LEVEL;
    point_at(s, V(10.1f, 0.2f, 2.5f));
    ck_assert(own->picked && cadre_entity_equal(own->hit.entity, mover));
    assert_near(own->hit.point, V(10.1f, 0.2f, 2.5f), 1e-3f);
    assert_near(own->hit.normal, V(0, 0, 1), 1e-5f);

    own->targets = CADRE_PICK_LEVEL;
    point_at(s, V(10.1f, 0.2f, 0.5f));
    ck_assert(own->picked && cadre_entity_is_null(own->hit.entity));
    assert_near(own->hit.point, V(10.1f, 0.2f, 0.5f), 1e-3f);

    own->targets = CADRE_PICK_ENTITIES | CADRE_PICK_LEVEL;
    point_at(s, V(8, 0, 2.5f));
    ck_assert(!own->picked);
    fixture_close(s);
}

START_TEST(commands_need_a_player_and_room_and_are_handed_over_once) {
    desk *own;
    fixture *s = open_desk(&own, NULL);
    const cadre_input input = {0};
    const struct {
        const cadre_input *input;
        uint32_t room, taken;
    } cases[] = {{NULL, 9, 0}, {&input, 2, 2}, {&input, 99, CADRE_MAX_INPUT_COMMANDS}};
    for (uint32_t i = 0; i < CADRE_COUNT(cases); i++) {
        s->views[0].input = cases[i].input;
        s->views[0].command_room = cases[i].room;
        own->to_issue = 40;
        show(s, 0);
        cadre_view_wishes wishes = wishes_of(s);
        ck_assert(own->issued == cases[i].taken && wishes.command_count == cases[i].taken);
        for (uint32_t k = 0; k < wishes.command_count; k++) {
            ck_assert(cadre_name_is(wishes.commands[k].type, "declared"));
            ck_assert_mem_eq(wishes.commands[k].payload, &(order){k + 10}, sizeof(order));
        }
        ck_assert_uint_eq(wishes_of(s).command_count, 0);
    }
    fixture_close(s);
}

START_TEST(a_hot_key_is_pressed_for_one_frame_and_not_by_a_load) {
    desk *own;
    fixture *s = open_desk(&own, NULL);
    cadre_input input = {.presses = {255}};
    s->views[0].input = &input;
    for (int frame = 0; frame < 3; frame++) {
        input.presses[0] += frame == 1;
        show(s, 0);
        ck_assert_int_eq(own->fired, frame == 1);
    }
    input.presses[0] = 7;
    assert_ok(cadre_world_sync(s->world, CADRE_SYNC_JUMP, &error));
    show(s, 0);
    ck_assert(!own->fired);
    fixture_close(s);
}

void add_pointer_tests(Suite *suite) {
    add_test(suite, a_click_must_begin_and_end_on_the_same_thing);
    add_test(suite, a_modal_hides_the_buttons_and_the_world_under_it);
    add_test(suite, the_cursor_is_measured_from_its_own_game_view);
    add_test(suite, the_cross_hops_between_enabled_buttons_and_stops_at_the_edge);
    add_test(suite, a_stick_pushes_a_drawn_cursor_as_far_as_the_edge);
    add_test(suite, a_text_is_edited_by_whole_characters);
    add_loop_test(suite, picking_finds_the_nearest_target_as_it_is_shown_with_either_lens, 2);
    add_test(suite, commands_need_a_player_and_room_and_are_handed_over_once);
    add_test(suite, a_hot_key_is_pressed_for_one_frame_and_not_by_a_load);
}
