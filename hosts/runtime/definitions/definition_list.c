// Keeps the definitions of a roster, and finds them by name.
#include "definition_list.h"

#include <stdlib.h>

void cadre_definition_list_free(cadre_definition_list *roster) {
    for (uint32_t i = 0; i < roster->count; i++) {
        cadre_definition *definition = roster->items[i];
        while (definition->first) {
            cadre_mention *mention = definition->first;
            definition->first = mention->next;
            json_decref(mention->keys);
            free(mention);
        }
        free((void *)definition->prefab.state);
        free(definition);
    }
    free(roster->items);
    json_decref(roster->indices);
    *roster = (cadre_definition_list){0};
}

cadre_definition *cadre_definition_list_find(const cadre_definition_list *roster,
                                             const char *name) {
    const json_t *index = json_object_get(roster->indices, name);
    return index ? roster->items[json_integer_value(index)] : NULL;
}

static bool make_room(cadre_definition_list *roster) {
    if (roster->count == roster->capacity) {
        uint32_t capacity = 2 * roster->capacity + 16;
        cadre_definition **items = realloc(roster->items, capacity * sizeof *items);
        if (!items) {
            return false;
        }
        roster->items = items;
        roster->capacity = capacity;
    }
    roster->indices = roster->indices ? roster->indices : json_object();
    return roster->indices != NULL;
}

cadre_definition *cadre_definition_list_add(cadre_definition_list *roster, const char *name) {
    size_t name_size = strlen(name) + 1;
    cadre_definition *definition =
        make_room(roster) ? calloc(1, sizeof *definition + name_size) : NULL;
    bool is_first = *name && !cadre_definition_list_find(roster, name);
    if (!definition || (is_first && json_object_set_new_nocheck(
                                        roster->indices, name, json_integer(roster->count)) != 0)) {
        free(definition);
        return NULL;
    }
    memcpy(definition->name, name, name_size);
    return roster->items[roster->count++] = definition;
}

cadre_mention *cadre_definition_mention(cadre_definition *definition, json_t *keys, uint32_t file,
                                        const char *place) {
    size_t place_size = strlen(place) + 1;
    cadre_mention *mention = definition ? calloc(1, sizeof *mention + place_size) : NULL;
    if (mention) {
        mention->keys = json_incref(keys);
        mention->file = file;
        memcpy(mention->place, place, place_size);
        *(definition->last ? &definition->last->next : &definition->first) = mention;
        definition->last = mention;
    }
    return mention;
}

const cadre_mention *cadre_definition_source(const cadre_definition *definition, const char *key) {
    const cadre_mention *source = NULL;
    for (const cadre_mention *mention = definition->first; mention; mention = mention->next) {
        source = json_object_get(mention->keys, key) ? mention : source;
    }
    return source;
}

bool cadre_definition_blame(const cadre_definition *definition, cadre_error *error) {
    cadre_error key = *error;
    key.message[strcspn(key.message, ".[:")] = '\0';
    const cadre_mention *source = cadre_definition_source(definition, key.message);
    return cadre_fail(error, "%s.%s", (source ? source : definition->first)->place, error->message);
}
