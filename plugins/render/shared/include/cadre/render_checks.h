// What any renderer must check before it trusts its input, since a device checks nothing.
#pragma once

#include <cadre/host.h>
#include <cadre/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

bool cadre_check_mesh(const cadre_mesh_desc *mesh, cadre_error *error);

bool cadre_check_texture(const cadre_texture_desc *texture, cadre_error *error);

bool cadre_check_material(const cadre_material_desc *material, cadre_error *error);

/// Its cost grows with the draws, not with the instances.
bool cadre_check_frame(const cadre_frame *frame, cadre_error *error);

#ifdef __cplusplus
}
#endif
