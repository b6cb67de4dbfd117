// Follows each definition's `type` down to an entity type, and applies the mentions on the way
// back.
#include "resolve.h"

#include "files/asset_names.h"
#include "text/fields.h"
#include "text/json_text.h"

#include <stdlib.h>

enum {
    MAX_PREFAB_DEPTH = 64
};

typedef struct placement {
    cadre_vec3 position;
    cadre_quat rotation;
    cadre_vec3 scale;
    cadre_asset model;
} placement;

static const cadre_field placement_fields[] = {
    CADRE_FIELD(placement, position, .doc = "In metres, with +Y up"),
    CADRE_FIELD(placement, rotation, .doc = "A quaternion: [x, y, z, w]"),
    CADRE_FIELD(placement, scale, .doc = "Along the entity's own axes"),
    CADRE_FIELD(placement, model, .doc = "A glTF file, or one node's mesh as FILE#NODE"),
};

static const cadre_field copies_fields[] = {
    CADRE_FIELD(cadre_copies, count, .min = 0, .max = CADRE_MAX_ENTITIES,
                .doc = "How many copies there are"),
    CADRE_FIELD(cadre_copies, scatter, .min = 0, .max = 1e9,
                .doc = "The size of the box around `position` that the copies are strewn in"),
};

const cadre_layout cadre_placement_layout = CADRE_LAYOUT("placement", placement, placement_fields);
const cadre_layout cadre_copies_layout = CADRE_LAYOUT("copies", cadre_copies, copies_fields);

/// A definition while its mentions are applied.
typedef struct draft {
    const cadre_definitions *definitions;
    cadre_definition *definition;
    bool is_entity;
    const cadre_layout *layout;
    placement placement;
    const cadre_mention *mention;
    /// The mention was written for another type, so it may have fields that this one lacks.
    bool is_superseded;
} draft;

static bool name_asset(void *user, const char *path, cadre_asset *asset, cadre_error *error) {
    (void)error;
    const draft *self = user;
    const cadre_mention *mention = self->mention;
    cadre_level_place place = {mention->file, mention->level ? mention->level : ""};
    const cadre_definitions *definitions = self->definitions;
    cadre_path name = cadre_asset_name_in_level(&definitions->files->folders, place, path);
    asset->hash = definitions->host->intern(definitions->host, name.text).hash;
    return true;
}

_Static_assert(sizeof(cadre_name) == sizeof(cadre_entity), "a name stands in for an id");

static bool name_entity(void *user, const char *name, cadre_entity *entity, cadre_error *error) {
    (void)error;
    const cadre_host *host = ((draft *)user)->definitions->host;
    cadre_name interned = host->intern(host, name);
    memcpy(entity, &interned, sizeof *entity);
    return true;
}

static bool refuse_key(const draft *self, const char *key, cadre_error *error) {
    static const char *const for_all[] = {"type", "position", "rotation", "scale", "model"};
    static const char *const for_entities[] = {"name", "count", "scatter"};
    cadre_spelling spelling = {.given = key};
    for (uint32_t i = 0; i < CADRE_COUNT(for_all); i++) {
        cadre_spelling_consider(&spelling, for_all[i]);
    }
    for (uint32_t i = 0; i < CADRE_COUNT(for_entities); i++) {
        if (strcmp(key, for_entities[i]) == 0) {
            return cadre_fail(error, "%s: only an entity takes this, not a prefab", key);
        }
        cadre_spelling_consider(&spelling, self->is_entity ? for_entities[i] : NULL);
    }
    return cadre_layout_refuse_key(self->layout, &spelling, error);
}

static bool apply_key(draft *self, const char *key, const json_t *value, cadre_error *error);

/// Blender's custom properties are flat, so `rigid.mass` stands for `rigid: {mass}`.
static bool apply_dotted_key(draft *self, const char *key, const json_t *value,
                             cadre_error *error) {
    cadre_path outer = cadre_path_format("%s", key);
    json_t *nested = json_incref((json_t *)value);
    for (char *dot; nested && (dot = strrchr(outer.text, '.'));) {
        *dot = '\0';
        nested = json_pack("{so}", dot + 1, nested);
    }
    bool applied =
        nested ? apply_key(self, outer.text, nested, error) : cadre_fail(error, "out of memory");
    json_decref(nested);
    return applied;
}

