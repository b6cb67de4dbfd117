// Compares each output with the other outputs, the inputs and the game's own files.
#include "overwrites.h"

#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct file_flag {
    const char *name;
    bool is_output;
    bool is_save; ///< One save may replace another.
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
    {.name = "--save", .is_output = true, .is_save = true},
    {.name = "--quick-save", .is_output = true, .is_save = true},
    {.name = "--record", .is_output = true},
    {.name = "--screenshot", .is_output = true},
    {.name = "--trace", .is_output = true},
    {.name = "--profile", .is_output = true},
    {.name = "--junit", .is_output = true},
};

/// A file that is yet to be made is known by its folder and its name.
static bool identify(const char *path, struct stat *status, const char **name) {
    *name = "";
    if (stat(path, status) == 0) {
        return S_ISREG(status->st_mode); // A device or a pipe may take several outputs.
    }
    *name = basename(path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(*name - path), path);
    return stat(folder, status) == 0;
}

static bool are_one_file(const char *a, const char *b) {
    struct stat first, second;
    const char *first_name, *second_name;
    return a && b && identify(a, &first, &first_name) && identify(b, &second, &second_name) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino &&
           strcmp(first_name, second_name) == 0;
}

static bool is_read_by(const cadre_game *game, const char *path) {
    bool found = false;
    const char *file;
    for (uint32_t i = 0; (file = cadre_game_file_at(game, i)); i++) {
        found |= are_one_file(path, file);
    }
    const cadre_game_asset *asset;
    for (uint32_t i = 0; (asset = cadre_game_asset_at(game, i)); i++) {
        found |= are_one_file(path, asset->path);
    }
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(cadre_game_registry(game), i)); i++) {
        found |= are_one_file(path, module->path);
    }
    return found;
}

/// This also covers the plugins that are loaded later, or only by a child process.
static bool is_machine_code(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) {
        return false;
    }
    char magic[SELFMAG];
    bool found = fread(magic, SELFMAG, 1, file) == 1 && memcmp(magic, ELFMAG, SELFMAG) == 0;
    fclose(file);
    return found;
}

static const char *path_of(const cli_arguments *arguments, const char *flag) {
    const char *path = cli_text(arguments, flag);
    bool has_default = strcmp(flag, "--quick-save") == 0 && cli_takes(arguments, flag);
    return !path && has_default ? CLI_DEFAULT_QUICK_SAVE : path;
}

/// A game may be named by its folder.
static bool is_named_by(const char *word, const char *path) {
    char game_file[PATH_MAX];
    snprintf(game_file, sizeof game_file, "%s/game.json", word);
    return (access(word, F_OK) == 0 && are_one_file(path, word)) ||
           (access(game_file, F_OK) == 0 && are_one_file(path, game_file));
}

static const char *other_use(const cli_arguments *arguments, const cadre_game *game,
                             const file_flag *output, const char *path) {
    for (const file_flag *other = files; other < output; other++) {
        const char *named = path_of(arguments, other->name);
        if (named && !(output->is_save && other->is_save) &&
            (other->is_output ? are_one_file(path, named) : is_named_by(named, path))) {
            return other->name;
        }
    }
    if (is_machine_code(path)) {
        return "a plugin or a program";
    }
    for (uint32_t i = 0; cli_operand(arguments, i); i++) {
        if (is_named_by(cli_operand(arguments, i), path)) {
            return "a file that the command reads";
        }
    }
    return game && is_read_by(game, path) ? "a file that the game reads" : NULL;
}

bool cli_check_overwrites(const cli_arguments *arguments, const cadre_game *game,
                          cadre_error *error) {
    for (const file_flag *flag = files; flag < files + CADRE_COUNT(files); flag++) {
        const char *path = flag->is_output ? path_of(arguments, flag->name) : NULL;
        const char *use = path ? other_use(arguments, game, flag, path) : NULL;
        if (use) {
            return cadre_fail(error, "%s: it cannot be both %s and %s", path, use, flag->name);
        }
    }
    return true;
}
