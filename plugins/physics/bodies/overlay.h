// The diagnostics of rigid bodies: their forms, coloured by sleep, and their contacts and joints.
#pragma once

#include <cadre/host.h>
#include <cadre/scene.h>
#include <cadre/search.h>

/// A point that moves with an entity, or with the null one stays in the world.
typedef struct overlay_point {
    cadre_entity entity;
    cadre_vec3 offset;
} overlay_point;

typedef struct overlay_form {
    overlay_point centre;
    cadre_shape shape;
    cadre_true_form hulls;
    cadre_vec4 colour;
} overlay_form;

/// A contact and its normal, or the two ends of a joint.
typedef struct overlay_pin {
    overlay_point from, to;
    cadre_vec4 colour;
} overlay_pin;

/// What the last sync saw.
typedef struct overlay_marks {
    CADRE_ARRAY(cadre_entity) found;
    CADRE_ARRAY(overlay_form) forms;
    CADRE_ARRAY(overlay_pin) pins;
} overlay_marks;

extern const cadre_presenter_vtable overlay;

void overlay_marks_free(const cadre_host *host, overlay_marks *marks);