static bool apply_key(draft *self, const char *key, const json_t *value, cadre_error *error) {
    if (strcmp(key, "type") == 0 || (self->is_entity && strcmp(key, "name") == 0)) {
        const char *name = json_string_value(value);
        bool renames = key[0] == 'n' && (!name || strcmp(name, self->definition->name) != 0);
        return !renames || cadre_fail(error, "name: an entity cannot be renamed here");
    }
    cadre_field_reader reader = {.host = self->definitions->host,
                                 .integer_booleans = self->mention->is_node,
                                 .user = self,
                                 .asset = name_asset,
                                 .entity = name_entity};
    const cadre_field *field = cadre_layout_field(&cadre_placement_layout, key);
    if (field) {
        return cadre_field_read(&reader, field, value, &self->placement, error);
    }
    field = cadre_layout_field(self->layout, key);
    if (field) {
        return cadre_field_read(&reader, field, value, (void *)self->definition->prefab.state,
                                error);
    }
    field = self->is_entity ? cadre_layout_field(&cadre_copies_layout, key) : NULL;
    if (field) {
        return cadre_field_read(&reader, field, value, &self->definition->copies, error);
    }
    cadre_path outer = cadre_path_format("%.*s", (int)strcspn(key, "."), key);
    if (self->mention->is_node && cadre_layout_field(self->layout, outer.text)) {
        return apply_dotted_key(self, key, value, error);
    }
    return self->is_superseded || refuse_key(self, key, error);
}

/// A node without a mesh only marks a place, so it scales its prefab instead of replacing it.
static void apply_node(placement *result, const cadre_mention *mention) {
    const cadre_transform *node = &mention->node_transform;
    bool has_mesh = mention->node_model.hash != 0;
    *result = (placement){
        .position = node->position,
        .rotation = node->rotation,
        .scale = has_mesh ? node->scale : cadre_mul(node->scale, result->scale),
        .model = has_mesh ? mention->node_model : result->model,
    };
}

static bool apply_mentions(draft *self, const cadre_mention *typed, cadre_error *error) {
    self->is_superseded = typed != NULL;
    for (const cadre_mention *mention = self->definition->first; mention; mention = mention->next) {
        self->mention = mention;
        self->is_superseded &= mention != typed;
        if (mention->is_node) {
            apply_node(&self->placement, mention);
        }
        const char *key;
        json_t *value;
        json_object_foreach (mention->keys, key, value) {
            if (!apply_key(self, key, value, error)) {
                return cadre_fail(error, "%s.%s", mention->place, error->message);
            }
        }
    }
    return true;
}

// Types

typedef struct resolver {
    cadre_definitions *definitions;
    cadre_definition_visitor *resolved;
    void *user;
} resolver;

/// The prefabs that are waiting for their type to be resolved, innermost first.
typedef struct chain {
    const cadre_definition *definition;
    uint32_t depth;
    const struct chain *outer;
} chain;

static bool resolve(const resolver *self, const cadre_definition_list *list,
                    cadre_definition *definition, const chain *outer, cadre_error *error);

/// The last mention with a `type`, leaving out a prefab's that names the prefab itself.
static const cadre_mention *typed_mention(const cadre_definition *definition, bool is_entity) {
    const cadre_mention *typed = NULL;
    for (const cadre_mention *mention = definition->first; mention; mention = mention->next) {
        const json_t *type = json_object_get(mention->keys, "type");
        bool is_itself = !is_entity && json_is_string(type) &&
                         strcmp(json_string_value(type), definition->name) == 0;
        bool is_repeated = typed && json_equal(type, json_object_get(typed->keys, "type"));
        typed = type && !is_itself && !is_repeated ? mention : typed;
    }
    return typed;
}

static bool refuse_type(const cadre_definitions *definitions, const char *name,
                        cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    cadre_definitions_consider_prefabs(definitions, &spelling);
    const char *hint = cadre_spelling_hint(&spelling);
    return cadre_fail(error, "unknown type \"%s\"%s", name,
                      *hint ? hint : "; is its plugin listed under \"plugins\"?");
}

static bool refuse_untyped(const cadre_definition_list *list, const cadre_definition *definition,
                           cadre_error *error) {
    const cadre_mention *mention = definition->first;
    const char *key;
    json_t *value;
    json_object_foreach (mention->keys, key, value) {
        cadre_spelling spelling = {.given = key};
        cadre_spelling_consider(&spelling, "type");
        if (spelling.nearest[0] && strcmp(key, "type") != 0) {
            return cadre_fail(error, "%s.%s: unknown key%s", mention->place, key,
                              cadre_spelling_hint(&spelling));
        }
    }
    cadre_spelling spelling = {.given = definition->name};
    for (uint32_t i = 0; i < definition->index; i++) {
        cadre_spelling_consider(&spelling, list->items[i]->name);
    }
    if (json_object_get(mention->keys, "type")) {
        return cadre_fail(error, "%s.type: \"%s\" is based on itself, and no plugin has that type",
                          mention->place, definition->name);
    }
    return cadre_fail(error, "%s: it needs a \"type\", or the name of something to override%s",
                      mention->place, cadre_spelling_hint(&spelling));
}

