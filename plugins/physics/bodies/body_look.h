// Draws a `body` that has no model as its shape.
#pragma once

#include <cadre/representation.h>

extern const cadre_representation_vtable body_look;

/// Defines the ball and the tube of which spheres and capsules are drawn.
extern const cadre_presenter_vtable round_models;
