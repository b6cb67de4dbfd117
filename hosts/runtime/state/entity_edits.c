// A named entity is known by its name and type. An unnamed one is known by all that is written of
// it, so an edit removes it and adds another. Its living twin is the one of the same prefab that
// stands where it was put.
#include "entity_edits.h"
#include "wiring/game_parts.h"

#include "text/json_values.h"
#include <game/world.h>

#include <inttypes.h>
#include <xxhash.h>

// A census is an object with an entry for each identity: [copies, whereabouts, prefab]. The other
// objects here are tallies, whose values are counts.

typedef struct key {
    char text[64];
} key;

static key key_of(char kind, uint64_t first, uint64_t second) {
    key made;
    snprintf(made.text, sizeof made.text, "%c%" PRIx64 " %" PRIx64, kind, first, second);
    return made;
}

static json_int_t count_in(const json_t *tally, const char *name) {
    return json_integer_value(json_object_get(tally, name));
}

static bool add_to(json_t *tally, const char *name, json_int_t more) {
    return json_object_set_new(tally, name, json_integer(count_in(tally, name) + more)) == 0;
}

/// Returns how many of the wanted it had.
static uint32_t take_from(json_t *tally, const char *name, uint32_t wanted) {
    json_int_t count = count_in(tally, name);
    uint32_t taken = count < wanted ? (uint32_t)count : wanted;
    json_integer_set(json_object_get(tally, name), count - taken);
    return taken;
}

/// How a living entity is found.
static key whereabouts(cadre_name name, const char *type, cadre_name prefab, cadre_vec3 position) {
    if (name.hash) {
        return key_of('n', name.hash, cadre_name_of(type).hash);
    }
    return key_of('p', prefab.hash, XXH3_64bits(&position, sizeof position));
}

static key whereabouts_of(const cadre_game *game, const cadre_definition *definition) {
    const cadre_prefab *prefab = &definition->prefab;
    cadre_name name = *definition->name ? cadre_name_of(definition->name) : (cadre_name){0};
    return whereabouts(name, cadre_world_table(cadre_game_world(game), prefab->type)->name,
                       prefab->name, prefab->transform.position);
}

static int hash_text(const char *text, size_t size, void *hash) {
    *(uint64_t *)hash = XXH3_64bits_withSeed(text, size, *(uint64_t *)hash);
    return 0;
}

/// The count is left out, so that raising it only adds copies.
static key identity_of(const cadre_game *game, const cadre_definition *definition) {
    if (*definition->name) {
        return whereabouts_of(game, definition);
    }
    uint64_t sum = 0;
    for (const cadre_mention *mention = definition->first; mention; mention = mention->next) {
        sum += XXH3_64bits(&mention->node_transform, sizeof mention->node_transform);
        const char *name;
        json_t *value;
        json_object_foreach (mention->keys, name, value) {
            uint64_t hash = cadre_name_of(name).hash;
            json_dump_callback(value, hash_text, &hash, JSON_SORT_KEYS | JSON_ENCODE_ANY);
            sum += strcmp(name, "count") == 0 ? 0 : hash;
        }
    }
    return key_of('u', definition->prefab.name.hash, sum);
}

/// Empty for a named entity.
static key prefab_of(const cadre_definition *definition) {
    return *definition->name ? (key){""} : key_of('f', definition->prefab.name.hash, 0);
}

json_t *entity_edits_take_census(const cadre_game *game) {
    const cadre_definition_list *entities = cadre_game_entities(game);
    json_t *census = json_object();
    for (uint32_t i = 0; census && i < entities->count; i++) {
        const cadre_definition *definition = entities->items[i];
        key identity = identity_of(game, definition);
        json_int_t twins =
            json_integer_value(json_array_get(json_object_get(census, identity.text), 0));
        census = cadre_json_set(census, identity.text,
                                json_pack("[Iss]", twins + definition->copies.count,
                                          whereabouts_of(game, definition).text,
                                          prefab_of(definition).text));
    }
    return census;
}

typedef struct editor {
    cadre_game *game;
    json_t *census;
    uint32_t *added; ///< Copies, for each of today's definitions.
    json_t *removed; ///< By identity.
    json_t *doomed;  ///< The same by whereabouts, until they are found.
    json_t *spared;  ///< Unnamed ones that live on, by prefab.
    json_t *lost;    ///< Unnamed ones that were not found, by prefab.
} editor;

