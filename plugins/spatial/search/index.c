// A refresh compares each shape with the one in its row, so what stood still costs no more than
// that, after a restore too.
#include "index.h"

/// Its own shape, or the box around its hulls.
static void read_shape(const shapes_of_type *type, uint32_t row, cadre_shape *shape) {
    const cadre_true_form *form = form_in_row(type, row);
    if (type->live.shapes) {
        memcpy(shape, cadre_shared_shape_at(&type->live, row), sizeof *shape);
    } else {
        shape->solid = form && form->solid;
    }
    if (form) {
        shape->form = CADRE_FORM_BOX;
        shape->centre = cadre_box_centre(form->set->bounds);
        shape->half = cadre_box_half(form->set->bounds);
    }
}

void index_make_body(const shapes_of_type *type, uint32_t row, cadre_body *body) {
    memset(body, 0, sizeof *body);
    read_shape(type, row, &body->shape);
    const cadre_shape *shape = &body->shape;
    const cadre_batch *entities = &type->entities;
    cadre_vec3 scale = cadre_vec3_abs(entities->scales[row]);
    if (shape->form == CADRE_FORM_CAPSULE) {
        scale.x = scale.z = cadre_max(scale.x, scale.z);
    }
    body->entity = entities->ids[row];
    body->rotation = entities->rotations[row];
    body->shape.half = cadre_mul(cadre_vec3_abs(shape->half), scale);
    body->shape.centre =
        cadre_add(entities->positions[row],
                  cadre_rotate(body->rotation, cadre_mul(shape->centre, entities->scales[row])));
    if ((shape->form != CADRE_FORM_BOX && shape->form != CADRE_FORM_CAPSULE) ||
        !isfinite(cadre_dot(body->shape.centre, body->shape.half))) {
        memset(body, 0, sizeof *body);
    }
}

// The margin keeps every hit that rounding could allow among the candidates.
static cadre_box box_with_margin(const cadre_body *body) {
    cadre_box box = cadre_body_bounds(body);
    float margin = 0.01f + 1e-5f * (cadre_length(box.min) + cadre_length(box.max));
    return cadre_box_around(cadre_box_centre(box),
                            cadre_add(cadre_box_half(box), cadre_vec3_of(margin, margin, margin)));
}

static bool note_place(shape_index *index, cadre_entity entity, shape_place place) {
    if (!CADRE_RESERVE(index->host, index->places, entity.index + 1)) {
        return false;
    }
    while (index->places.count <= entity.index) {
        index->places.items[index->places.count++] = (shape_place){0};
    }
    index->places.items[entity.index] = place;
    return true;
}

static bool replace_body(shape_index *index, shapes_of_type *type, uint32_t row,
                         const cadre_body *body) {
    type->moved = true;
    type->reordered |= !cadre_entity_equal(type->bodies.items[row].entity, body->entity);
    memset(&type->bodies.items[row], 0, sizeof *body);
    if (cadre_entity_is_null(body->entity)) {
        index->spatial.remove(type->space, &row, 1);
        return true;
    }
    type->boxes.items[row] = box_with_margin(body);
    if (!note_place(index, body->entity,
                    (shape_place){(uint32_t)(type - index->types.items), row}) ||
        !index->spatial.place(type->space, &row, &type->boxes.items[row], 1)) {
        return false;
    }
    memcpy(&type->bodies.items[row], body, sizeof *body);
    return true;
}

static bool refresh_forms(shape_index *index, shapes_of_type *type) {
    uint32_t count = type->live.fields && index->lender ? type->entities.count : 0;
    if (!CADRE_RESERVE(index->host, type->forms, count)) {
        return false;
    }
    type->forms.count = 0;
    for (uint32_t row = 0; row < count; row++) {
        cadre_true_form *form = &type->forms.items[type->forms.count++];
        *form = (cadre_true_form){0};
        if (type->entities.models[row].hash &&
            !index->lender(index->lender_context, &type->live, row, form)) {
            return false;
        }
    }
    return true;
}

