// A game's files: the one that was asked for and those that it extends, parsed, and checked as far
// as can be done without plugins.
#pragma once

#include <cadre/field.h>
#include <cadre/host.h>
#include <game/installation.h>

#include <jansson.h>

#define CADRE_DEFAULT_GAME "skirmish"
#define CADRE_MAX_GAME_FILES 16

/// The keys of a game file that hold one number.
typedef struct cadre_game_numbers {
    uint64_t seed;
    double max_frame_step;
    uint32_t tick_rate;
} cadre_game_numbers;

extern const cadre_layout cadre_game_numbers_layout;

/// Any other key of a game file, or a key of a JSON level.
typedef struct cadre_game_key {
    const char *name;
    json_type type;
    json_type item_type; ///< Of an array's or object's values.
    const char *doc;
} cadre_game_key;

/// Ends with a null name.
extern const cadre_game_key cadre_game_keys[];

/// Checks the type of a key's value, and of its items. The message begins with the key.
bool cadre_game_key_check(const cadre_game_key *key, json_t *value, cadre_error *error);

/// The base game comes first, and each file overrides those before it.
typedef struct cadre_game_files {
    uint32_t count;
    json_t *roots[CADRE_MAX_GAME_FILES];
    cadre_path_list paths;
    cadre_path_list folders;
    cadre_game_numbers numbers;
} cadre_game_files;

/// Where a game is. The members are those of cadre_game_options.
typedef struct cadre_game_location {
    const char *game, *text, *folder, *home;
} cadre_game_location;

/// Free the files even after a failure.
bool cadre_game_files_read(cadre_game_files *files, const cadre_game_location *location,
                           const cadre_host *host, cadre_error *error);
void cadre_game_files_free(cadre_game_files *files);

/// The file that was asked for, as messages name it.
static inline const char *cadre_game_files_name(const cadre_game_files *files) {
    return files->paths.items[files->count - 1];
}

/// Parses and checks one file, without following `extends`. Null on failure.
json_t *cadre_game_file_reread(const char *path, const cadre_host *host, cadre_error *error);

/// The value of a key, or of a key within it unless `inner` is null, in the last file that has it;
/// null if none has. Writes that file's index to `file`, unless null.
const json_t *cadre_game_files_get(const cadre_game_files *files, const char *key,
                                   const char *inner, uint32_t *file);
