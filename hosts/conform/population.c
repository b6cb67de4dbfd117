// Puts entities in a fixture's world, and takes them out.
#include "population.h"

#include "declarations.h"

#include "text/fields.h"

#include <stdlib.h>

enum {
    DUMMIES = 4,
    ARENA_HALF_WIDTH = 12,
};

static bool is_under_test(const fixture *self, const cadre_type_info *type) {
    cadre_representation_vtable shown;
    for (uint32_t i = 0; declared_representation(&self->module->library.plugin, i, &shown); i++) {
        if (shown.type && strcmp(shown.type, type->state->name) == 0) {
            return true;
        }
    }
    return type->module == self->module || dummy_is_carrier(type->state->name);
}

bool population_next_type(const fixture *self, uint32_t *type) {
    const cadre_type_info *info;
    while ((info = cadre_world_type(self->world, *type)) && !is_under_test(self, info)) {
        ++*type;
    }
    return info != NULL;
}

uint32_t population_type_named(const fixture *self, const char *name) {
    const cadre_type_info *info;
    for (uint32_t i = 0; (info = cadre_world_type(self->world, i)); i++) {
        if (strcmp(info->state->name, name) == 0) {
            return i;
        }
    }
    return UINT32_MAX;
}

new_entity population_prepare(const fixture *self, uint32_t type, cadre_random *random) {
    const cadre_layout *layout = cadre_world_type(self->world, type)->state;
    const cadre_prefab *prefab = cadre_world_prefab(self->world, cadre_name_of(layout->name));
    new_entity made = {{type, .transform = cadre_transform_identity()},
                       layout,
                       .state = conform_allocate(1, layout->size)};
    if (prefab && prefab->type == type) {
        made.prefab = *prefab;
        memcpy(made.state, prefab->state, layout->size);
    } else {
        cadre_error error;
        conform_require(cadre_layout_initialise(self->host, layout, made.state, &error), &error);
    }
    made.prefab.state = made.state;
    made.prefab.transform.position = random_point(random, -ARENA_HALF_WIDTH, ARENA_HALF_WIDTH);
    made.prefab.transform.position.y = 0;
    made.prefab.transform.rotation =
        cadre_quat_yaw_pitch(cadre_random_between(random, -CADRE_PI, CADRE_PI), 0);
    return made;
}

cadre_entity population_spawn(fixture *self, new_entity *entity) {
    cadre_entity id = {0, 0};
    conform_doing("spawning %s %s", entity->layout->name, entity->name.text);
    if (cadre_world_entity_count(self->world) < MOST_ENTITIES) {
        id = cadre_world_spawn(self->world, &entity->prefab,
                               self->host->intern(self->host, entity->name.text));
    }
    free(entity->state);
    return id;
}

bool population_commit(fixture *self, cadre_error *rejection, cadre_error *error) {
    cadre_entity culprit;
    rejection->message[0] = '\0';
    // The bound is for a type that rejects again as it is destroyed.
    for (int round = 0; round < 8 && !cadre_world_commit(self->world, &culprit, error); round++) {
        if (cadre_entity_is_null(culprit)) {
            return false;
        }
        *rejection = *error;
        cadre_destroy(cadre_world_editor(self->world), culprit);
    }
    return true;
}

bool population_add(fixture *self, new_entity *entity, cadre_error *error) {
    cadre_error rejection;
    population_spawn(self, entity);
    return population_commit(self, &rejection, error) ||
           cadre_fail(error, "spawning %s%s%s: %s", entity->layout->name,
                      entity->name.text[0] ? " with " : "", entity->name.text, error->message);
}

static void hand_to_player(new_entity *entity, uint32_t player) {
    for (uint32_t i = 0; i < entity->layout->field_count; i++) {
        const cadre_field *field = &entity->layout->fields[i];
        if (field->layout && strcmp(field->layout->name, "cadre.controller") == 0) {
            ((cadre_controller *)((char *)entity->state + field->offset))->players = 1u << player;
        }
    }
}

static cadre_entity spawn_dummy(fixture *self, cadre_random *random) {
    new_entity dummy = population_prepare(self, population_type_named(self, DUMMY_TYPE), random);
    return population_spawn(self, &dummy);
}

