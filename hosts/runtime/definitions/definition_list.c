// Keeps the definitions of a list, and finds them by name.
#include "definition_list.h"

#include <stdlib.h>

void cadre_definition_list_free(const cadre_host *host, cadre_definition_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        cadre_definition *definition = list->items[i];
        while (definition->first) {
            cadre_mention *mention = definition->first;
            definition->first = mention->next;
            json_decref(mention->keys);
            free(mention);
        }
        free((void *)definition->prefab.state);
        free(definition);
    }
    cadre_free(host, list->items);
    json_decref(list->indices);
    *list = (cadre_definition_list){0};
}

cadre_definition *cadre_definition_list_find(const cadre_definition_list *list, const char *name) {
    const json_t *index = json_object_get(list->indices, name);
    return index ? list->items[json_integer_value(index)] : NULL;
}

static bool index_name(cadre_definition_list *list, const char *name) {
    if (!*name || cadre_definition_list_find(list, name)) {
        return true;
    }
    if (!list->indices) {
        list->indices = json_object();
    }
    return json_object_set_new_nocheck(list->indices, name, json_integer(list->count)) == 0;
}

cadre_definition *cadre_definition_list_add(const cadre_host *host, cadre_definition_list *list,
                                            const char *name) {
    size_t name_size = strlen(name) + 1;
    cadre_definition *definition = calloc(1, sizeof *definition + name_size);
    if (!definition || !CADRE_RESERVE(host, *list, list->count + 1) || !index_name(list, name)) {
        free(definition);
        return NULL;
    }
    definition->index = list->count;
    memcpy(definition->name, name, name_size);
    return list->items[list->count++] = definition;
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

/// The last mention that has a key; null if none has.
static const cadre_mention *source_of(const cadre_definition *definition, const char *key) {
    const cadre_mention *source = NULL;
    for (const cadre_mention *mention = definition->first; mention; mention = mention->next) {
        source = json_object_get(mention->keys, key) ? mention : source;
    }
    return source;
}

bool cadre_definition_blame(const cadre_definition *definition, cadre_error *error) {
    cadre_error key = *error;
    key.message[strcspn(key.message, ".[:")] = '\0';
    const cadre_mention *source = source_of(definition, key.message);
    return cadre_fail(error, "%s.%s", (source ? source : definition->first)->place, error->message);
}
