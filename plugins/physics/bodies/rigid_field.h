// What happens to a body outside the step: its spawn, its impulses and its end.
#pragma once

#include <cadre/physics.h>

typedef struct stock_body {
    cadre_shape shape;
    cadre_rigid rigid;
    cadre_vec4 tint;
} stock_body;

extern const cadre_shared_vtable rigid_field;
extern const cadre_entity_vtable body_type;
