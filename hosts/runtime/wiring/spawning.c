// Spawns definitions, and turns the names in their entity fields into ids.
#include "spawning.h"

#include "text/fields.h"

#include <stdlib.h>

/// The entities that are spawned together.
typedef struct spawn_group {
    cadre_spawner *spawner;
    const cadre_definition_list *entities;
    const uint32_t *copies; ///< For each definition, how many are spawned.
    uint32_t *first_ids;    ///< For each definition, where its ids begin.
    cadre_entity *ids;
} spawn_group;

// References

/// One that is being spawned has an id before the world can find it by name.
static cadre_entity find_entity(const spawn_group *group, const cadre_tick *tick,
                                const char *name) {
    cadre_entity living = cadre_find(tick, name);
    if (!group || !cadre_entity_is_null(living)) {
        return living;
    }
    const cadre_definition *definition = cadre_definition_list_find(group->entities, name);
    if (definition && group->copies[definition->index]) {
        return group->ids[group->first_ids[definition->index]];
    }
    return living;
}

static bool refuse_entity(const spawn_group *group, const char *name, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    for (uint32_t i = 0; i < group->entities->count; i++) {
        if (group->copies[i]) {
            cadre_spelling_consider(&spelling, group->entities->items[i]->name);
        }
    }
    return cadre_fail(error, "no entity is named \"%s\"%s", name, cadre_spelling_hint(&spelling));
}

/// Writes ids over the names, in a copy of a definition's state.
typedef struct linker {
    const cadre_spawner *spawner;
    const cadre_tick *tick; ///< Null to write null ids.
    bool required;          ///< If not, a name that no entity has gives the null id.
    const uint8_t *source;
    uint8_t *target;
    bool found_any;
} linker;

static bool link_element(void *user, const cadre_field *field, size_t offset, cadre_error *error) {
    linker *self = user;
    cadre_name name = {0};
    if (field->kind == CADRE_KIND_ENTITY) {
        memcpy(&name, self->source + offset, sizeof name);
    }
    if (!name.hash) {
        return true;
    }
    cadre_entity entity = {0};
    if (self->tick) {
        const cadre_host *host = self->spawner->definitions->host;
        const char *text = host->spell(host, name);
        if (!text) {
            return cadre_fail(error, "out of memory");
        }
        entity = find_entity(self->spawner->group, self->tick, text);
        if (self->required && cadre_entity_is_null(entity)) {
            return refuse_entity(self->spawner->group, text, error);
        }
    }
    memcpy(self->target + offset, &entity, sizeof entity);
    self->found_any = true;
    return true;
}

// Prefabs

/// Names are looked up at each spawn, since ids that were kept would not survive a load or rewind.
static void link_spawned(const cadre_prefab *prefab, const cadre_tick *tick, void *state) {
    const cadre_spawner *spawner = prefab->user;
    const cadre_definitions *definitions = spawner->definitions;
    const char *name = definitions->host->spell(definitions->host, prefab->name);
    const cadre_definition *definition = cadre_definitions_find_prefab(definitions, name);
    linker self = {spawner, tick, .source = definition->prefab.state, .target = state};
    cadre_error ignored; // Only a name that was not interned could fail.
    cadre_record_visit(cadre_definitions_layout(definitions, definition), self.source, link_element,
                       &self, &ignored);
}

static bool add_prefab(cadre_spawner *spawner, const cadre_definition *definition,
                       cadre_error *error) {
    const cadre_host *host = spawner->definitions->host;
    const cadre_layout *layout = cadre_definitions_layout(spawner->definitions, definition);
    cadre_prefab prefab = definition->prefab;
    linker self = {.source = prefab.state, .target = malloc(layout->size + 1)};
    if (!self.target) {
        return cadre_fail(error, "out of memory");
    }
    prefab.state = memcpy(self.target, self.source, layout->size);
    cadre_name name = host->intern(host, definition->name);
    cadre_record_visit(layout, self.source, link_element, &self, error);
    prefab.link = self.found_any ? link_spawned : NULL;
    prefab.user = spawner;
    bool added = host->spell(host, name)
                     ? cadre_world_add_prefab(spawner->world, name, &prefab, error)
                     : cadre_fail(error, "out of memory");
    free(self.target);
    return added;
}

