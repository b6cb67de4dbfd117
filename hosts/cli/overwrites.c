// Compares each output with the other outputs, the inputs, the game's own files and whatever it
// would replace.
#include "overwrites.h"
#include "state/state_file.h"
#include "wiring/game_parts.h"

#include <os/output_file.h>
#include <os/paths.h>

// A screenshot is told from a texture by the way in which our encoder begins each format.
static const cadre_file_kind png = {"a screenshot",
                                    "\x89PNG\r\n\x1a\n????IHDR?????????????????????IDAT\x78\x5e"};
static const cadre_file_kind jpeg = {"a screenshot",
                                     "\xff\xd8\xff\xe0??JFIF?\x01\x01??\x01?\x01??\xff\xdb?\x84"};
static const cadre_file_kind trace = {"a trace", "{\"frame\""};
static const cadre_file_kind profile = {
    "a profile", "[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"cadre\""};
static const cadre_file_kind junit = {
    "a report", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cadre"};

typedef struct file_flag {
    const char *name;
    const cadre_file_kind *writes;  ///< Null for an input.
    const cadre_file_kind *or_else; ///< Another format of the same output.
    bool is_save;                   ///< One save may replace another.
} file_flag;

/// Every flag of any command that may name a file, the inputs first.
static const file_flag files[] = {
    {.name = "--load", .is_save = true},
    {.name = "--input"},
    {.name = "--password-file"},
    {.name = "--game"},
    {.name = "--level"},
    {.name = "--renderer"},
    {.name = "--spatial"},
    {.name = "--save", .writes = &cadre_save_format.kind, .is_save = true},
    {.name = "--quick-save", .writes = &cadre_save_format.kind, .is_save = true},
    {.name = "--record", .writes = &cadre_replay_format.kind},
    {.name = "--screenshot", .writes = &png, .or_else = &jpeg},
    {.name = "--trace", .writes = &trace},
    {.name = "--profile", .writes = &profile},
    {.name = "--junit", .writes = &junit},
};

/// A device or a pipe may take several outputs.
static bool is_existing_file(const char *path, const char *other) {
    return other && cadre_path_is_file(path) && cadre_path_is_same_file(path, other);
}

static bool is_model_part(const cadre_stored_asset *asset, const char *path) {
    const cadre_model_file *file = asset->whole ? asset->whole->files : NULL;
    while (file && !is_existing_file(path, file->path)) {
        file = file->next;
    }
    return file != NULL;
}

static bool is_read_by(cadre_game *game, const char *path) {
    bool found = false;
    const char *file;
    for (uint32_t i = 0; (file = cadre_game_file_at(game, i)); i++) {
        found |= is_existing_file(path, file);
    }
    const cadre_game_asset *asset;
    for (uint32_t i = 0; (asset = cadre_game_asset_at(game, i)); i++) {
        found |=
            is_existing_file(path, asset->path) ||
            is_model_part(cadre_asset_store_find(cadre_game_asset_store(game), asset->asset), path);
    }
    return found;
}

/// A game may be named by its folder.
static bool is_named_by(const char *word, const char *path) {
    return is_existing_file(path, word) ||
           is_existing_file(path, cadre_path_join(word, "game.json").text);
}

static const char *other_use(const cli_arguments *arguments, cadre_game *game,
                             const file_flag *output, const char *path) {
    for (const file_flag *other = files; other < output; other++) {
        const char *named = cli_text(arguments, other->name);
        if (!named || (output->is_save && other->is_save)) {
            continue;
        }
        if (other->writes ? cadre_output_is_same(path, named) : is_named_by(named, path)) {
            return other->name;
        }
    }
    for (uint32_t i = 0; cli_operand(arguments, i); i++) {
        if (is_named_by(cli_operand(arguments, i), path)) {
            return "a file that the command reads";
        }
    }
    if (game && cadre_path_is_file(path) && is_read_by(game, path)) {
        return "a file that the game reads";
    }
    return NULL;
}

static bool check_output(const cli_arguments *arguments, cadre_game *game, const file_flag *flag,
                         const char *path, cadre_error *error) {
    const char *use = other_use(arguments, game, flag, path);
    if (use) {
        return cadre_fail(error, "%s: it cannot be both %s and %s", path, use, flag->name);
    }
    if (cadre_output_is_own(path, flag->writes) ||
        (flag->or_else && cadre_output_is_own(path, flag->or_else))) {
        return true;
    }
    return cadre_output_check_kind(path, flag->writes, error);
}

bool cli_check_overwrites(const cli_arguments *arguments, cadre_game *game, cadre_error *error) {
    for (const file_flag *flag = files; flag < files + CADRE_COUNT(files); flag++) {
        const char *path = flag->writes ? cli_text(arguments, flag->name) : NULL;
        if (path && !check_output(arguments, game, flag, path, error)) {
            return false;
        }
    }
    return true;
}
