// Lists the static world's triangles in a box.
#pragma once

#include "query.h"

/// As cadre_collision's `triangles_in`. The level's `closed_above` must be there.
uint32_t list_triangles(const surroundings *around, cadre_box box, cadre_static_triangle *found,
                        uint32_t capacity);