bool cadre_spawner_add_prefabs(cadre_spawner *spawner, cadre_error *error) {
    const cadre_definition_list *types = spawner->definitions->types;
    for (uint32_t i = 0; i < types->count; i++) { // An earlier call may have replaced them.
        if (!add_prefab(spawner, types->items[i], error)) {
            return false;
        }
    }
    const cadre_definition_list *prefabs = &spawner->definitions->prefabs;
    for (uint32_t i = 0; i < prefabs->count; i++) {
        if (!add_prefab(spawner, prefabs->items[i], error)) {
            return cadre_fail(error, "%s: %s", prefabs->items[i]->first->place, error->message);
        }
    }
    return true;
}

// Entities

static bool spawn_copies(const spawn_group *group, const cadre_definition *definition,
                         cadre_random random) {
    const cadre_host *host = group->spawner->definitions->host;
    cadre_name name = host->intern(host, definition->name);
    cadre_prefab prefab = definition->prefab;
    cadre_vec3 half = cadre_scale(definition->copies.scatter, 0.5f);
    bool scattered = half.x > 0 || half.y > 0 || half.z > 0;
    cadre_entity *id = &group->ids[group->first_ids[definition->index]];
    // The copies that exist still take their random numbers, so the rest go where they belong.
    uint32_t existing = definition->copies.count - group->copies[definition->index];
    for (uint32_t i = 0; i < definition->copies.count; i++) {
        if (scattered) {
            cadre_vec3 offset;
            offset.x = cadre_random_between(&random, -half.x, half.x);
            offset.y = cadre_random_between(&random, -half.y, half.y);
            offset.z = cadre_random_between(&random, -half.z, half.z);
            prefab.transform.position = cadre_add(definition->prefab.transform.position, offset);
        }
        if (i < existing) {
            continue;
        }
        *id = cadre_world_spawn(group->spawner->world, &prefab, name);
        if (cadre_entity_is_null(*id++)) {
            return false;
        }
    }
    return true;
}

static bool spawn(const spawn_group *group, const cadre_definition *definition,
                  cadre_error *error) {
    cadre_world *world = group->spawner->world;
    cadre_random seed = {cadre_world_header_of(world)->seed};
    cadre_random scatter = cadre_random_branch(seed, cadre_name_of("scatter").hash);
    if (spawn_copies(group, definition, cadre_random_branch(scatter, definition->index))) {
        return true;
    }
    cadre_world_commit(world, NULL, error); // It says why.
    return cadre_fail(error, "%s: %s", definition->first->place, error->message);
}

static bool link_copies(const spawn_group *group, const cadre_definition *definition,
                        cadre_error *error) {
    const cadre_tick *editor = cadre_world_editor(group->spawner->world);
    const cadre_layout *layout = cadre_definitions_layout(group->spawner->definitions, definition);
    const cadre_entity *ids = &group->ids[group->first_ids[definition->index]];
    linker self = {group->spawner, editor, .required = true, .source = definition->prefab.state};
    for (uint32_t i = 0; i < group->copies[definition->index] && (i == 0 || self.found_any); i++) {
        cadre_batch one;
        if (!cadre_look_up(editor, ids[i], &one)) {
            continue;
        }
        self.target = one.states;
        if (!cadre_record_visit(layout, self.source, link_element, &self, error)) {
            return cadre_definition_blame(definition, error);
        }
    }
    return true;
}

static bool blame_rejected(const cadre_definition *definition, cadre_error *error) {
    cadre_definition_blame(definition, error);
    if (*definition->name) {
        cadre_fail(error, "%s (in the entity \"%s\")", error->message, definition->name);
    }
    return false;
}

static bool commit(const spawn_group *group, cadre_error *error) {
    cadre_entity culprit = {0};
    if (cadre_world_commit(group->spawner->world, &culprit, error)) {
        return true;
    }
    for (uint32_t i = 0; i < group->entities->count && !cadre_entity_is_null(culprit); i++) {
        for (uint32_t copy = 0; copy < group->copies[i]; copy++) {
            if (cadre_entity_equal(group->ids[group->first_ids[i] + copy], culprit)) {
                return blame_rejected(group->entities->items[i], error);
            }
        }
    }
    const char *file = cadre_game_files_name(group->spawner->definitions->files);
    return cadre_fail(error, "%s: %s", file, error->message);
}

/// A type's `spawn` may use the prefabs that it names, so they cannot wait for check_spawned.
static bool check_prefab_names(const spawn_group *group, const cadre_definition *definition,
                               cadre_error *error) {
    cadre_name_scope scope = {.definitions = group->spawner->definitions};
    return cadre_check_definition_names(group->spawner->checker, definition, scope, error);
}

