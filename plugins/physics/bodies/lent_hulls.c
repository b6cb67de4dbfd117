#include "lent_hulls.h"

typedef struct lent_hull {
    cadre_hull_face faces[MOST_FACES];
    cadre_vec3 corners[2 * MOST_EDGES];
} lent_hull;

typedef struct lent_set {
    const hull *source;
    cadre_hull_set set;
    lent_hull storage[]; ///< One for each hull. The set's own array follows them.
} lent_set;

static cadre_hull describe(const hull *source, lent_hull *storage, cadre_box *bounds) {
    for (uint32_t i = 0; i < source->face_count; i++) {
        hull_face face = source->faces[i];
        cadre_vec3 *corners = &storage->corners[face.first];
        for (uint32_t k = 0; k < face.count; k++) {
            corners[k] =
                cadre_add(source->centre, source->vertices[source->corners[face.first + k]]);
            *bounds = cadre_box_including(*bounds, corners[k]);
        }
        storage->faces[i] = (cadre_hull_face){source->normals[i], face.count, corners};
    }
    return (cadre_hull){source->face_count, storage->faces};
}

/// Null if there is no memory.
static const cadre_hull_set *set_for(hull_lender *self, const form *own) {
    for (uint32_t i = 0; i < self->sets.count; i++) {
        if (self->sets.items[i]->source == own->hulls) {
            return &self->sets.items[i]->set;
        }
    }
    const cadre_host *host = self->forms->host;
    lent_set *made = cadre_allocate(
        host, 1, sizeof *made + own->count * (sizeof(lent_hull) + sizeof(cadre_hull)));
    if (!made || !CADRE_APPEND(host, self->sets, made)) {
        cadre_free(host, made);
        return NULL;
    }
    cadre_hull *hulls = (cadre_hull *)(made->storage + own->count);
    made->source = own->hulls;
    made->set = (cadre_hull_set){own->count, hulls, cadre_box_empty()};
    for (uint32_t i = 0; i < own->count; i++) {
        hulls[i] = describe(&own->hulls[i], &made->storage[i], &made->set.bounds);
    }
    return &made->set;
}

// A body with a fault is left as its shape. The next step stops the game, and names the fault.
bool lend_hulls(void *user, const cadre_shared_batch *batch, uint32_t row, cadre_true_form *lent) {
    hull_lender *self = user;
    const cadre_rigid *rigid = cadre_shared_at(batch, row);
    cadre_vec3 scale = batch->entities->scales[row];
    const cadre_shape *shape = batch->shapes ? cadre_shared_shape_at(batch, row) : NULL;
    form own;
    if ((shape && (!rigid->hull || shape->form == CADRE_FORM_NONE)) ||
        form_of_model(self->forms, batch->entities->models[row], rigid->hull, scale, &own).cause) {
        return true;
    }
    *lent = (cadre_true_form){set_for(self, &own), scale, !rigid->trigger};
    return lent->set != NULL;
}

void hull_lender_free(hull_lender *self) {
    for (uint32_t i = 0; i < self->sets.count; i++) {
        cadre_free(self->forms->host, self->sets.items[i]);
    }
    cadre_free(self->forms->host, self->sets.items);
}
