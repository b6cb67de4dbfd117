// The JSON Schema of a game's files, from its plugins' field tables, for editors.
#include "assets/piece_list.h"
#include "definitions/resolve.h"
#include "files/level_file.h"
#include "game_parts.h"
#include "text/fields.h"
#include "text/json_values.h"

static const char *schema_type(json_type type) {
    return type == JSON_STRING ? "string" : type == JSON_ARRAY ? "array" : "object";
}

/// Adds a layout's fields to a record's schema, but for those that it already has.
static json_t *with_fields(json_t *schema, const cadre_host *host, const cadre_layout *layout) {
    json_t *other = cadre_record_schema(host, layout, NULL);
    if (json_object_update_missing_new(json_object_get(schema, "properties"),
                                       json_incref(json_object_get(other, "properties"))) != 0) {
        json_decref(schema);
        schema = NULL;
    }
    json_decref(other);
    return schema;
}

static json_t *with_property(json_t *schema, const char *name, json_t *property) {
    if (json_object_set_new(json_object_get(schema, "properties"), name, property) != 0) {
        json_decref(schema);
        return NULL;
    }
    return schema;
}

/// The type's own name, and those of the prefabs that come down to it.
static json_t *names_of_type(const cadre_game *game, uint32_t type) {
    const char *name = cadre_world_type(cadre_game_world(game), type)->state->name;
    const cadre_definition_list *prefabs = cadre_game_prefabs(game);
    json_t *names = json_array();
    if (!cadre_definition_list_find(prefabs, name)) {
        names = cadre_json_append(names, cadre_json_text(name));
    }
    for (uint32_t i = 0; i < prefabs->count; i++) {
        if (prefabs->items[i]->prefab.type == type) {
            names = cadre_json_append(names, cadre_json_text(prefabs->items[i]->name));
        }
    }
    return names;
}

static json_t *type_schema(const cadre_game *game, uint32_t index) {
    const cadre_type_info *type = cadre_world_type(cadre_game_world(game), index);
    json_t *schema = cadre_record_schema(cadre_game_host(game), type->state,
                                         cadre_game_initial_state(game, index));
    schema = with_fields(schema, cadre_game_host(game), &cadre_placement_layout);
    schema = with_fields(schema, cadre_game_host(game), &cadre_copies_layout);
    schema = with_property(schema, "type", json_true());
    schema = with_property(schema, "name", json_true());
    const char *doc = type->vtable->doc;
    return doc ? cadre_json_set(schema, "description", cadre_json_text(doc)) : schema;
}

/// A type that it does not know is left unchecked, since it may be a prefab that is being written.
static json_t *entity_schema(const cadre_game *game) {
    json_t *known = json_array();
    json_t *cases = json_pack("[b]", true);
    for (uint32_t i = 0; cadre_world_type(cadre_game_world(game), i); i++) {
        json_t *names = names_of_type(game, i);
        if (json_array_extend(known, names) != 0) {
            json_decref(known);
            known = NULL;
        }
        if (json_array_size(names)) {
            json_t *test = json_pack("{s[s] s{s{sO}}}", "required", "type", "properties", "type",
                                     "enum", names);
            json_t *rule = json_pack("{so so}", "if", test, "then", type_schema(game, i));
            cases = cadre_json_append(cases, rule);
        }
        json_decref(names);
    }
    json_t *type = json_pack("{ss ss so}", "type", "string", "description",
                             "An entity type or a prefab", "examples", known);
    json_t *name = json_pack("{ss ss}", "type", "string", "description",
                             "What other entities, mods and --set call it");
    return json_pack("{ss s{so so} so}", "type", "object", "properties", "type", type, "name", name,
                     "allOf", cases);
}

static json_t *settings_properties(const cadre_game *game) {
    json_t *properties = json_object();
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(cadre_game_registry(game), i)); i++) {
        if (module->settings) {
            properties = cadre_json_set(
                properties, module->library.plugin.name,
                cadre_record_schema(cadre_game_host(game), module->settings, module->context));
        }
    }
    return properties;
}

static json_t *bindings_properties(const cadre_game *game) {
    json_t *properties = json_object();
    const cadre_action *action;
    for (uint32_t slot = 0; (action = cadre_world_action(cadre_game_world(game), slot)); slot++) {
        json_t *controls = cadre_json_text(cadre_game_binding(game, action->name));
        properties = cadre_json_set(properties, action->name,
                                    json_pack("{ss so}", "type", "string", "default", controls));
    }
    return properties;
}

static json_t *item_schema(const cadre_game *game, const cadre_game_key *key) {
    if (strcmp(key->name, "entities") == 0 || strcmp(key->name, "prefabs") == 0) {
        return json_pack("{ss}", "$ref", "#/definitions/entity");
    }
    if (strcmp(key->name, "pieces") == 0) {
        json_t *piece = cadre_record_schema(cadre_game_host(game), &cadre_level_piece_layout, NULL);
        return cadre_json_set(piece, "required", json_pack("[s]", "model"));
    }
    return json_pack("{ss}", "type", schema_type(key->item_type));
}

static json_t *key_schema(const cadre_game *game, const cadre_game_key *key) {
    json_t *schema = json_pack("{ss ss}", "type", schema_type(key->type), "description", key->doc);
    if (key->type != JSON_STRING) {
        schema = cadre_json_set(schema, key->type == JSON_ARRAY ? "items" : "additionalProperties",
                                item_schema(game, key));
    }
    if (strcmp(key->name, "settings") == 0) {
        schema = cadre_json_set(schema, "properties", settings_properties(game));
    } else if (strcmp(key->name, "bindings") == 0) {
        schema = cadre_json_set(schema, "properties", bindings_properties(game));
    }
    return schema;
}

static json_t *file_schema(const cadre_game *game, const char *title, const cadre_game_key *keys) {
    json_t *schema =
        json_pack("{ss ss ss s{} sb s{so}}", "$schema", "http://json-schema.org/draft-07/schema#",
                  "title", title, "type", "object", "properties", "additionalProperties", false,
                  "definitions", "entity", entity_schema(game));
    for (const cadre_game_key *key = keys; key->name; key++) {
        schema = with_property(schema, key->name, key_schema(game, key));
    }
    return schema;
}

json_t *cadre_game_schema(const cadre_game *game) {
    return with_fields(file_schema(game, "A Cadre game", cadre_game_keys), cadre_game_host(game),
                       &cadre_game_numbers_layout);
}

json_t *cadre_game_level_schema(const cadre_game *game) {
    return file_schema(game, "A Cadre level", cadre_level_keys);
}
