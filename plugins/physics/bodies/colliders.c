#include "colliders.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// Reading an entity

typedef struct checked_number {
    const char *field;
    float value;
} checked_number;

static float square_of(cadre_vec3 v) {
    return cadre_dot(v, v);
}

static float signed_square(float value) {
    return value * fabsf(value);
}

static fault check_numbers(const cadre_rigid *rigid, const cadre_batch *entities, uint32_t row) {
    const cadre_rigid_memory *memory = &rigid->memory;
    // Each is at least 0 if it is sound. What the solver multiplies must fit a float when squared.
    const checked_number numbers[] = {
        {"position", square_of(entities->positions[row])},
        {"rotation", cadre_quat_dot(entities->rotations[row], entities->rotations[row])},
        {"rigid.mass", signed_square(rigid->mass)},
        {"rigid.density", rigid->density},
        {"rigid.friction", signed_square(rigid->friction)},
        {"rigid.restitution", rigid->restitution},
        {"rigid.damping", rigid->damping},
        {"rigid.spin_damping", rigid->spin_damping},
        {"rigid.gravity_scale", rigid->gravity_scale * rigid->gravity_scale},
        {"rigid.velocity", square_of(rigid->velocity)},
        {"rigid.spin", square_of(rigid->spin)},
        {"rigid.force", square_of(rigid->force)},
        {"rigid.torque", square_of(rigid->torque)},
        {"rigid.impulse", square_of(rigid->impulse)},
        {"rigid.angular_impulse", square_of(rigid->angular_impulse)},
        {"rigid.memory", square_of(memory->position) + square_of(memory->remainder) +
                             cadre_quat_dot(memory->rotation, memory->rotation)},
    };
    for (const checked_number *each = numbers; each < numbers + CADRE_COUNT(numbers); each++) {
        if (!(each->value >= 0 && each->value < 1e30f)) {
            return (fault){each->field, each->value < 0 ? "it must not be negative"
                                                        : "it is not finite, or is far too great"};
        }
    }
    if (rigid->mass < 1e-6f && rigid->density == 0) {
        return (fault){"rigid.mass", "it must be at least a milligram; what never moves is static"};
    }
    return (fault){"rigid.motion", rigid->motion > CADRE_MOTION_CHARACTER ? "it is unknown" : NULL};
}

fault collider_read(form_library *forms, const cadre_shared_batch *batch, uint32_t row,
                    collider *made) {
    const cadre_rigid *rigid = cadre_shared_at(batch, row);
    const cadre_shape *shape = batch->shapes ? cadre_shared_shape_at(batch, row) : NULL;
    const cadre_batch *entities = batch->entities;
    *made = (collider){.batch = batch,
                       .row = row,
                       .entity = entities->ids[row],
                       .next_part = NONE,
                       .body = NONE,
                       .motion = rigid->motion,
                       .trigger = rigid->trigger,
                       .reports = rigid->reports,
                       .layers = shape ? shape->layers : 0,
                       .ignores = rigid->ignores,
                       .friction = rigid->motion == CADRE_MOTION_CHARACTER ? 0 : rigid->friction,
                       .restitution = cadre_min(rigid->restitution, 1),
                       .origin = place_of(entities->positions[row]),
                       .rotation = cadre_quat_normalize(entities->rotations[row])};
    fault found = check_numbers(rigid, entities, row);
    if (found.cause) {
        return found;
    }
    if (shape && shape->form == CADRE_FORM_NONE) {
        made->form.inner_radius = INFINITY;
        made->bounds = cadre_box_empty();
        return found;
    }
    // What loses its model after its spawn keeps the box that its hull was fitted with.
    bool has_hull = rigid->hull && entities->models[row].hash;
    found = shape && !has_hull ? form_of_shape(forms, shape, entities->scales[row], &made->form)
                               : form_of_model(forms, entities->models[row], rigid->hull,
                                               entities->scales[row], &made->form);
    if (!collider_was_moved(made)) {
        made->origin = place_add(made->origin, rigid->memory.remainder);
    }
    if (!found.cause) {
        made->bounds = collider_bounds(made);
    }
    return found;
}

void stop_for_fault(const cadre_tick *tick, const cadre_host *host, cadre_entity entity,
                    fault found) {
    cadre_batch one;
    const char *type = host->spell(host, tick->api->type_of(tick, entity));
    const char *name =
        cadre_look_up(tick, entity, &one) ? host->spell(host, one.identities->name) : NULL;
    cadre_stop(tick, "cannot move %s%s%s%s (%u:%u): %s: %s", type ? type : "entity",
               name ? " \"" : "", name ? name : "", name ? "\"" : "", entity.index,
               entity.generation, found.field, found.cause);
}

