// A game: the plugins, assets and world that a game file describes. All on one thread.
#pragma once

#include <cadre/assets.h>
#include <game/asset.h>
#include <game/world.h>

#include <jansson.h>

typedef struct cadre_game cadre_game;

/// Lists end with a null entry, and every member is optional. Paths here are relative to the
/// current folder.
typedef struct cadre_game_options {
    /// A JSON file, a folder with a game.json, or the name of a shipped game. With `text`, only
    /// what messages call it.
    const char *game;
    const char *text;   ///< The game file itself, instead of one on disk.
    const char *folder; ///< What the paths in `text` are relative to; the current folder if null.

    const uint64_t *seed;
    const char *level;
    const char *const *sets;      ///< Each is "NAME.FIELD=JSON".
    const char *const *plugins;   ///< Names or paths, besides the game's own.
    const char *const *providers; ///< Each is "INTERFACE=PLUGIN", by name or path.
    uint32_t players;             ///< Bit N is set if player N is present from the start.
    bool view;                    ///< Loads the provider of CADRE_VIEW, which a server does not.
    bool sound; ///< Loads a provider of CADRE_AUDIO, if one is wanted and installed.
    bool empty; ///< Leaves the world without entities; see cadre_game_populate.

    /// Reads models' pixels and simpler meshes even without a view.
    bool whole_models;
    /// Keeps only the level's static world, so that its entities' types need not be loaded.
    bool static_level;
    /// Refuses any plugin of the game's own, whether its files give a name or a path.
    bool installed_plugins_only;
    /// The folder of the host's executable, beside which our plugins and games are found; null
    /// asks the system.
    const char *home;
    cadre_registry_options registry; ///< Warnings about the game's files go to its `log` too.
    /// Sees the plugins once they are loaded and before any is open, and may add to them. It gets
    /// the registry's `user`.
    bool (*before_opening)(void *user, cadre_registry *registry, cadre_error *error);
    void (*after_opening)(void *user); ///< Once they all are, and before there is a world.
} cadre_game_options;

/// Reads the files, opens the plugins, and spawns and commits the entities of tick 0. It does not
/// sync the view. The options are borrowed for the call. Null on failure.
cadre_game *cadre_game_open(const cadre_game_options *options, cadre_error *error);

/// Destroys the world and the registry. Null is ignored.
void cadre_game_close(cadre_game *game);

cadre_registry *cadre_game_registry(const cadre_game *game);
cadre_world *cadre_game_world(const cadre_game *game);
const cadre_assets *cadre_game_assets(const cadre_game *game);

/// The game's file, as messages name it.
const char *cadre_game_file(const cadre_game *game);

/// That file and those that it extends, the base first; null past the end.
const char *cadre_game_file_at(const cadre_game *game, uint32_t index);

/// Ticks per second.
uint32_t cadre_game_tick_rate(const cadre_game *game);

/// The most game time that one frame may add: the game's `max_frame_step`, or 1/15 s rounded up.
uint64_t cadre_game_max_frame_step_ns(const cadre_game *game);

/// The controls of one of the world's actions, such as "key:d -key:a pad:left_x": the game's
/// `bindings` entry, or else the plugin's default, or else "". Valid until the game closes.
const char *cadre_game_binding(const cadre_game *game, const char *action);

/// Loads and opens one more plugin, by name or path, with whatever it needs; or returns the one
/// that is already loaded. Read its interfaces with cadre_module_find. The world does not learn of
/// its entity types. On failure the registry is as it was.
cadre_module *cadre_game_load_plugin(cadre_game *game, const char *plugin, cadre_error *error);

/// The name or path of the plugin that `providers` picks for an interface, or null.
const char *cadre_game_provider(const cadre_game *game, const char *interface);

/// Loads a file as a model whatever its extension. The path is relative to the game's folder.
bool cadre_game_load_model(cadre_game *game, const char *path, cadre_asset *asset,
                           cadre_error *error);

/// In the order of their hashes; null past the end.
const cadre_game_asset *cadre_game_asset_at(const cadre_game *game, uint32_t index);

/// Loads an asset by a name from a save, a replay or the network. One that the game has not loaded
/// already must lie within its folders. Null on failure.
const cadre_game_asset *cadre_game_load_named_asset(cadre_game *game, const char *name,
                                                    cadre_error *error);

/// The same for a level, which is left ready to be the static world. It spawns nothing.
bool cadre_game_load_named_level(cadre_game *game, const char *name, cadre_error *error);

/// The JSON Schema of the game's files; null if there is no memory.
json_t *cadre_game_schema(const cadre_game *game);

/// The same, of its JSON levels.
json_t *cadre_game_level_schema(const cadre_game *game);

/// Replaces the world by an empty one, with the game's prefabs, to load a saved state into. It
/// first opens any plugin that was closed. After a failure there is no world.
bool cadre_game_make_world(cadre_game *game, cadre_error *error);

/// Spawns and commits the entities of the game's level and files, in a world that is empty.
bool cadre_game_populate(cadre_game *game, cadre_error *error);
