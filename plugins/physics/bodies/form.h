// What a body is made of: a shape, or the hulls of a model, in its entity's own space.
#pragma once

#include "convex.h"

#include <cadre/assets.h>
#include <cadre/host.h>

typedef struct form {
    convex_kind kind;
    uint32_t count; ///< Of convexes.
    const hull *hulls;
    cadre_vec3 centre; ///< Of a shape. A hull has its own.
    cadre_vec3 scale;
    float radius;
    float inner_radius; ///< Of its thinnest convex.
} form;

typedef struct model_hulls {
    cadre_asset model;
    uint32_t source; ///< A cadre_hull_source.
    uint32_t count;  ///< 0 if the model is flat.
    hull *hulls;
} model_hulls;

/// Builds each model's hulls once.
typedef struct form_library {
    const cadre_host *host;
    const cadre_assets *assets;
    hull box;
    CADRE_ARRAY(model_hulls) models;
} form_library;

/// A fault in one of an entity's fields. The cause is null if there is none.
typedef struct fault {
    const char *field, *cause;
} fault;

/// While a game is set up this is an error in its file. Later it is a warning, and the entity goes.
static inline void refuse_entity(const cadre_tick *tick, cadre_entity entity, fault found) {
    cadre_reject(tick, entity, found.field, found.cause);
    cadre_destroy(tick, entity);
}

void form_library_free(form_library *self);

fault form_of_shape(const form_library *library, const cadre_shape *shape, cadre_vec3 scale,
                    form *made);
fault form_of_model(form_library *library, cadre_asset model, uint32_t source, cadre_vec3 scale,
                    form *made);

static inline convex form_convex(const form *self, uint32_t index, cadre_vec3 position,
                                 const matrix *axes) {
    const hull *own = self->hulls ? &self->hulls[index] : NULL;
    cadre_vec3 centre =
        own && self->kind == CONVEX_HULL ? cadre_mul(own->centre, self->scale) : self->centre;
    return (convex){self->kind, own,         cadre_add(position, matrix_apply(axes, centre)),
                    *axes,      self->scale, self->radius};
}

/// Around an entity at the origin.
cadre_box form_bounds(const form *self, const matrix *axes);

/// Sums over some volume, which make a mass, a centre and an inertia.
typedef struct moments {
    float amount;
    cadre_vec3 first;
    matrix second;
} moments;

/// About `position` away from the entity, with a density of 1.
moments form_moments(const form *self, cadre_vec3 position, const matrix *axes);
