#include "commands.h"
#include "extra_actions.h"
#include "keyed_tables.h"
#include "representations.h"

cadre_world *cadre_world_open(cadre_registry *registry, const cadre_world_header *start,
                              cadre_error *error) {
    cadre_world *world = cadre_world_create(registry, start, error);
    if (world && keyed_tables_add(world, extra_actions_table(world), error) &&
        extra_actions_add(world, error) && representations_add(world, error)) {
        commands_add(world);
        return world;
    }
    cadre_world_destroy(world);
    return NULL;
}
