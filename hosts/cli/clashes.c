// Compares each output with the other outputs, the inputs and the game's own files.
#include "clashes.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *const outputs[] = {"--save", "--record", "--screenshot", "--trace", "--profile"};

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

static const char *other_use(const cli_arguments *arguments, const cadre_game *game,
                             uint32_t output) {
    const char *path = cli_text(arguments, outputs[output]);
    for (uint32_t i = 0; i < output; i++) {
        if (are_one_file(path, cli_text(arguments, outputs[i]))) {
            return outputs[i];
        }
    }
    bool is_save = strcmp(outputs[output], "--save") == 0;
    if (!is_save && are_one_file(path, cli_text(arguments, "--load"))) {
        return "--load";
    }
    if (are_one_file(path, cli_text(arguments, "--input"))) {
        return "--input";
    }
    bool is_read = are_one_file(path, cli_operand(arguments, 0)) || is_read_by(game, path);
    return is_read ? "a file that the game reads" : NULL;
}

bool cli_check_clashes(const cli_arguments *arguments, const cadre_game *game, cadre_error *error) {
    for (uint32_t i = 0; i < CADRE_COUNT(outputs); i++) {
        const char *use = other_use(arguments, game, i);
        if (use) {
            return cadre_fail(error, "%s: it cannot be both %s and %s",
                              cli_text(arguments, outputs[i]), use, outputs[i]);
        }
    }
    return true;
}