cadre_entity carrier_of(const cadre_tick *tick, cadre_entity entity) {
    cadre_entity top = {0};
    for (cadre_attachment link; cadre_attachment_of(tick, entity, &link); entity = top) {
        top = link.parent;
    }
    return top;
}

// The scan

static uint64_t hash_inputs(const cadre_shared_batch *batch, uint32_t row) {
    const cadre_batch *entities = batch->entities;
    struct {
        cadre_entity entity;
        cadre_asset model;
        cadre_transform transform;
        cadre_shape shape;
    } inputs;
    memset(&inputs, 0, sizeof inputs);
    inputs.entity = entities->ids[row];
    inputs.model = entities->models[row];
    inputs.transform = (cadre_transform){entities->positions[row], entities->rotations[row],
                                         entities->scales[row]};
    if (batch->shapes) {
        memcpy(&inputs.shape, cadre_shared_shape_at(batch, row), sizeof inputs.shape);
    }
    return (XXH3_64bits(&inputs, sizeof inputs) +
            3 * XXH3_64bits(cadre_shared_at(batch, row), sizeof(cadre_rigid))) |
           1;
}

static bool is_restless(const collider *each) {
    const cadre_rigid *rigid = rigid_of(each);
    bool moves =
        square_of(rigid->velocity) + square_of(rigid->spin) > 0 || collider_was_moved(each);
    if (each->trigger) {
        return true;
    }
    // A character matters only near a body, and that will wake it.
    if (each->motion == CADRE_MOTION_CHARACTER) {
        return each->reports ||
               square_of(rigid->impulse) + square_of(rigid->force) + square_of(rigid->shove) > 0;
    }
    if (!cadre_entity_is_null(rigid->part_of)) {
        return false;
    }
    if (each->motion != CADRE_MOTION_DYNAMIC) {
        return each->motion == CADRE_MOTION_STATIC ? collider_was_moved(each) : moves;
    }
    return moves || !rigid->asleep ||
           square_of(rigid->force) + square_of(rigid->torque) + square_of(rigid->impulse) +
                   square_of(rigid->angular_impulse) >
               0;
}

static bool note_place(collider_set *self, cadre_entity entity, uint32_t index) {
    if (!CADRE_RESERVE(self->host, self->places, entity.index + 1)) {
        return false;
    }
    while (self->places.count <= entity.index) {
        self->places.items[self->places.count++] = NONE;
    }
    self->places.items[entity.index] = index;
    return true;
}

/// Whatever slept against a body that was put elsewhere must wake.
static bool note_old_place(collider_set *self, const collider *each) {
    const cadre_rigid_memory *memory = &rigid_of(each)->memory;
    collider before = *each;
    before.origin = place_of(memory->position);
    before.rotation = cadre_quat_normalize(memory->rotation);
    return CADRE_APPEND(self->host, self->disturbed, collider_bounds(&before)) &&
           CADRE_APPEND(self->host, self->disturbed, each->bounds);
}

/// Of all that decides how it meets others, apart from where it is. It is never 0.
static uint32_t hash_traits(const collider *each) {
    const cadre_rigid *rigid = rigid_of(each);
    const form *own = &each->form;
    const float amounts[] = {own->centre.x, own->centre.y,  own->centre.z,       own->scale.x,
                             own->scale.y,  own->scale.z,   own->radius,         each->friction,
                             rigid->mass,   rigid->density, rigid->gravity_scale};
    const uint32_t kinds[] = {own->kind, own->count, each->layers, each->ignores, each->trigger};
    uint64_t model = own->kind == CONVEX_HULL ? each->batch->entities->models[each->row].hash : 0;
    return (uint32_t)(XXH3_64bits(amounts, sizeof amounts) + 3 * XXH3_64bits(kinds, sizeof kinds) +
                      model) |
           1;
}

/// It wakes, and so does whatever lay against its old form or is inside its new one.
static bool note_new_traits(collider_set *self, const collider *each, uint32_t traits) {
    cadre_rigid *rigid = rigid_of(each);
    cadre_rigid_memory *memory = &rigid->memory;
    // The solver does not follow where a part goes.
    cadre_vec3 was_at = rigid->part_of.generation ? place_rounded(each->origin) : memory->position;
    cadre_box before = box_widened((cadre_box){was_at, was_at}, memory->reach);
    bool is_new = !memory->traits;
    matrix axes = matrix_of(cadre_quat_identity());
    cadre_box own = form_bounds(&each->form, &axes);
    memory->traits = traits;
    memory->reach = each->form.count ? cadre_length(cadre_vec3_max(negated(own.min), own.max)) : 0;
    return is_new ||
           (CADRE_APPEND(self->host, self->disturbed, before) &&
            (!each->form.count || CADRE_APPEND(self->host, self->disturbed, each->bounds)));
}

