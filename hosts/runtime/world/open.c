#include "commands.h"
#include "extra_actions.h"
#include "kept_levels.h"
#include "keyed_tables.h"
#include "level_change.h"
#include "representations.h"

const cadre_plugin cadre_tables_plugin = {
    CADRE_PLUGIN_HEAD(TABLES_PLUGIN, "1"), .context_size = sizeof(uint64_t),
    .provides = CADRE_PROVIDES({CADRE_TABLES, &keyed_tables_interface},
                               {CADRE_KEPT_LEVELS, &kept_levels_interface})};

cadre_world *cadre_world_open(cadre_registry *registry, const cadre_world_header *start,
                              cadre_error *error) {
    cadre_world *world = cadre_world_create(registry, start, error);
    if (world && keyed_tables_add(world, error) && extra_actions_add(world, error) &&
        kept_levels_add(world, error) && keyed_tables_publish(world, error) &&
        level_change_add(world, error) && representations_add(world, error)) {
        commands_add(world);
        return world;
    }
    cadre_world_destroy(world);
    return NULL;
}
