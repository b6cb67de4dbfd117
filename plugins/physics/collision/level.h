// A level, or the mesh of a piece, made ready for queries: its solid triangles and their hierarchy.
#pragma once

#include "hierarchy.h"

#include <cadre/model.h>

typedef struct prepared_level prepared_level;
struct prepared_level {
    cadre_solid_level solid;
    hierarchy tree;
    const float *_Atomic closed_above; ///< For each triangle, once it has been asked for.
    cadre_asset asset;
    prepared_level *next;
};

/// Null on failure. The message names no file.
prepared_level *level_prepare(const cadre_host *host, const cadre_model *model, cadre_error *error);

/// Takes over triangles from cadre_allocate, even if it fails.
prepared_level *level_adopt(const cadre_host *host, const cadre_triangle *triangles,
                            uint32_t count);

void level_free(const cadre_host *host, prepared_level *level);
