// Gives a world what a game defines: first its prefabs, and then a level's entities.
#pragma once

#include "name_checks.h"

typedef struct cadre_spawner {
    cadre_world *world;
    const cadre_definitions *definitions;
    cadre_name_checker *checker;
    const struct spawn_group *group; ///< While cadre_spawner_add_entities runs.
} cadre_spawner;

/// Adds the prefabs to the world, so that plugins can spawn them.
bool cadre_spawner_add_prefabs(cadre_spawner *spawner, cadre_error *error);

/// Spawns, links and commits a level's entities, but for those that have stayed from the last one.
bool cadre_spawner_enter_level(cadre_spawner *spawner, const cadre_definition_list *entities,
                               cadre_error *error);

/// The same in a world that is running, for the last `copies[i]` copies of each definition.
bool cadre_spawner_add_entities(cadre_spawner *spawner, const cadre_definition_list *entities,
                                const uint32_t *copies, cadre_error *error);
