// `cadre bake`: writes a level's navmesh beside it.
#include "output.h"
#include "playing.h"

#include "files/level_file.h"
#include "text/json_values.h"

#include <cadre/navigation.h>
#include <os/output_file.h>
#include <os/terminal.h>

#include <limits.h>

static const cadre_file_kind navmesh = {"a navmesh", "CADRENAV"};

typedef struct baking {
    const volatile sig_atomic_t *stop;
    bool on_terminal;
} baking;

static bool show_progress(void *user, float done) {
    const baking *bake = user;
    if (bake->on_terminal) {
        fprintf(stderr, "\rbaking: %3.0f%%", (double)done * 100);
    }
    return !*bake->stop;
}

/// Reads the file back, so that the figures are those that a game will see.
static cli_status summarise(const cadre_navigation *navigation, const cadre_tick *tick,
                            const char *path, const cli_arguments *arguments, cadre_error *error) {
    uint32_t polygons = 0;
    cadre_floor_polygon polygon;
    while (navigation->polygon(navigation->self, tick->level, polygons, &polygon)) {
        polygons++;
    }
    uint32_t regions = 0;
    float total = 0;
    for (float area; (area = navigation->region(navigation->self, tick, regions + 1).area) > 0;) {
        total += area;
        regions++;
    }
    float largest = navigation->region(navigation->self, tick, CADRE_LARGEST_REGION).area;
    if (cli_has(arguments, "--json")) {
        return cli_print_json(json_pack("{so sI sI so so}", "navmesh", cadre_json_text(path),
                                        "polygons", (json_int_t)polygons, "regions",
                                        (json_int_t)regions, "area", cadre_json_float(total),
                                        "largest_region", cadre_json_float(largest)),
                              error);
    }
    cli_print("%s: %u polygons, %.0f square metres, of which %.0f are in the largest of %u regions",
              path, polygons, (double)total, (double)largest, regions);
    return CLI_DONE;
}

static cli_status bake_in(cadre_game *game, const cli_arguments *arguments, cadre_error *error) {
    char path[PATH_MAX] = "";
    cadre_navmesh_path(cli_operand(arguments, 0), path, sizeof path);
    if (!cadre_output_check_kind(path, &navmesh, error)) {
        return CLI_REFUSED;
    }
    cadre_navigation navigation;
    cadre_registry_find(cadre_game_registry(game), CADRE_NAVIGATION, &navigation,
                        sizeof navigation);
    const cadre_tick *tick = cadre_world_editor(cadre_game_world(game));
    if (!cli_has(arguments, "--game") &&
        navigation.has_other_settings(navigation.self, tick->level)) {
        cadre_fail(error,
                   "%s: it was baked with a game's own navigation settings; name that game with "
                   "--game, or delete the file to bake with the defaults",
                   path);
        return CLI_REFUSED;
    }
    baking bake = {cli_catch_signals(), cadre_stderr_is_terminal()};
    bool baked = navigation.bake(navigation.self, tick->level, show_progress, &bake, error);
    if (bake.on_terminal) {
        fputs("\r\033[K", stderr);
    }
    return baked && navigation.prepare(navigation.self, tick->level, error)
               ? summarise(&navigation, tick, path, arguments, error)
               : CLI_REFUSED;
}

static cli_status bake_level(const cli_arguments *arguments, cadre_error *error) {
    if (cadre_level_is_json(cli_operand(arguments, 0))) {
        cadre_fail(
            error,
            "%s: a level of pieces needs no baking, since the game makes its navmesh as it runs",
            cli_operand(arguments, 0));
        return CLI_REFUSED;
    }
    const char *named_game = cli_text(arguments, "--game");
    cadre_game_options options = {
        .game = named_game ? named_game : "bake",
        .text = named_game ? NULL : "{}",
        .level = cli_operand(arguments, 0),
        .plugins = CADRE_NAMES("navigation"),
        .empty = true,
        .static_level = true,
        .installed_plugins_only = !named_game,
        .registry = {.log = cli_log},
    };
    cadre_game *game = cadre_game_open(&options, error);
    cli_status status = game ? bake_in(game, arguments, error) : CLI_REFUSED;
    cadre_game_close(game);
    return status;
}

const cli_command cli_bake_command = {
    .name = "bake",
    .operands = "LEVEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Writes a level's navmesh beside it",
    .example = "cadre bake village.glb",
    .flags = CLI_FLAG_TABLES(
        CLI_FLAGS({"--game", CLI_TEXT, "GAME", .help = "bake for this game's navigation settings"},
                  {"--json", CLI_SWITCH, .help = "print the summary as JSON"})),
    .run = bake_level,
};
