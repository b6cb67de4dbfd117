// One of glTF's primitives while it is read, and its attributes, compressed or not.
#pragma once

#include "accessors.h"

typedef struct primitive {
    item source, attributes;
    item draco_attributes;
    struct draco_mesh *draco; ///< Null unless it is compressed.
    cadre_mesh_desc *mesh;
} primitive;

/// Opens an attribute, which has an element for each vertex. A `width` of 0 is for colours.
bool open_attribute(const primitive *p, const char *name, uint32_t width, accessor *opened);
