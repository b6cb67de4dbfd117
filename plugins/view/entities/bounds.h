// Boxes that hold an entity through a whole step, so that the spatial hierarchy changes once per
// tick and no frame in between culls what it should draw.
#pragma once

#include "entities/representations.h"

/// The box of an entity that follows nothing.
cadre_box bounds_of_step(const representation_table *table, const representation *self);

/// Fills in the path and the box in a child's link, given those of its parent.
void bounds_of_attachment(const representation_table *table, const representation *child,
                          const representation *parent);
