// Turns a level's nodes into definitions, each with the node's mesh as its model.
#include "level_nodes.h"

#include "text/json_text.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct level {
    cadre_asset_store *store;
    cadre_stored_asset *entry;
    const cadre_model *model;
    cadre_definition_list *entities; ///< Or null.
    bool *taken;                     ///< For each node, whether it became an entity.
    bool any_taken;
    uint64_t *signatures; ///< For each node, a hash of its meshes and materials; 0 without any.
    json_t *models;       ///< By signature, the asset of the first entity that had it.
} level;

static void sign_nodes(level *self) {
    for (uint32_t i = 0; i < self->model->part_count; i++) {
        const cadre_part *part = &self->model->parts[i];
        // Morph weights belong to the node, so a morphed mesh is like no other.
        uint64_t start = self->model->nodes[part->node].weight_count ? part->node + 2 : 1;
        uint64_t *signature = &self->signatures[part->node];
        uint64_t key = (uint64_t)part->mesh << 32 | part->material;
        *signature =
            cadre_random_branch((cadre_random){*signature ? *signature : start}, key).state;
    }
}

/// Nodes that share a mesh share one model, so that they are uploaded once and drawn together.
static bool find_model(level *self, uint32_t node, cadre_asset *asset, cadre_error *error) {
    char key[24];
    snprintf(key, sizeof key, "%" PRIx64, self->signatures[node]);
    const json_t *shared = json_object_get(self->models, key);
    if (shared || !self->signatures[node]) {
        asset->hash = (uint64_t)json_integer_value(shared);
        return true;
    }
    const cadre_node_index *nodes = cadre_stored_asset_nodes(self->entry, error);
    if (!nodes) {
        return false;
    }
    const char *file = self->entry->about.name;
    const char *node_name = self->model->nodes[node].name;
    bool has_own_name = cadre_node_index_find(nodes, node_name) == node;
    cadre_path name = has_own_name && *node_name && *node_name != '#'
                          ? cadre_path_format("%s#%s", file, node_name)
                          : cadre_path_format("%s##%u", file, node);
    if (!cadre_asset_store_add(self->store, name.text, NULL, true, error)) {
        return false;
    }
    asset->hash = cadre_name_of(name.text).hash;
    return json_object_set_new(self->models, key, json_integer((json_int_t)asset->hash)) == 0 ||
           cadre_fail(error, "out of memory");
}

static cadre_transform place_of(const cadre_model *model, const cadre_node *node) {
    if (node->parent == CADRE_NO_INDEX) {
        return node->local;
    }
    cadre_affine matrix = cadre_affine_mul(&model->rest_palette[node->bone], &node->from_bone);
    return cadre_transform_of(&matrix);
}

static bool add_entity(level *self, uint32_t index, json_t *properties, const char *place,
                       cadre_error *error) {
    const cadre_node *node = &self->model->nodes[index];
    const char *name = json_string_value(json_object_get(properties, "name"));
    cadre_definition *entity =
        cadre_definition_list_add(self->store->host, self->entities, name ? name : node->name);
    cadre_mention *mention = cadre_definition_mention(entity, properties, 0, place);
    if (!mention) {
        return cadre_fail(error, "%s: out of memory", place);
    }
    const char *level_name = self->entry->about.name;
    mention->level = strncmp(level_name, "@level/", 7) == 0 ? "" : level_name;
    mention->is_node = true;
    mention->node_transform = place_of(self->model, node);
    return find_model(self, index, &mention->node_model, error);
}

/// Otherwise the node would be scenery, with no word of why.
static void warn_of_letter_case(const level *self, json_t *properties, const char *place) {
    const char *key;
    json_t *value;
    json_object_foreach (properties, key, value) {
        if (strcasecmp(key, "type") == 0) {
            cadre_warn(self->store->host,
                       "%s.%s: letter case matters here: only \"type\" makes an entity", place,
                       key);
        }
    }
}

static bool read_node(level *self, uint32_t index, cadre_error *error) {
    const cadre_node *node = &self->model->nodes[index];
    const char *path = self->entry->about.path;
    cadre_path place = *node->name ? cadre_path_format("%s: %s", path, node->name)
                                   : cadre_path_format("%s: nodes[%u]", path, index);
    json_t *properties = cadre_json_parse(node->properties, place.text, 0, error);
    if (!properties) {
        return false;
    }
    self->taken[index] = json_object_get(properties, "type") != NULL;
    self->any_taken |= self->taken[index];
    bool read = true;
    if (self->entities && self->taken[index]) {
        read = add_entity(self, index, properties, place.text, error);
    } else if (self->entities) {
        warn_of_letter_case(self, properties, place.text);
    }
    json_decref(properties);
    return read;
}

static bool read_nodes(level *self, cadre_error *error) {
    if (!self->taken || !self->signatures || !self->models) {
        return cadre_fail(error, "%s: out of memory", self->entry->about.path);
    }
    sign_nodes(self);
    for (uint32_t i = 0; i < self->model->node_count; i++) {
        if (self->model->nodes[i].properties && !read_node(self, i, error)) {
            return false;
        }
    }
    return true;
}

bool cadre_level_split(cadre_asset_store *store, cadre_asset asset, cadre_definition_list *entities,
                       cadre_error *error) {
    cadre_stored_asset *entry = cadre_asset_store_find(store, asset);
    if (!entry) {
        return true;
    }
    level self = {
        .store = store,
        .entry = entry,
        .model = entry->whole,
        .entities = entities,
        .taken = calloc(entry->whole->node_count + 1, sizeof(bool)),
        .signatures = calloc(entry->whole->node_count + 1, sizeof(uint64_t)),
        .models = json_object(),
    };
    bool read = read_nodes(&self, error);
    if (read && self.any_taken && !entry->derived) {
        entry->derived = cadre_model_without_nodes(entry->whole, self.taken);
        read = entry->derived || cadre_fail(error, "%s: out of memory", entry->about.path);
    }
    free(self.taken);
    free(self.signatures);
    json_decref(self.models);
    return read;
}