static cadre_asset model_of(const cadre_tick *editor, cadre_entity entity) {
    cadre_batch one;
    return cadre_look_up(editor, entity, &one) ? *one.models : (cadre_asset){0};
}

/// This waits for the commit, since a type's `spawn` may choose a model or a parent.
static bool check_spawned(const spawn_group *group, const cadre_definition *definition,
                          cadre_error *error) {
    const cadre_tick *editor = cadre_world_editor(group->spawner->world);
    cadre_entity entity = group->ids[group->first_ids[definition->index]];
    if (!cadre_exists(editor, entity)) {
        return true;
    }
    cadre_attachment attachment = {0};
    cadre_name_scope scope = {.definitions = group->spawner->definitions, .is_entity = true};
    scope.model = model_of(editor, entity);
    scope.has_parent = cadre_attachment_of(editor, entity, &attachment);
    scope.parent_model = model_of(editor, attachment.parent);
    return cadre_check_definition_names(group->spawner->checker, definition, scope, error);
}

typedef bool spawn_step(const spawn_group *group, const cadre_definition *definition,
                        cadre_error *error);

static bool for_each_spawned(const spawn_group *group, spawn_step *step, cadre_error *error) {
    for (uint32_t i = 0; i < group->entities->count; i++) {
        if (group->copies[i] && !step(group, group->entities->items[i], error)) {
            return false;
        }
    }
    return true;
}

static bool make_room_for_ids(spawn_group *group, cadre_error *error) {
    group->first_ids = calloc(group->entities->count + 1, sizeof *group->first_ids);
    uint32_t total = 0;
    for (uint32_t i = 0; group->first_ids && i < group->entities->count; i++) {
        group->first_ids[i] = total;
        total += group->copies[i];
        if (total > CADRE_MAX_ENTITIES) {
            cadre_fail(error, "count: more entities in all than the limit of %u",
                       CADRE_MAX_ENTITIES);
            cadre_definition_blame(group->entities->items[i], error);
            return false;
        }
    }
    group->ids = calloc(total + 1, sizeof *group->ids);
    if (!group->first_ids || !group->ids) {
        const char *file = cadre_game_files_name(group->spawner->definitions->files);
        cadre_fail(error, "%s: out of memory for %u entities", file, total);
        return false;
    }
    return true;
}

bool cadre_spawner_add_entities(cadre_spawner *spawner, const cadre_definition_list *entities,
                                const uint32_t *copies, cadre_error *error) {
    spawn_group group = {.spawner = spawner, .entities = entities, .copies = copies};
    spawner->group = &group;
    bool added =
        make_room_for_ids(&group, error) && for_each_spawned(&group, check_prefab_names, error) &&
        for_each_spawned(&group, spawn, error) && for_each_spawned(&group, link_copies, error) &&
        commit(&group, error) && for_each_spawned(&group, check_spawned, error);
    spawner->group = NULL;
    free(group.first_ids);
    free(group.ids);
    return added;
}

static bool is_persistent(const cadre_world *world, uint32_t type) {
    for (const char *const *tag = cadre_world_type(world, type)->vtable->tags; tag && *tag; tag++) {
        if (strcmp(*tag, CADRE_PERSISTENT) == 0) {
            return true;
        }
    }
    return false;
}

/// A game file's persistent entities belong to the whole game, and are spawned only at its start.
static bool has_stayed(cadre_world *world, const cadre_definition *definition) {
    const cadre_tick *editor = cadre_world_editor(world);
    if (editor->level_tick == 0) {
        return false;
    }
    if (!definition->first->level && is_persistent(world, definition->prefab.type)) {
        return true;
    }
    return !cadre_entity_is_null(cadre_find(editor, definition->name));
}

bool cadre_spawner_enter_level(cadre_spawner *spawner, const cadre_definition_list *entities,
                               cadre_error *error) {
    uint32_t *copies = calloc(entities->count + 1, sizeof *copies);
    if (!copies) {
        return cadre_fail(error, "%s: out of memory",
                          cadre_game_files_name(spawner->definitions->files));
    }
    for (uint32_t i = 0; i < entities->count; i++) {
        if (!has_stayed(spawner->world, entities->items[i])) {
            copies[i] = entities->items[i]->copies.count;
        }
    }
    bool entered = cadre_spawner_add_entities(spawner, entities, copies, error);
    free(copies);
    return entered;
}
