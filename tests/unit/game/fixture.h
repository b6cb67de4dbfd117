// Games written into a test's own folder, which is also its current folder. To spare the escapes,
// all JSON here has ' for its quotes.
#pragma once

#include "harness.h"

#include "wiring/game_parts.h"

void write_bytes(const char *path, const void *bytes, size_t size);

/// Makes the folders too.
void write_file(const char *path, const char *text);

/// Puts one of this suite's plugins at a path.
void install_plugin(const char *plugin, const char *path);

/// A glTF file with these nodes and roots. Meshes 0 and 1 are triangles from the origin to
/// (1, 2, 0), and its one clip is "wave".
void write_model(const char *path, const char *nodes, const char *roots);

/// Writes game.json with the plugins basics and specimen and these further keys, beside all that
/// those plugins need.
void write_game(const char *keys);

/// Opens game.json, unless the options name another game. Null on failure.
cadre_game *try_game(cadre_game_options options, cadre_error *error);

/// The same, when it must open.
cadre_game *open_game(cadre_game_options options);

/// Writes a game and opens it.
cadre_game *game_with(const char *keys);

/// What the last game that was opened has logged.
extern char warnings[4096];

cadre_entity entity_named(cadre_game *game, const char *name);
cadre_batch batch_of(cadre_game *game, const char *name);

/// Compares one field of a named entity, or its position, rotation, scale or model, with JSON.
void assert_field(cadre_game *game, const char *name, const char *field, const char *expected);

/// Keys for write_game, and words that its refusal must contain.
typedef struct refusal {
    const char *keys;
    const char *words;
} refusal;

void assert_game_refused(cadre_game_options options, const char *words);

void add_asset_tests(Suite *suite);
void add_chosen_code_tests(Suite *suite);
void add_entity_tests(Suite *suite);
void add_field_tests(Suite *suite);
void add_level_tests(Suite *suite);
void add_running_game_tests(Suite *suite);
void add_text_tests(Suite *suite);
void add_unnamed_asset_tests(Suite *suite);
void add_wiring_tests(Suite *suite);
