// Settles which --set values hold after a load, and writes the new ones into the loaded entities.
#include "stored_sets.h"
#include "definition_edits.h"
#include "fingerprint.h"
#include "game_reference.h"
#include "image_parts.h"
#include "wiring/game_parts.h"

#include "text/fields.h"
#include "text/json_values.h"

#include <stdlib.h>

static const char *target_of(const json_t *set) {
    return json_string_value(json_array_get(set, 0));
}

json_t *cadre_set_text(const json_t *set) {
    char *value = json_dumps(json_array_get(set, 1), JSON_COMPACT | JSON_ENCODE_ANY);
    json_t *text = value ? json_sprintf("%s=%s", target_of(set), value) : NULL;
    free(value);
    return text;
}

static bool use(cadre_game *game, json_t *sets, cadre_error *error) {
    if (!sets) {
        return cadre_fail(error, "out of memory");
    }
    return json_equal(sets, cadre_game_sets(game)) || cadre_game_use_sets(game, sets, error);
}

// Bringing

/// Only their hash is known, which tells whether the user's own begin with them.
static json_t *recognise_sets(const cadre_image *image, const cadre_game *game,
                              cadre_report *report) {
    json_t *sets = json_deep_copy(cadre_game_given_sets(game));
    while (sets && !cadre_fingerprint_has_sets(image->fingerprint, sets)) {
        if (json_array_size(sets) == 0) {
            cadre_report_add(report, "it was made with --set values that it does not hold, so it "
                                     "goes on by other rules unless you give them again");
            break;
        }
        json_array_remove(sets, json_array_size(sets) - 1);
    }
    return sets;
}

/// Adds those from `first` to `end` that the game takes. Halving finds a few bad ones among many.
static bool add_what_fits(cadre_game *game, const json_t *sets, size_t first, size_t end,
                          cadre_report *report) {
    json_t *tried = json_deep_copy(cadre_game_sets(game));
    for (size_t i = first; i < end; i++) {
        tried = cadre_json_append(tried, json_incref(json_array_get(sets, i)));
    }
    if (!tried) {
        return false;
    }
    cadre_error cause;
    bool fits = use(game, tried, &cause);
    json_decref(tried);
    if (fits) {
        return true;
    }
    if (end - first == 1) {
        cadre_report_add(report, "one of its --set values is left out: %s", cause.message);
        return true;
    }
    size_t middle = first + (end - first) / 2;
    return add_what_fits(game, sets, first, middle, report) &&
           add_what_fits(game, sets, middle, end, report);
}

static bool use_what_fits(cadre_game *game, json_t *sets, cadre_report *report,
                          cadre_error *error) {
    if (use(game, sets, error)) {
        return true;
    }
    json_t *none = json_array();
    bool cleared = sets && use(game, none, error);
    json_decref(none);
    if (!cleared) {
        return false;
    }
    return add_what_fits(game, sets, 0, json_array_size(sets), report) ||
           cadre_fail(error, "out of memory");
}

bool cadre_sets_bring(const cadre_image *image, cadre_reader otherwise, cadre_game *game,
                      cadre_report *report, cadre_error *error) {
    cadre_reader reference = image->game_reference.size ? image->game_reference : otherwise;
    json_t *sets =
        reference.size
            ? cadre_reference_read_sets(reference, cadre_game_given_sets(game), report, error)
            : recognise_sets(image, game, report);
    if (reference.size && !sets) {
        return false;
    }
    bool brought = use_what_fits(game, sets, report, error);
    json_decref(sets);
    return brought;
}

// Writing into a named entity

static bool find_entity(void *world, const char *name, cadre_entity *entity, cadre_error *error) {
    *entity = cadre_find(cadre_world_editor(world), name);
    return !cadre_entity_is_null(*entity) ||
           cadre_fail(error, "no living entity is named \"%s\"", name);
}

/// Copies the fields that `keys` mentions from a definition's record, which has them worked out.
static bool copy_fields(cadre_game *game, const cadre_layout *layout, json_t *keys,
                        const uint8_t *source, uint8_t *target, cadre_error *error) {
    cadre_field_reader reader = {
        .host = cadre_game_host(game), .user = cadre_game_world(game), .entity = find_entity};
    const char *name;
    json_t *value;
    json_object_foreach (keys, name, value) {
        const cadre_field *field = cadre_layout_field(layout, name);
        if (!field) {
            continue;
        }
        size_t at = field->offset;
        bool copied = true;
        if (field->layout && !field->capacity && json_is_object(value)) {
            copied = copy_fields(game, field->layout, value, source + at, target + at, error);
        } else if (cadre_field_holds_entities(field)) {
            copied = cadre_field_read(&reader, field, value, target, error);
        } else {
            size_t end = cadre_field_offset(field, field->capacity ? field->capacity : 1);
            memcpy(target + at, source + at, end - at);
        }
        if (!copied) {
            return false;
        }
    }
    return true;
}

