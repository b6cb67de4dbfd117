// Both indices are built from the end, so that the first node or part comes out in front.
#include "node_index.h"

#include <stdlib.h>

static bool fill(cadre_node_index *index) {
    const cadre_model *model = index->model;
    for (uint32_t node = model->node_count; node-- > 0;) {
        index->first_parts[node] = CADRE_NO_INDEX;
        if (json_object_set_new_nocheck(index->by_name, model->nodes[node].name,
                                        json_integer(node)) != 0) {
            return false;
        }
    }
    for (uint32_t part = model->part_count; part-- > 0;) {
        uint32_t *first = &index->first_parts[model->parts[part].node];
        index->next_parts[part] = *first;
        *first = part;
    }
    return true;
}

cadre_node_index *cadre_node_index_create(const cadre_model *model) {
    cadre_node_index *index = malloc(sizeof *index);
    if (!index) {
        return NULL;
    }
    *index = (cadre_node_index){
        .model = model,
        .by_name = json_object(),
        .first_parts = calloc(model->node_count + 1, sizeof(uint32_t)),
        .next_parts = calloc(model->part_count + 1, sizeof(uint32_t)),
    };
    if (!index->by_name || !index->first_parts || !index->next_parts || !fill(index)) {
        cadre_node_index_free(index);
        return NULL;
    }
    return index;
}

void cadre_node_index_free(cadre_node_index *index) {
    if (index) {
        json_decref(index->by_name);
        free(index->first_parts);
        free(index->next_parts);
        free(index);
    }
}

uint32_t cadre_node_index_find(const cadre_node_index *index, const char *name) {
    const json_t *node = json_object_get(index->by_name, name);
    return node ? (uint32_t)json_integer_value(node) : CADRE_NO_INDEX;
}