static new_entity prepare_plainly(fixture *self, uint32_t type, cadre_random *random) {
    new_entity entity = population_prepare(self, type, random);
    const cadre_field *body = cadre_layout_field(entity.layout, "body");
    if (self->trial->subject->aspects & ASPECT_AI && strcmp(entity.layout->name, "mind") == 0 &&
        body && body->kind == CADRE_KIND_ENTITY) {
        *(cadre_entity *)((char *)entity.state + body->offset) = spawn_dummy(self, random);
    }
    return entity;
}

static bool add_copies(fixture *self, uint32_t type, uint32_t copies, cadre_error *error) {
    cadre_random random = fixture_random(self, "copies", type);
    const char *name = cadre_world_type(self->world, type)->state->name;
    for (uint32_t i = 0; i < copies; i++) {
        new_entity entity = prepare_plainly(self, type, &random);
        cadre_error rejection;
        if (i < 2) {
            hand_to_player(&entity, i);
        }
        population_spawn(self, &entity);
        if (!population_commit(self, &rejection, error)) {
            return cadre_fail(error, "spawning %s: %s", name, error->message);
        }
        if (rejection.message[0] && !cadre_world_table(self->world, type)->count) {
            conform_note("%s rejects its defaults here (%s); --game can give it what it needs",
                         name, rejection.message);
            break;
        }
    }
    return true;
}

bool population_fill(fixture *self, uint32_t copies, cadre_error *error) {
    cadre_random random = fixture_random(self, "dummies", 0);
    conform_doing("spawning the game's entities");
    if (!cadre_game_populate(self->game, error)) {
        return false;
    }
    for (uint32_t i = 0; i < DUMMIES; i++) {
        spawn_dummy(self, &random);
    }
    bool settled = cadre_world_commit(self->world, NULL, error);
    for (uint32_t type = 0; settled && population_next_type(self, &type); type++) {
        settled = add_copies(self, type, copies, error);
    }
    return settled;
}

bool population_add_crowd(fixture *self, uint32_t type, uint32_t count, cadre_error *error) {
    cadre_random random = fixture_random(self, "crowd", type);
    uint32_t before = cadre_world_entity_count(self->world);
    uint32_t rows = cadre_world_table(self->world, type)->count;
    new_entity first = prepare_plainly(self, type, &random);
    if (!population_add(self, &first, error)) {
        return false;
    }
    // The first shows whether the type accepts them, and how many others each brings along.
    uint32_t after = cadre_world_entity_count(self->world);
    uint32_t most = count < MOST_ENTITIES / 12 ? 3 * count : MOST_ENTITIES / 4;
    uint32_t room = after > before ? most / (after - before) : count;
    if (cadre_world_table(self->world, type)->count == rows) {
        return true;
    }
    for (uint32_t i = 1; i < count && i < room; i++) {
        new_entity entity = prepare_plainly(self, type, &random);
        population_spawn(self, &entity);
    }
    cadre_error rejection;
    return population_commit(self, &rejection, error);
}

bool population_add_odd_one(fixture *self, uint32_t type, leaf_field leaf, value_kind kind,
                            value_source *source, cadre_error *error) {
    new_entity entity = prepare_plainly(self, type, &source->random);
    void *record = (char *)entity.state + leaf.offset;
    random_field(source, leaf.field, kind, record);
    json_t *value = cadre_field_write(self->host, leaf.field, record);
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6));
    snprintf(entity.name.text, sizeof entity.name.text, "%s = %.60s", leaf.field->name,
             text ? text : "?");
    free(text);
    json_decref(value);
    return population_add(self, &entity, error);
}

entity_sample population_sample(const fixture *self) {
    entity_sample found = {0};
    uint32_t total = cadre_world_entity_count(self->world);
    uint32_t stride = total / CADRE_COUNT(found.ids) + 1;
    for (uint32_t type = 0; cadre_world_type(self->world, type); type++) {
        const cadre_table *table = cadre_world_table(self->world, type);
        for (uint32_t row = 0; row < table->count && found.count < CADRE_COUNT(found.ids);
             row += stride) {
            found.ids[found.count++] = cadre_table_id(table, row);
        }
    }
    return found;
}

void population_cull(fixture *self, cadre_random *random, uint32_t odds) {
    for (uint32_t type = 0; cadre_world_type(self->world, type); type++) {
        const cadre_table *table = cadre_world_table(self->world, type);
        for (uint32_t row = 0; row < table->count; row++) {
            if (cadre_random_below(random, odds) == 0) {
                cadre_destroy(cadre_world_editor(self->world), cadre_table_id(table, row));
            }
        }
    }
}
