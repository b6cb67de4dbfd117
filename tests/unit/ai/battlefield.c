// The games of the AI's tests, and the suite's list of tests.
#include "battlefield.h"

#include <stdio.h>
#include <stdlib.h>

cadre_game *game;
static const char *standing_shooter, *standing_victim;

// A level of blocks has no entities, which gets a hint.
static void ignore_log(void *user, const char *plugin, uint32_t level, const char *text) {
    (void)user;
    (void)plugin;
    (void)level;
    (void)text;
}

static void open_game(cadre_game_options options) {
    test_path home = build_path("");
    options.home = home.text;
    options.registry.log = ignore_log;
    assert_ok((game = cadre_game_open(&options, &error)) != NULL);
    standing_shooter = NULL;
}

void open_front(int sectors, uint64_t seed) {
    ck_assert(blocks_write_front(scratch_path("").text, sectors));
    open_game((cadre_game_options){.game = scratch_path("game.json").text, .seed = &seed});
}

void open_mod(const char *keys, uint64_t seed, const char *level) {
    static char text[65536];
    ck_assert_int_lt(snprintf(text, sizeof text, "{'extends': 'skirmish', %s}", keys), sizeof text);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    open_game((cadre_game_options){.game = "test",
                                   .text = text,
                                   .folder = build_path("tests/unit/ai").text,
                                   .seed = &seed,
                                   .level = level});
}

void open_field(const cuboid *blocks, const char *entities, uint64_t seed) {
    char keys[8192];
    snprintf(keys, sizeof keys,
             "'plugins': ['strangers'], 'entities': [%s {'name': 'match', 'count': 0}],"
             "'settings': {'navigation': {'cell_size': 0.175}}",
             entities);
    ck_assert(blocks_write_level(scratch_path("").text, blocks));
    open_mod(keys, seed, scratch_path(BLOCKS_LEVEL).text);
}

void close_game(void) {
    cadre_game_close(game);
    game = NULL;
}

const cadre_tick *world(void) {
    return cadre_world_editor(cadre_game_world(game));
}

cadre_entity named(const char *name) {
    return cadre_find(world(), name);
}

cadre_vec3 position_of(const char *name) {
    return cadre_locate(world(), named(name)).position;
}

combat_target figures_of(const char *name) {
    return combat_target_of(world(), named(name));
}

int64_t counter(const char *name) {
    const cadre_counter *entry;
    for (uint32_t i = 0; (entry = cadre_world_counter(cadre_game_world(game), i)) != NULL; i++) {
        if (strcmp(entry->name, name) == 0) {
            return entry->value;
        }
    }
    return 0;
}

bool is_held(cadre_entity entity, const char *action) {
    return cadre_action_value(world(), cadre_controller_of(world(), entity), action) > 0;
}

ai_status status(void) {
    return ai_status_of(world(), named("mind"));
}

void shoot_at(const char *shooter, const char *victim) {
    standing_shooter = shooter;
    standing_victim = victim;
}

void run_tick(void) {
    if (standing_shooter) {
        cadre_entity shooter = named(standing_shooter);
        cadre_vec3 mark =
            combat_above(world(), named(standing_victim), figures_of(standing_victim).aim_height);
        combat_drive_look(world(), shooter, combat_look_at(world(), shooter, mark));
        cadre_action_set(world(), cadre_drive(world(), shooter), "aim", 1);
        cadre_action_set(world(), cadre_drive(world(), shooter), "fire", 1);
    }
    cadre_error error;
    if (!cadre_world_update(cadre_game_world(game), NULL, &error)) {
        ck_abort_msg("%s", error.message);
    }
    cadre_world_drop_events(cadre_game_world(game));
}

void run_seconds(float seconds) {
    for (int tick = 0; (float)tick < seconds * TICK_RATE; tick++) {
        run_tick();
    }
}

void await_behaviour(ai_behaviour behaviour, float seconds) {
    for (int tick = 0; status().behaviour != behaviour; tick++) {
        ck_assert_msg((float)tick < seconds * TICK_RATE, "behaviour %d, not %d", status().behaviour,
                      behaviour);
        run_tick();
    }
}

bool foe_sees(cadre_vec3 point) {
    cadre_collision collision;
    ck_assert_ptr_nonnull(cadre_registry_find(cadre_game_registry(game), CADRE_COLLISION,
                                              &collision, sizeof collision));
    cadre_ray ray =
        cadre_ray_between(combat_above(world(), named("foe"), figures_of("foe").eye_height), point);
    cadre_hit hit;
    return !collision.cast_ray_level(collision.self, world()->level, &ray, &hit);
}

int seeds_or(int usual) {
    const char *given = getenv("CADRE_TEST_SEEDS");
    return given ? (int)strtol(given, NULL, 10) : usual;
}

void add_tests(Suite *suite) {
    add_sense_tests(suite);
    add_behaviour_tests(suite);
    add_stranger_tests(suite);
    add_diagnostics_tests(suite);
    add_match_tests(suite);
}
