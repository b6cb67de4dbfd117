// Writes and opens the games that this suite tests.
#include "fixture.h"

#include "text/fields.h"
#include <game/world.h>

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char warnings[4096];

typedef struct text {
    char characters[4096];
} text;

CADRE_PRINTF(1) static text quoted(const char *format, ...) {
    text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.characters, sizeof result.characters, format, arguments);
    va_end(arguments);
    for (char *quote = result.characters; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return result;
}

static void make_folders(const char *path) {
    ck_assert_int_eq(chdir(scratch_path(".").text), 0);
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        mkdir(quoted("%.*s", (int)(slash - path), path).characters, 0700);
    }
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    make_folders(path);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

void write_file(const char *path, const char *content) {
    text json = quoted("%s", content);
    write_bytes(path, json.characters, strlen(json.characters));
}

void install_plugin(const char *plugin, const char *path) {
    make_folders(path);
    unlink(path);
    test_path built = build_path(quoted("tests/unit/game/%s.so", plugin).characters);
    ck_assert_int_eq(symlink(built.text, path), 0);
}

void write_model(const char *path, const char *nodes, const char *roots) {
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, /* times */ 0, 1, 2};
    write_bytes(quoted("%s.bin", path).characters, numbers, sizeof numbers);
    text model = quoted(
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [%s]}], 'nodes': [%s],"
        " 'buffers': [{'uri': '%s.bin', 'byteLength': 48}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 48}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3},"
        "  {'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'type': 'SCALAR', 'count': "
        "3}],"
        " 'materials': [{'name': 'wood'}, {'name': 'stone'}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]},"
        "  {'primitives': [{'attributes': {'POSITION': 0}, 'material': 1}]}],"
        " 'animations': [{'name': 'wave', 'samplers': [{'input': 1, 'output': 0}],"
        "  'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}",
        roots, nodes, basename(path));
    write_file(path, model.characters);
}

void write_game(const char *keys) {
    install_plugin("specimen", "specimen.so");
    install_plugin("first_oracle", "build/first_oracle.so");
    write_file("bell.wav", "ding");
    write_file("game.json", quoted("{'plugins': ['basics', 'specimen'], %s}", keys).characters);
}

static void remember_warning(void *user, const char *plugin, uint32_t severity, const char *line) {
    (void)user, (void)plugin, (void)severity;
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", line);
}

cadre_game *try_game(cadre_game_options options, cadre_error *error) {
    test_path home = build_path(".");
    options.home = home.text;
    options.game = options.game ? options.game : "game.json";
    options.registry.threads = options.registry.threads ? options.registry.threads : 1;
    options.registry.log = remember_warning;
    warnings[0] = '\0';
    return cadre_game_open(&options, error);
}

cadre_game *open_game(cadre_game_options options) {
    cadre_game *game = NULL;
    assert_ok(game = try_game(options, &error));
    return game;
}

cadre_game *game_with(const char *keys) {
    write_game(keys);
    return open_game((cadre_game_options){0});
}

void assert_game_refused(cadre_game_options options, const char *words) {
    assert_refused(try_game(options, &error), quoted("%s", words).characters);
}

cadre_entity entity_named(cadre_game *game, const char *name) {
    cadre_entity entity = cadre_find(cadre_world_editor(cadre_game_world(game)), name);
    ck_assert_msg(!cadre_entity_is_null(entity), "no entity is named %s", name);
    return entity;
}

cadre_batch batch_of(cadre_game *game, const char *name) {
    cadre_batch one;
    ck_assert(
        cadre_look_up(cadre_world_editor(cadre_game_world(game)), entity_named(game, name), &one));
    return one;
}

static json_t *field_as_json(cadre_game *game, cadre_entity entity, const char *name) {
    const cadre_host *host = cadre_registry_host(cadre_game_registry(game));
    const cadre_world *world = cadre_game_world(game);
    for (uint32_t type = 0; cadre_world_type(world, type); type++) {
        const cadre_table *table = cadre_world_table(world, type);
        const cadre_entity *ids = table->columns[CADRE_COLUMN_ID].rows;
        for (uint32_t cell = 0; cell < table->count * CADRE_COLUMN_COUNT; cell++) {
            uint32_t row = cell / CADRE_COLUMN_COUNT;
            const cadre_column *column = &table->columns[cell % CADRE_COLUMN_COUNT];
            const cadre_field *field = cadre_layout_field(column->layout, name);
            if (field && cadre_entity_equal(ids[row], entity)) {
                const char *record =
                    (const char *)column->rows + (size_t)row * column->layout->size;
                return cadre_field_write(host, field, record);
            }
        }
    }
    return NULL;
}

void assert_field(cadre_game *game, const char *name, const char *field, const char *expected) {
    json_t *value = field_as_json(game, entity_named(game, name), field);
    char *written = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    ck_assert_msg(written && strcmp(written, quoted("%s", expected).characters) == 0,
                  "%s.%s is %s, not %s", name, field, written, expected);
    free(written);
    json_decref(value);
}

void add_tests(Suite *suite) {
    unsetenv("CADRE_PLUGIN_PATH");
    add_text_tests(suite);
    add_field_tests(suite);
    add_entity_tests(suite);
    add_asset_tests(suite);
    add_level_tests(suite);
    add_wiring_tests(suite);
    add_chosen_code_tests(suite);
    add_unnamed_asset_tests(suite);
    add_running_game_tests(suite);
}