static void keep_out_of_play(const collider *each) {
    cadre_rigid *rigid = rigid_of(each);
    const cadre_batch *entities = each->batch->entities;
    rigid->asleep = false;
    rigid->force = rigid->torque = rigid->impulse = rigid->angular_impulse = rigid->shove =
        cadre_vec3_of(0, 0, 0);
    rigid->memory =
        (cadre_rigid_memory){entities->positions[each->row], entities->rotations[each->row],
                             .centre = rigid->memory.centre, .traits = rigid->memory.traits};
}

static bool take_in(collider_set *self, uint32_t index, uint64_t inputs, float dt) {
    collider *each = &self->all.items[index];
    const cadre_rigid *rigid = rigid_of(each);
    uint32_t traits = hash_traits(each);
    bool has_changed = traits != rigid->memory.traits;
    each->root = index;
    if (!note_place(self, each->entity, index) ||
        (has_changed && !note_new_traits(self, each, traits))) {
        return false;
    }
    if (!each->form.count) {
        self->spatial->remove(self->resting, &index, 1);
        keep_out_of_play(each);
        return true;
    }
    if (each->motion == CADRE_MOTION_CHARACTER) {
        each->bounds = cadre_box_union(each->bounds,
                                       box_moved(each->bounds, cadre_scale(rigid->velocity, dt)));
    }
    if (!is_restless(each)) {
        // A rollback to before the change must not find it unchanged.
        each->inputs = has_changed ? 0 : inputs;
        return self->spatial->place(self->resting, &index, &each->bounds, 1);
    }
    self->spatial->remove(self->resting, &index, 1);
    return CADRE_APPEND(self->host, self->restless, index) &&
           (each->trigger || each->motion == CADRE_MOTION_CHARACTER || !collider_was_moved(each) ||
            note_old_place(self, each));
}

static fault scan_entity(collider_set *self, const cadre_shared_batch *batch, uint32_t row,
                         uint32_t index, float dt) {
    collider *each = &self->all.items[index];
    const cadre_rigid *rigid = cadre_shared_at(batch, row);
    bool may_rest =
        rigid->asleep || rigid->motion != CADRE_MOTION_DYNAMIC || rigid->part_of.generation;
    uint64_t inputs = may_rest ? hash_inputs(batch, row) : 0;
    bool stored = true;
    if (inputs && each->inputs == inputs) {
        each->batch = batch;
        each->row = row;
    } else {
        fault found = collider_read(&self->forms, batch, row, each);
        if (found.cause) {
            return found;
        }
        stored = take_in(self, index, inputs, dt);
    }
    self->sleeper_count += rigid->asleep;
    self->character_count += rigid->motion == CADRE_MOTION_CHARACTER;
    if (rigid->part_of.generation) {
        stored &= CADRE_APPEND(self->host, self->parts, index);
    } else if (rigid->motion == CADRE_MOTION_CHARACTER && each->form.count &&
               square_of(rigid->velocity) > 0) {
        stored &= CADRE_APPEND(self->host, self->walking, index);
    } else if (rigid->asleep && rigid->memory.support & LEANS_ON_SOLID) {
        stored &= CADRE_APPEND(self->host, self->watchful, index);
    }
    return (fault){"rigid", stored ? NULL : "out of memory"};
}

static bool resize(collider_set *self, uint32_t count) {
    if (!self->resting) {
        self->resting = self->spatial->create(self->spatial->self);
    }
    if (!self->resting || !CADRE_RESERVE(self->host, self->all, count)) {
        return false;
    }
    for (uint32_t i = count; i < self->rigid_count; i++) {
        self->spatial->remove(self->resting, &i, 1);
    }
    for (uint32_t i = self->rigid_count; i < count; i++) {
        self->all.items[i] = (collider){0};
    }
    self->all.count = self->rigid_count = count;
    return true;
}

static void unlink_parts(collider_set *self) {
    for (uint32_t i = 0; i < self->parts.count; i++) {
        collider *part = &self->all.items[self->parts.items[i]];
        self->all.items[part->root].next_part = part->next_part = NONE;
        part->root = self->parts.items[i];
    }
    self->parts.count = 0;
}

