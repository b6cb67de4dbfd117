// A level that is a JSON file: a list of pieces, and a list of entities.
#pragma once

#include "game_files.h"

/// Ends with a null name.
extern const cadre_game_key cadre_level_keys[];

/// Whether a level with this name or path is a JSON file instead of a model. Null is not.
bool cadre_level_is_json(const char *level);

/// Parses one, and checks the keys at its top. The hash leaves out spaces, comments, line ends and
/// the encoding, so that copies which play alike are alike. Null on failure.
json_t *cadre_level_file_read(const char *path, uint64_t *hash, cadre_error *error);

/// Whether any level that the game may be on is a JSON file. `override` is from --level, or null.
bool cadre_game_has_json_level(const cadre_game_files *files, const char *override);
