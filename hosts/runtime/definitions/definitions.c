// Keeps the lists of a game's definitions, and looks through them.
#include "definitions.h"

#include <kernel/layout.h>

#include <stdlib.h>

bool cadre_define_types(const cadre_host *host, const cadre_world *world,
                        cadre_definition_list *types, cadre_error *error) {
    const cadre_type_info *type;
    for (uint32_t i = 0; (type = cadre_world_type(world, i)); i++) {
        const cadre_layout *layout = type->state;
        cadre_definition *definition = cadre_definition_list_add(host, types, layout->name);
        void *state = definition ? malloc(layout->size + 1) : NULL;
        if (!state) {
            return cadre_fail(error, "out of memory");
        }
        definition->prefab = *cadre_world_prefab(world, cadre_name_of(layout->name));
        definition->prefab.state = state;
        definition->is_resolved = true;
        if (!cadre_layout_initialise(host, layout, state, error)) {
            return false;
        }
    }
    return true;
}

bool cadre_definitions_start(cadre_definitions *definitions, uint32_t level_count,
                             cadre_error *error) {
    definitions->levels = calloc(level_count, sizeof *definitions->levels);
    if (!definitions->levels) {
        return cadre_fail(error, "out of memory");
    }
    definitions->level_count = level_count;
    return true;
}

void cadre_definitions_free(cadre_definitions *definitions) {
    cadre_definition_list_free(definitions->host, &definitions->prefabs);
    for (uint32_t i = 0; i < definitions->level_count; i++) {
        cadre_definition_list_free(definitions->host, &definitions->levels[i]);
    }
    free(definitions->levels);
    *definitions = (cadre_definitions){0};
}

const cadre_layout *cadre_definitions_layout(const cadre_definitions *definitions,
                                             const cadre_definition *definition) {
    return cadre_world_type(definitions->world, definition->prefab.type)->state;
}

cadre_definition *cadre_definitions_find_prefab(const cadre_definitions *definitions,
                                                const char *name) {
    cadre_definition *prefab = cadre_definition_list_find(&definitions->prefabs, name);
    return prefab ? prefab : cadre_definition_list_find(definitions->types, name);
}

static void consider_list(const cadre_definition_list *list, cadre_spelling *spelling) {
    for (uint32_t i = 0; i < list->count; i++) {
        cadre_spelling_consider(spelling, list->items[i]->name);
    }
}

void cadre_definitions_consider_prefabs(const cadre_definitions *definitions,
                                        cadre_spelling *spelling) {
    consider_list(&definitions->prefabs, spelling);
    consider_list(definitions->types, spelling);
}

void cadre_definitions_consider_entities(const cadre_definitions *definitions,
                                         cadre_spelling *spelling) {
    for (uint32_t i = 0; i < definitions->level_count; i++) {
        consider_list(&definitions->levels[i], spelling);
    }
}