// A part that has come off its body is a body of its own from the next tick on.
static void link_parts(collider_set *self, const cadre_tick *tick) {
    for (uint32_t i = self->parts.count; i-- > 0;) {
        collider *part = &self->all.items[self->parts.items[i]];
        cadre_rigid *rigid = rigid_of(part);
        uint32_t root = colliders_find(self, rigid->part_of);
        cadre_attachment link;
        if (root < self->rigid_count && cadre_attachment_of(tick, part->entity, &link) &&
            cadre_entity_equal(link.parent, rigid->part_of) &&
            cadre_entity_is_null(rigid_of(&self->all.items[root])->part_of)) {
            part->root = root;
            part->next_part = self->all.items[root].next_part;
            self->all.items[root].next_part = self->parts.items[i];
        } else {
            rigid->part_of = (cadre_entity){0};
        }
    }
}

/// After half a scan, `places` may be wrong for those that it did not reach.
static void forget_inputs(collider_set *self) {
    for (uint32_t i = 0; i < self->rigid_count; i++) {
        self->all.items[i].inputs = 0;
    }
}

bool colliders_scan(collider_set *self, const cadre_tick *tick,
                    const cadre_shared_batch *const *batches, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += batches[i]->entities->count;
    }
    unlink_parts(self);
    self->restless.count = self->watchful.count = self->walking.count = self->disturbed.count =
        self->sleeper_count = self->character_count = 0;
    if (!resize(self, total)) {
        cadre_stop(tick, "is out of memory");
        return false;
    }
    for (uint32_t i = 0, index = 0; i < count; i++) {
        for (uint32_t row = 0; row < batches[i]->entities->count; row++) {
            fault found = scan_entity(self, batches[i], row, index++, tick->dt);
            if (found.cause) {
                forget_inputs(self);
                stop_for_fault(tick, self->host, batches[i]->entities->ids[row], found);
                return false;
            }
        }
    }
    link_parts(self, tick);
    if (!self->spatial->refresh(self->resting)) {
        cadre_stop(tick, "is out of memory");
        return false;
    }
    return true;
}

// Other solids, and finding

collider *colliders_add_solid(collider_set *self, const cadre_tick *tick, const cadre_body *solid) {
    cadre_shape centred = solid->shape;
    centred.centre = cadre_vec3_of(0, 0, 0);
    centred.half = cadre_vec3_max(centred.half, cadre_vec3_of(0.001f, 0.001f, 0.001f));
    collider added = {.entity = solid->entity,
                      .root = self->all.count,
                      .next_part = NONE,
                      .body = NONE,
                      .motion = CADRE_MOTION_KINEMATIC,
                      .layers = solid->shape.layers,
                      .carrier = carrier_of(tick, solid->entity),
                      .origin = place_of(solid->shape.centre),
                      .rotation = cadre_quat_normalize(solid->rotation)};
    form_of_shape(&self->forms, &centred, cadre_vec3_of(1, 1, 1), &added.form);
    bool stored =
        note_place(self, solid->entity, added.root) && CADRE_APPEND(self->host, self->all, added);
    return stored ? &self->all.items[added.root] : NULL;
}

uint32_t colliders_find(const collider_set *self, cadre_entity entity) {
    uint32_t index = entity.index < self->places.count ? self->places.items[entity.index] : NONE;
    return index < self->all.count && cadre_entity_equal(self->all.items[index].entity, entity)
               ? index
               : NONE;
}

static int compare_indices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

// Most lists have a few keys, for which qsort is slow.
static void sort_indices(index_list *list) {
    if (list->count > 32) {
        qsort(list->items, list->count, sizeof *list->items, compare_indices);
        return;
    }
    for (uint32_t i = 1; i < list->count; i++) {
        uint32_t key = list->items[i];
        uint32_t at = i;
        for (; at && list->items[at - 1] > key; at--) {
            list->items[at] = list->items[at - 1];
        }
        list->items[at] = key;
    }
}

bool colliders_query(const collider_set *self, const cadre_space *space, cadre_box box,
                     index_list *found) {
    found->count = 0;
    for (uint64_t room = 64; CADRE_RESERVE(self->host, *found, room);
         room = 4 * (uint64_t)found->capacity) {
        uint32_t count = self->spatial->query_box(space, &box, found->items, found->capacity);
        if (count <= found->capacity) {
            found->count = count;
            sort_indices(found);
            return true;
        }
    }
    return false;
}

void colliders_free(collider_set *self) {
    if (self->resting) {
        self->spatial->destroy(self->resting);
    }
    form_library_free(&self->forms);
    const void *blocks[] = {self->all.items,      self->places.items,   self->restless.items,
                            self->parts.items,    self->watchful.items, self->walking.items,
                            self->disturbed.items};
    for (uint32_t i = 0; i < CADRE_COUNT(blocks); i++) {
        cadre_free(self->host, blocks[i]);
    }
}
