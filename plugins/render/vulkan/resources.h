// Meshes, textures and materials on the device. Each begins with a `resource`, and is destroyed by
// retiring that.
#pragma once

#include "batches.h"
#include "descriptors.h"
#include "images.h"
#include "samplers.h"

#include <cadre/vertex_layout.h>

/// The parts that it takes to put something on the device.
typedef struct {
    const vulkan_device *device;
    memory_allocator *allocator;
    descriptor_allocator *descriptors;
    sampler_cache *samplers;
    batch_ring *batches;
} uploader;

typedef struct {
    resource head;
    allocation memory;
    cadre_mesh_layout layout;
    VkBufferView morphs;
    descriptor_set morph_set;
} mesh;

typedef struct {
    resource head;
    image picture;
    descriptor_set overlay_set;
} texture;

typedef struct {
    resource head;
    allocation block;
    descriptor_set set;
} material;

// Each returns null on failure.

mesh *upload_mesh(const uploader *to, const cadre_mesh_desc *desc, cadre_error *error);
texture *upload_texture(const uploader *to, const cadre_texture_desc *desc, cadre_error *error);

/// `textures` has one for every map, and none is null.
material *upload_material(const uploader *to, const cadre_material_desc *desc,
                          const texture *const *textures, cadre_error *error);