static bool write_entities(cadre_game *game, const cadre_definition *definition, json_t *keys,
                           cadre_error *error) {
    const cadre_prefab *prefab = &definition->prefab;
    const void *sources[CADRE_COLUMN_COUNT] = {
        [CADRE_COLUMN_POSITION] = &prefab->transform.position,
        [CADRE_COLUMN_ROTATION] = &prefab->transform.rotation,
        [CADRE_COLUMN_SCALE] = &prefab->transform.scale,
        [CADRE_COLUMN_MODEL] = &prefab->model,
        [CADRE_COLUMN_STATE] = prefab->state,
    };
    const cadre_table *table = cadre_world_table(cadre_game_world(game), prefab->type);
    const cadre_identity *identities = table->columns[CADRE_COLUMN_IDENTITY].rows;
    cadre_name name = cadre_name_of(definition->name);
    bool found = false;
    for (uint32_t row = 0; row < table->count; row++) {
        if (identities[row].name.hash != name.hash) {
            continue;
        }
        found = true;
        for (uint32_t k = 0; k < CADRE_COLUMN_COUNT; k++) {
            if (sources[k] && !copy_fields(game, table->columns[k].layout, keys, sources[k],
                                           (uint8_t *)cadre_table_cell(table, k, row), error)) {
                return false;
            }
        }
    }
    if (!found && definition->copies.count > 0) {
        return cadre_fail(error, "no living entity is named \"%s\"", definition->name);
    }
    return !json_object_get(keys, "scatter") ||
           cadre_fail(error, "its entities have been put in place already");
}

/// As when the game was opened, the longest name that begins the target is meant.
static void write_if_named(cadre_game *game, const char *target, json_t *value,
                           cadre_report *report) {
    cadre_path name = cadre_path_format("%s", target);
    json_t *keys = json_incref(value);
    const cadre_definition *entity = NULL;
    for (char *dot; !entity && (dot = strrchr(name.text, '.'));) {
        *dot = '\0';
        keys = json_pack("{so}", dot + 1, keys);
        entity = cadre_definition_list_find(cadre_game_entities(game), name.text);
        if (!entity && cadre_definition_list_find(cadre_game_prefabs(game), name.text)) {
            break;
        }
    }
    cadre_error cause = {"out of memory"};
    if (entity && (!keys || !write_entities(game, entity, keys, &cause))) {
        cadre_report_add(report, "--set %s does nothing: %s", target, cause.message);
    }
    json_decref(keys);
}

// Applying the user's own

/// An object with each target's last value.
static json_t *last_values(const json_t *sets) {
    json_t *values = json_object();
    size_t index;
    const json_t *set;
    json_array_foreach (sets, index, set) {
        values = cadre_json_set(values, target_of(set), json_incref(json_array_get(set, 1)));
    }
    return values;
}

/// A value that the state was made with is not applied again: the game has moved on from it.
static json_t *find_new_values(const cadre_game *game) {
    json_t *brought = last_values(cadre_game_sets(game));
    json_t *given = brought ? last_values(cadre_game_given_sets(game)) : NULL;
    const char *target;
    json_t *value;
    json_object_foreach (brought, target, value) {
        if (json_equal(value, json_object_get(given, target))) {
            json_object_del(given, target);
        }
    }
    json_decref(brought);
    return given;
}

static bool add_given(cadre_game *game, cadre_error *error) {
    json_t *sets = json_deep_copy(cadre_game_sets(game));
    size_t index;
    json_t *set;
    json_array_foreach (cadre_game_given_sets(game), index, set) {
        sets = cadre_json_append(sets, json_incref(set));
    }
    bool added = use(game, sets, error);
    json_decref(sets);
    return added;
}

static bool apply_values(cadre_game *game, json_t *values, cadre_report *report,
                         cadre_error *error) {
    past_definitions past;
    bool followed = past_definitions_take(&past, game, error) && add_given(game, error) &&
                    past_definitions_apply_edits(&past, NULL, game, report, error);
    past_definitions_free(&past);
    if (!followed) {
        return false;
    }
    const char *target;
    json_t *value;
    json_object_foreach (values, target, value) {
        write_if_named(game, target, value, report);
    }
    return cadre_world_adopt(cadre_game_world(game), error);
}

bool cadre_sets_apply_given(cadre_game *game, cadre_report *report, cadre_error *error) {
    json_t *values = find_new_values(game);
    if (!values) {
        return cadre_fail(error, "out of memory");
    }
    bool applied = json_object_size(values) == 0 || apply_values(game, values, report, error);
    json_decref(values);
    return applied;
}
