// Opens the attributes of a primitive, from accessors or from Draco.
#include "meshes.h"

bool open_attribute(const primitive *p, const char *name, uint32_t width, accessor *opened) {
    if (!(width ? open_accessor(&p->attributes, name, width, opened)
                : open_colours(&p->attributes, name, opened))) {
        return false;
    }
#ifdef WITH_DRACO
    if (p->draco && has(&p->draco_attributes, name) &&
        !substitute_draco_attribute(p, name, opened)) {
        return false;
    }
#endif
    return !p->mesh->vertex_count || expect_count(opened, p->mesh->vertex_count, "POSITION");
}
