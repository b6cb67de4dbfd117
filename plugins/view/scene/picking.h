// What a ray meets in the picture: entities where this frame shows them, and the level.
#pragma once

#include "draws/pieces.h"
#include "entities/attachments.h"

/// Each shortens the ray to what it meets, and writes `hit` only then.
bool pick_entities(attachment_table *attachments, const index_array *drawn, cadre_ray *ray,
                   cadre_hit *hit);
bool pick_level(const cadre_model *level, cadre_ray *ray, cadre_hit *hit);
bool pick_pieces(piece_table *pieces, cadre_ray *ray, cadre_hit *hit);