static bool refuse_cycle(const cadre_definition *again, const chain *link, cadre_error *error) {
    cadre_fail(error, "%s", again->name);
    for (bool closed = false; link && !closed; link = link->outer) {
        cadre_fail(error, "%s is a %s", link->definition->name, error->message);
        closed = link->definition == again;
    }
    return cadre_fail(error, "prefabs are based on each other in a circle: %s", error->message);
}

static const cadre_definition *find_base(const resolver *self, const chain *link,
                                         const cadre_mention *typed, cadre_error *error) {
    const cadre_definitions *definitions = self->definitions;
    const json_t *type = json_object_get(typed->keys, "type");
    const char *name = json_string_value(type);
    cadre_definition *base = name ? cadre_definitions_find_prefab(definitions, name) : NULL;
    if (!name) {
        cadre_json_refuse(type, "the name of a type or prefab", error);
    } else if (!base) {
        refuse_type(definitions, name, error);
    } else if (!base->first) {
        return base; // An entity type, which no file mentions.
    } else if (base->is_visited && !base->is_resolved) {
        refuse_cycle(base, link, error);
    } else if (link->depth == MAX_PREFAB_DEPTH) {
        cadre_fail(error, "more prefabs in a row than the limit of %d", MAX_PREFAB_DEPTH);
    } else {
        return resolve(self, &definitions->prefabs, base, link, error) ? base : NULL;
    }
    cadre_fail(error, "%s.type: %s", typed->place, error->message);
    return NULL;
}

static bool start_draft(draft *self, const cadre_prefab *base, cadre_error *error) {
    self->layout = cadre_world_type(self->definitions->world, base->type)->state;
    const cadre_transform *transform = &base->transform;
    self->placement =
        (placement){transform->position, transform->rotation, transform->scale, base->model};
    void *state = malloc(self->layout->size + 1);
    if (!state) {
        return cadre_fail(error, "%s: out of memory", self->definition->first->place);
    }
    if (self->layout->size) {
        memcpy(state, base->state, self->layout->size);
    }
    cadre_name name = self->is_entity ? base->name : cadre_name_of(self->definition->name);
    self->definition->prefab = (cadre_prefab){.type = base->type, .state = state, .name = name};
    self->definition->copies.count = 1;
    return true;
}

static bool resolve(const resolver *self, const cadre_definition_list *list,
                    cadre_definition *definition, const chain *outer, cadre_error *error) {
    if (definition->is_resolved) {
        return true;
    }
    definition->is_visited = true;
    const cadre_definitions *definitions = self->definitions;
    bool is_entity = list != &definitions->prefabs;
    const cadre_mention *typed = typed_mention(definition, is_entity);
    // A prefab that is named after a type, and names no other, changes that type's own values.
    const cadre_definition *base =
        is_entity ? NULL : cadre_definition_list_find(definitions->types, definition->name);
    if (typed) {
        chain link = {definition, outer ? outer->depth + 1 : 0, outer};
        base = find_base(self, &link, typed, error);
    } else if (!base) {
        return refuse_untyped(list, definition, error);
    }
    draft work = {.definitions = definitions, .definition = definition, .is_entity = is_entity};
    if (!base || !start_draft(&work, &base->prefab, error) ||
        !apply_mentions(&work, typed, error)) {
        return false;
    }
    const placement *result = &work.placement;
    definition->prefab.transform =
        (cadre_transform){result->position, result->rotation, result->scale};
    definition->prefab.model = result->model;
    definition->is_resolved = true;
    return self->resolved(self->user, definition, error) ||
           cadre_definition_blame(definition, error);
}

static bool resolve_list(const resolver *self, const cadre_definition_list *list,
                         cadre_error *error) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (!resolve(self, list, list->items[i], NULL, error)) {
            return false;
        }
    }
    return true;
}

bool cadre_definitions_resolve(cadre_definitions *definitions, cadre_definition_visitor *resolved,
                               void *user, cadre_error *error) {
    resolver self = {definitions, resolved, user};
    bool sound = resolve_list(&self, &definitions->prefabs, error);
    for (uint32_t i = 0; sound && i < definitions->level_count; i++) {
        sound = resolve_list(&self, &definitions->levels[i], error);
    }
    return sound;
}
