// Finds a model's nodes by name, and their parts, without a search through all of them.
#pragma once

#include <cadre/model.h>

#include <jansson.h>

typedef struct cadre_node_index {
    const cadre_model *model;
    json_t *by_name;       ///< The first node that has each name.
    uint32_t *first_parts; ///< For each node; CADRE_NO_INDEX if it has none.
    uint32_t *next_parts;  ///< For each part, its node's next; CADRE_NO_INDEX after the last.
} cadre_node_index;

/// It borrows the model. Null if there is no memory.
cadre_node_index *cadre_node_index_create(const cadre_model *model);

/// Null is ignored.
void cadre_node_index_free(cadre_node_index *index);

/// The first node with this name, or CADRE_NO_INDEX.
uint32_t cadre_node_index_find(const cadre_node_index *index, const char *name);
