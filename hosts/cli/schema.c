// `cadre schema`: the JSON Schema that gives an editor completion and field docs in game files.
#include "installed.h"
#include "output.h"

#include <game/game.h>
#include <game/installation.h>

#include <stdlib.h>

static bool collect(void *user, const char *path, const cadre_plugin *plugin, cadre_error *error) {
    return !plugin->entity_types || cadre_path_list_add(user, path, error);
}

/// A game of every installed plugin that has entity types.
static cadre_game *open_everything(cadre_game_options options, cadre_error *error) {
    cadre_path_list paths = {0};
    cadre_game *game = NULL;
    if (cli_visit_installed_plugins(collect, &paths, error)) {
        const char **plugins = calloc(paths.count + 1, sizeof *plugins);
        for (uint32_t i = 0; plugins && i < paths.count; i++) {
            plugins[i] = paths.items[i];
        }
        options.game = "the installed plugins";
        options.text = "{}";
        options.plugins = plugins;
        options.installed_plugins_only = true;
        cadre_fail(error, "out of memory");
        game = plugins ? cadre_game_open(&options, error) : NULL;
        free(plugins);
    }
    cadre_path_list_free(&paths);
    return game;
}

static cli_status print_schema(const cli_arguments *arguments, cadre_error *error) {
    cadre_game_options options = {
        .game = cli_operand(arguments, 0), .empty = true, .registry.threads = 1};
    cadre_game *game =
        options.game ? cadre_game_open(&options, error) : open_everything(options, error);
    if (!game) {
        return CLI_REFUSED;
    }
    bool for_levels = cli_has(arguments, "--for-levels");
    cli_status status =
        cli_print_json(for_levels ? cadre_game_level_schema(game) : cadre_game_schema(game), error);
    cadre_game_close(game);
    return status;
}

const cli_command cli_schema_command = {
    .name = "schema",
    .operands = "[GAME]",
    .max_operands = 1,
    .summary = "Prints the JSON Schema of a game's files, or of those for any installed plugin",
    .example = "cadre schema my_game > my_game/game.schema.json",
    .flags = CLI_FLAG_TABLES(
        CLI_FLAGS({"--for-levels", CLI_SWITCH, .help = "print that of its JSON levels instead"},
                  {"--json", CLI_SWITCH, .help = "it prints JSON anyway"})),
    .run = print_schema,
};
