// How a player's input, and the AI's, reach an entity.
#include "kernel_tests.h"

enum {
    FIRE,
    MOVE,
    PITCH
}; // The actions' slots, in the order of their names.

typedef struct pawn {
    cadre_controller controller;
    uint32_t shots, built;
    float speed, pitch;
} pawn;

static const cadre_field pawn_fields[] = {
    CADRE_FIELD(pawn, controller, .initial = "{players: 2}"),
    CADRE_FIELD(pawn, shots),
    CADRE_FIELD(pawn, built),
    CADRE_FIELD(pawn, speed),
    CADRE_FIELD(pawn, pitch),
};

typedef struct build {
    uint32_t towers;
} build;
static const cadre_field build_fields[] = {CADRE_FIELD(build, towers, .min = 1, .max = 5)};
static const cadre_layout build_command = CADRE_LAYOUT("build", build, build_fields);

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    pawn *self = batch->states;
    self->shots += cadre_action_presses(tick, &self->controller, "fire");
    self->speed = cadre_action_value(tick, &self->controller, "move");
    self->pitch = cadre_action_value(tick, &self->controller, "pitch");
}

static void on_build(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    ((pawn *)message->state)->built += ((const build *)message->payload)->towers;
}

static const cadre_entity_vtable pawn_type = {
    CADRE_ENTITY_TYPE(pawn, pawn_fields), .update = update,
    .handlers = CADRE_HANDLERS({&build_command, on_build})};
static const cadre_plugin pawns = {
    CADRE_PLUGIN_HEAD("test", "1"), .entity_types = CADRE_LIST(&pawn_type),
    .actions = CADRE_ACTIONS({"pitch", CADRE_ACTION_PITCH, NULL}, {"move", CADRE_ACTION_AXIS, NULL},
                             {"fire", CADRE_ACTION_BUTTON, NULL}),
    .commands = CADRE_LIST(&build_command)};

typedef struct match {
    test_world opened;
    cadre_entity entity;
    const pawn *self;
    cadre_input inputs[CADRE_MAX_PLAYERS];
} match;

static match start(void) {
    match made = {.opened = open_world_with(&pawns, (cadre_registry_options){0}, NULL)};
    made.entity = add_entity(&made.opened, "pawn", ORIGIN);
    made.self = state_of(&made.opened, made.entity);
    made.inputs[1].present = true;
    return made;
}

static void play(match *game, int ticks) {
    while (ticks--) {
        assert_ok(cadre_world_update(game->opened.world, game->inputs, &error));
    }
}

START_TEST(each_press_counts_once_however_often_the_input_repeats) {
    match game = start();
    game.inputs[0] = (cadre_input){.present = true, .presses = {[FIRE] = 99}};
    for (int tap = 0; tap < 200; tap++) {
        game.inputs[1].presses[FIRE] += 2;
        play(&game, 3);
    }
    ck_assert_uint_eq(game.self->shots, 400);
    cadre_input last;
    cadre_world_last_input(game.opened.world, 1, &last);
    ck_assert(last.present && last.presses[FIRE] == 400 % 256);
    close_world(&game.opened);
}

START_TEST(ai_drives_only_while_the_player_is_away_and_no_press_appears) {
    match game = start();
    game.inputs[1].presses[FIRE] = 7;
    game.inputs[1].values[MOVE] = CADRE_ACTION_FULL;
    play(&game, 1);
    ck_assert(game.self->speed == 1 && !cadre_drive(EDITOR(game.opened), game.entity));
    game.inputs[1] = (cadre_input){0};
    play(&game, 1);
    ck_assert(game.self->speed == 0 && game.self->shots == 7);
    cadre_controller *driven = cadre_drive(EDITOR(game.opened), game.entity);
    cadre_action_set(EDITOR(game.opened), driven, "move", -0.5f);
    cadre_action_set(EDITOR(game.opened), driven, "fire", 1);
    play(&game, 3);
    ck_assert_float_eq_tol(game.self->speed, -0.5f, 1e-4f);
    game.inputs[1].present = true;
    play(&game, 1);
    ck_assert(game.self->speed == 0 && game.self->shots == 8);
    close_world(&game.opened);
}

START_TEST(ai_never_drives_a_player_who_is_present_from_the_start) {
    match game = start();
    cadre_world_destroy(game.opened.world);
    cadre_world_header present = {.players = 1 << 1};
    assert_ok(game.opened.world = cadre_world_open(game.opened.registry, &present, &error));
    cadre_entity entity = add_entity(&game.opened, "pawn", ORIGIN);
    ck_assert_ptr_null(cadre_drive(EDITOR(game.opened), entity));
    close_world(&game.opened);
}

START_TEST(input_is_held_to_its_declared_ranges) {
    match game = start();
    cadre_input *input = &game.inputs[1];
    input->values[MOVE] = INT16_MIN;
    input->values[PITCH] = 30000;
    input->command_count = 255;
    const uint8_t towers[] = {2, 6, 0, 3};
    for (int i = 0; i < CADRE_MAX_COMMANDS; i++) {
        input->commands[i] = (cadre_command){cadre_name_of(i < 3 ? "build" : "cheat"), {towers[i]}};
    }
    play(&game, 1);
    ck_assert(game.self->speed == -1 && game.self->pitch == CADRE_PI / 2 && game.self->built == 2);
    close_world(&game.opened);
}

START_TEST(ai_command_is_applied_once) {
    match game = start();
    cadre_controller *driven = cadre_drive(EDITOR(game.opened), game.entity);
    for (int i = 0; i <= CADRE_MAX_COMMANDS; i++) {
        bool added = cadre_command_add(EDITOR(game.opened), driven, &build_command, &(build){3});
        ck_assert(added == (i < CADRE_MAX_COMMANDS));
    }
    run_ticks(&game.opened, 3);
    ck_assert_uint_eq(game.self->built, 3 * CADRE_MAX_COMMANDS);
    close_world(&game.opened);
}

void add_controller_tests(Suite *suite) {
    add_test(suite, each_press_counts_once_however_often_the_input_repeats);
    add_test(suite, ai_drives_only_while_the_player_is_away_and_no_press_appears);
    add_test(suite, ai_never_drives_a_player_who_is_present_from_the_start);
    add_test(suite, input_is_held_to_its_declared_ranges);
    add_test(suite, ai_command_is_applied_once);
}