static bool refresh_rows(shape_index *index, shapes_of_type *type,
                         const cadre_shared_batch *batch) {
    type->live = *batch;
    type->entities = *batch->entities;
    type->busy = false;
    uint32_t count = batch->entities->count;
    if (!refresh_forms(index, type) || !CADRE_RESERVE(index->host, type->bodies, count) ||
        !CADRE_RESERVE(index->host, type->boxes, count)) {
        return false;
    }
    while (type->bodies.count < count) {
        memset(&type->bodies.items[type->bodies.count++], 0, sizeof(cadre_body));
    }
    while (type->bodies.count > count) {
        replace_body(index, type, --type->bodies.count, &(cadre_body){0});
    }
    for (uint32_t row = 0; row < count; row++) {
        cadre_body body;
        index_make_body(type, row, &body);
        if (memcmp(&type->bodies.items[row], &body, sizeof body) != 0 &&
            !replace_body(index, type, row, &body)) {
            return false;
        }
    }
    return !type->moved || index->spatial.refresh(type->space);
}

static bool order_by_id(shape_index *index, shapes_of_type *type) {
    if (!CADRE_RESERVE(index->host, type->by_id, type->bodies.count)) {
        return false;
    }
    type->by_id.count = 0;
    for (uint32_t i = 0; i < index->places.count; i++) {
        shape_place place = index->places.items[i];
        if (&index->types.items[place.type] == type && place.row < type->bodies.count) {
            cadre_entity there = type->bodies.items[place.row].entity;
            if (there.generation && there.index == i) {
                type->by_id.items[type->by_id.count++] = place.row;
            }
        }
    }
    return true;
}

static bool refresh_runs(shape_index *index, shapes_of_type *type) {
    type->runs.count = 0;
    if (type->bodies.count <= MANY_SHAPES) {
        type->by_id.count = 0;
        return true;
    }
    if ((type->reordered || !type->by_id.count) && !order_by_id(index, type)) {
        return false;
    }
    for (uint32_t i = 0; i < type->by_id.count; i++) {
        if (i % RUN_LENGTH == 0 && !CADRE_APPEND(index->host, type->runs, cadre_box_empty())) {
            type->runs.count = 0;
            return false;
        }
        cadre_box *run = &type->runs.items[i / RUN_LENGTH];
        *run = cadre_box_union(*run, type->boxes.items[type->by_id.items[i]]);
    }
    return true;
}

bool index_refresh(void *self, const cadre_shared_batch *const *batches, uint32_t count) {
    shape_index *index = self;
    index->moves.count = 0;
    while (index->types.count < count) {
        const cadre_shared_batch *batch = batches[index->types.count];
        if (!CADRE_APPEND(index->host, index->types,
                          (shapes_of_type){batch->type, .tags = batch->tags})) {
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        shapes_of_type *type = &index->types.items[i];
        if (!type->space && batches[i]->entities->count) {
            type->space = index->spatial.create(index->spatial.self);
            if (!type->space) {
                return false;
            }
        }
        if (!refresh_rows(index, type, batches[i]) || (type->moved && !refresh_runs(index, type))) {
            type->runs.count = 0;
            return false;
        }
        type->moved = type->reordered = false;
    }
    return true;
}

void index_clear(void *self) {
    shape_index *index = self;
    for (uint32_t i = 0; i < index->types.count; i++) {
        shapes_of_type *type = &index->types.items[i];
        if (type->space) {
            index->spatial.destroy(type->space);
        }
        cadre_free(index->host, type->bodies.items);
        cadre_free(index->host, type->boxes.items);
        cadre_free(index->host, type->forms.items);
        cadre_free(index->host, type->by_id.items);
        cadre_free(index->host, type->runs.items);
    }
    cadre_free(index->host, index->types.items);
    cadre_free(index->host, index->places.items);
    cadre_free(index->host, index->moves.items);
    *index = (shape_index){.spatial = index->spatial,
                           .host = index->host,
                           .lender = index->lender,
                           .lender_context = index->lender_context};
}

const cadre_body *index_body(void *self, cadre_entity entity) {
    const shape_index *index = self;
    if (entity.index >= index->places.count) {
        return NULL;
    }
    shape_place place = index->places.items[entity.index];
    const shapes_of_type *type = &index->types.items[place.type];
    const cadre_body *body = place.row < type->bodies.count ? &type->bodies.items[place.row] : NULL;
    return body && cadre_entity_equal(body->entity, entity) ? body : NULL;
}

const cadre_true_form *index_true_form(void *self, cadre_entity entity) {
    const shape_index *index = self;
    if (!index_body(self, entity)) {
        return NULL;
    }
    shape_place place = index->places.items[entity.index];
    return form_in_row(&index->types.items[place.type], place.row);
}
