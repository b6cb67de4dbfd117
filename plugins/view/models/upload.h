// Gives a model's meshes, materials and textures to the renderer, which is all zero if there is
// none.
#pragma once

#include "models/model_entry.h"

/// Does nothing the second time. What the renderer refuses keeps a null handle, with a warning.
void model_upload(const cadre_host *host, const cadre_renderer *renderer, model_entry *entry);

/// Forgets the handles, after destroying them if the renderer is still there.
void model_unload(const cadre_host *host, const cadre_renderer *renderer, model_entry *entry);
