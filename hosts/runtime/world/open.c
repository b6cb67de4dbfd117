#include "keyed_tables.h"
#include "representations.h"

cadre_world *cadre_world_open(cadre_registry *registry, const cadre_world_header *start,
                              cadre_error *error) {
    cadre_world *world = cadre_world_create(registry, start, error);
    if (world && keyed_tables_add(world, error) && representations_add(world, error)) {
        return world;
    }
    cadre_world_destroy(world);
    return NULL;
}