static bool compare(editor *self) {
    bool sound = true;
    const char *identity;
    json_t *entry;
    json_object_foreach (self->census, identity, entry) {
        sound &= add_to(self->removed, identity, json_integer_value(json_array_get(entry, 0)));
    }
    const cadre_definition_list *entities = cadre_game_entities(self->game);
    for (uint32_t i = 0; i < entities->count; i++) {
        uint32_t copies = entities->items[i]->copies.count;
        key own = identity_of(self->game, entities->items[i]);
        self->added[i] = copies - take_from(self->removed, own.text, copies);
    }
    json_object_foreach (self->census, identity, entry) {
        json_int_t count = count_in(self->removed, identity);
        if (count > 0) {
            sound &= add_to(self->doomed, json_string_value(json_array_get(entry, 1)), count);
        }
    }
    return sound;
}

/// The last copies go first.
static bool destroy_doomed(const editor *self) {
    bool sound = true;
    cadre_world *world = cadre_game_world(self->game);
    for (uint32_t type = 0; cadre_world_type(world, type); type++) {
        const cadre_table *table = cadre_world_table(world, type);
        const cadre_entity *ids = table->columns[CADRE_COLUMN_ID].rows;
        const cadre_identity *identities = table->columns[CADRE_COLUMN_IDENTITY].rows;
        const cadre_vec3 *positions = table->columns[CADRE_COLUMN_POSITION].rows;
        for (uint32_t row = table->count; row-- > 0;) {
            key found = whereabouts(identities[row].name, table->name, identities[row].spawned_as,
                                    positions[row]);
            if (take_from(self->doomed, found.text, 1)) {
                cadre_destroy(cadre_world_editor(world), ids[row]);
            } else if (!identities[row].name.hash) {
                sound &=
                    add_to(self->spared, key_of('f', identities[row].spawned_as.hash, 0).text, 1);
            }
        }
    }
    return sound;
}

/// An unnamed entity that cannot be found may be any of its prefab, so its replacement is held
/// back.
static bool hold_back_replacements(editor *self, cadre_report *report) {
    bool sound = true;
    uint64_t total = 0;
    const char *identity;
    json_t *entry;
    json_object_foreach (self->census, identity, entry) {
        const char *prefab = json_string_value(json_array_get(entry, 2));
        uint32_t missed = take_from(self->doomed, json_string_value(json_array_get(entry, 1)),
                                    (uint32_t)count_in(self->removed, identity));
        missed = take_from(self->spared, prefab, missed);
        if (missed > 0) {
            sound &= add_to(self->lost, prefab, missed);
            total += missed;
        }
    }
    const cadre_definition_list *entities = cadre_game_entities(self->game);
    for (uint32_t i = 0; i < entities->count; i++) {
        self->added[i] -= take_from(self->lost, prefab_of(entities->items[i]).text, self->added[i]);
    }
    if (total > 0) {
        cadre_report_add(report,
                         "%s: an edit waits for the next start, since %" PRIu64
                         " of its entities are not where they were put, and have no name to be "
                         "found by",
                         cadre_game_file(self->game), total);
    }
    return sound;
}

static bool apply(editor *self, cadre_report *report, cadre_error *error) {
    if (!self->added || !self->removed || !self->doomed || !self->spared || !self->lost ||
        !compare(self)) {
        return cadre_fail(error, "out of memory");
    }
    if (json_object_size(self->doomed) > 0) {
        bool counted = destroy_doomed(self);
        if (!cadre_world_commit(cadre_game_world(self->game), NULL, error)) {
            return false;
        }
        if (!counted || !hold_back_replacements(self, report)) {
            return cadre_fail(error, "out of memory");
        }
    }
    for (uint32_t i = 0; i < cadre_game_entities(self->game)->count; i++) {
        if (self->added[i] > 0) {
            return cadre_game_spawn_entities(self->game, self->added, error);
        }
    }
    return true;
}

bool entity_edits_apply(json_t *census, cadre_game *game, cadre_report *report,
                        cadre_error *error) {
    const cadre_host *host = cadre_game_host(game);
    editor self = {
        .game = game,
        .census = census,
        .added = cadre_allocate(host, cadre_game_entities(game)->count + 1, sizeof *self.added),
        .removed = json_object(),
        .doomed = json_object(),
        .spared = json_object(),
        .lost = json_object(),
    };
    bool applied = apply(&self, report, error);
    cadre_free(host, self.added);
    json_decref(self.removed);
    json_decref(self.doomed);
    json_decref(self.spared);
    json_decref(self.lost);
    return applied;
}
