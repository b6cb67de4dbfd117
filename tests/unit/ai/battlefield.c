// The games of the AI's tests, and the suite's list of tests.
#include "battlefield.h"

#include <stdio.h>

cadre_game *game;
static const char *standing_shooter, *standing_victim;

static void write_cube(const char *path) {
    static const uint16_t faces[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                     2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    for (int corner = 0; corner < 8; corner++) {
        cadre_vec3 point = {(float)(corner & 1), (float)(corner >> 1 & 1), (float)(corner >> 2)};
        fwrite(&point, sizeof point, 1, file);
    }
    fwrite(faces, sizeof faces, 1, file);
    ck_assert_int_eq(fclose(file), 0);
}

test_path write_level(const block *blocks) {
    write_cube(scratch_path("cube.bin").text);
    test_path path = scratch_path("field.gltf");
    FILE *file = fopen(path.text, "w");
    ck_assert_ptr_nonnull(file);
    fputs("{\"asset\": {\"version\": \"2.0\"},"
          "\"buffers\": [{\"uri\": \"cube.bin\", \"byteLength\": 168}],"
          "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 168}],"
          "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 8,"
          "\"type\": \"VEC3\", \"min\": [0, 0, 0], \"max\": [1, 1, 1]}, {\"bufferView\": 0,"
          "\"byteOffset\": 96, \"componentType\": 5123, \"count\": 36, \"type\": \"SCALAR\"}],"
          "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1}]}],"
          "\"nodes\": [",
          file);
    int count = 0;
    for (const block *at = blocks; at->height > 0; at++, count++) {
        fprintf(file, "%s{\"mesh\": 0, \"translation\": [%g, %g, %g], \"scale\": [%g, %g, %g]}",
                count ? "," : "", (double)at->west, count ? 0 : (double)-at->height,
                (double)at->south, (double)(at->east - at->west), (double)at->height,
                (double)(at->north - at->south));
    }
    fputs("], \"scenes\": [{\"nodes\": [0", file);
    for (int i = 1; i < count; i++) {
        fprintf(file, ",%d", i);
    }
    fputs("]}]}", file);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

// A level of blocks has no entities, which gets a hint.
static void ignore_log(void *user, const char *plugin, uint32_t level, const char *text) {
    (void)user;
    (void)plugin;
    (void)level;
    (void)text;
}

void open_mod(const char *keys, uint64_t seed, const char *level) {
    static char text[65536];
    ck_assert_int_lt(snprintf(text, sizeof text, "{'extends': 'skirmish', %s}", keys), sizeof text);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    test_path home = build_path("");
    test_path folder = build_path("tests/unit/ai");
    cadre_game_options options = {.game = "test",
                                  .text = text,
                                  .folder = folder.text,
                                  .seed = &seed,
                                  .level = level,
                                  .home = home.text,
                                  .registry = {.log = ignore_log}};
    assert_ok((game = cadre_game_open(&options, &error)) != NULL);
    standing_shooter = NULL;
}

void open_field(const block *blocks, const char *entities, uint64_t seed) {
    char keys[8192];
    snprintf(keys, sizeof keys,
             "'plugins': ['strangers'], 'entities': [%s {'name': 'match', 'count': 0}],"
             "'settings': {'navigation': {'cell_size': 0.175}}",
             entities);
    open_mod(keys, seed, write_level(blocks).text);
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

void add_tests(Suite *suite) {
    add_sense_tests(suite);
    add_behaviour_tests(suite);
    add_stranger_tests(suite);
    add_match_tests(suite);
}
