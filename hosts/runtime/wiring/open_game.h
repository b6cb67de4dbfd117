// What an open game holds, and the steps that open it, in their order.
#pragma once

#include "assets/catalogue.h"
#include "definitions/definition_list.h"
#include "files/game_files.h"
#include "game_parts.h"

#include <game/fields.h>

#include <time.h>

typedef struct cadre_game_level {
    cadre_asset asset;
    cadre_definition_list entities; ///< Its own and the game files'. Made again with each world.
} cadre_game_level;

struct cadre_game {
    cadre_registry *registry;
    const cadre_host *host;
    bool private_copies;
    bool static_level;
    struct timespec opened_at; ///< By the clock that files are stamped with.
    cadre_game_files files;
    cadre_path_list plugin_folders; ///< In the order in which they are searched.
    /// By interface, without its version: [name or path, the place that chose it].
    json_t *providers;
    json_t *sets; ///< Each is [target, value].
    cadre_asset_store catalogue;
    cadre_assets assets;
    cadre_world_header start;
    /// The first is the one that the game starts on, and has the null asset if there is none.
    cadre_game_level *levels;
    uint32_t level_count;
    json_t *warnings; ///< The keys are those already given.

    // Made again with each world.
    cadre_world *world;
    void **initial_states; ///< Of each entity type, ending with null.
    cadre_definition_list prefabs;
    cadre_definition_list *entities; ///< Of the level that is being worked on.
    /// The names that entity fields hold. Until the entities exist, such a field has the
    /// placeholder {index into this array, 1}.
    json_t *references;
};

// wiring.c

/// Loads the game's plugins and all that they need, and gives them their settings.
bool cadre_game_load_plugins(cadre_game *game, const cadre_game_options *options,
                             cadre_error *error);

/// Opens those that are not open.
bool cadre_game_open_plugins(cadre_game *game, cadre_error *error);

// plugin_search.c

/// Whether a plugin is given by its path instead of its name.
bool cadre_plugin_is_path(const char *plugin);

/// `plugin` is a name, or a path relative to the current folder.
bool cadre_plugin_locate(const cadre_path_list *folders, const char *plugin, cadre_path *path,
                         cadre_error *error);

/// Finds the installed plugin that provides an interface; `path` is empty if there is none.
bool cadre_plugin_locate_provider(const cadre_game *game, const char *interface, cadre_path *path,
                                  cadre_error *error);

// settings.c

/// Checks that `settings` and `bindings` name plugins, prefabs and actions that exist.
bool cadre_game_check_options(cadre_game *game, cadre_error *error);

// level.c

/// Adds each level's entities to its roster, and leaves the rest of it as a static world.
bool cadre_game_gather_levels(cadre_game *game, cadre_error *error);

/// Leaves any loaded level as a static world, without the nodes that are entities.
bool cadre_game_split_level(cadre_game *game, cadre_asset asset, cadre_error *error);

// gathering.c

/// Parses each "NAME.FIELD=JSON" into `sets`.
bool cadre_game_parse_sets(cadre_game *game, const char *const *sets, cadre_error *error);

/// Adds what the game's files and `sets` say to the rosters.
bool cadre_game_gather(cadre_game *game, cadre_error *error);

// definitions.c

/// The keys that every prefab and entity has, and those that only an entity has.
extern const cadre_layout cadre_placement_layout;
extern const cadre_layout cadre_copies_layout;

/// Works out every prefab and entity, and loads the files that they name.
bool cadre_game_resolve(cadre_game *game, cadre_error *error);

// spawning.c

/// Adds the prefabs to the world, so that plugins can spawn them.
bool cadre_game_register_prefabs(cadre_game *game, cadre_error *error);

/// The world's cadre_level_loader.
bool cadre_game_enter_level(void *game, cadre_error *error);

// referents.c

/// Loads the assets that a record names, with `required`, or else only warns of missing ones.
bool cadre_game_load_assets(cadre_game *game, const cadre_layout *layout, const void *record,
                            bool required, cadre_error *error);

/// What a record's names may refer to.
typedef struct cadre_referents {
    const void *initial; ///< Its plugin's own values, for which a warning is enough; or null.
    bool is_entity;      ///< So that without a model it has no clips or joints, and never will.
    cadre_asset model;
    bool has_parent;
    cadre_asset parent_model;
} cadre_referents;

/// Checks the fields with a `refers_to`.
bool cadre_game_check_referents(cadre_game *game, const cadre_layout *layout, const void *record,
                                cadre_referents referents, cadre_error *error);

/// Offers the name of every prefab and entity type.
void cadre_game_consider_prefabs(const cadre_game *game, cadre_spelling *spelling);
