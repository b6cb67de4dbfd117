// Draco's decoder, for C. No exception leaves these functions.
#pragma once

#include "allowance.h"

#include <cadre/error.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh draco_mesh;

typedef struct draco_attribute {
    uint32_t component; ///< As glTF numbers it.
    uint32_t width;
    uint32_t element_size;
} draco_attribute;

draco_mesh *draco_decode(const uint8_t *data, size_t size, allowance *memory, cadre_error *cause);
void draco_release(draco_mesh *mesh);

uint32_t draco_vertex_count(const draco_mesh *mesh);
uint32_t draco_triangle_count(const draco_mesh *mesh);
void draco_copy_indices(const draco_mesh *mesh, uint32_t *indices);

/// False if there is no such attribute, or glTF has no name for its type.
bool draco_describe(const draco_mesh *mesh, uint32_t id, draco_attribute *described);

/// Copies a described attribute's element for each vertex. False if one is missing.
bool draco_copy_attribute(const draco_mesh *mesh, uint32_t id, uint8_t *elements);

#ifdef __cplusplus
}
#endif
