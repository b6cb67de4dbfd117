// A mesh on the device: its morph targets, its indices and an array for each attribute, in one
// range.
#include "render_vulkan.h"

const stream_format stream_formats[STREAM_COUNT] = {
    [STREAM_POSITIONS] = {0, sizeof(cadre_vec3)},
    [STREAM_NORMALS] = {CADRE_SHADE_NORMALS, sizeof(cadre_vec3)},
    [STREAM_TANGENTS] = {CADRE_SHADE_TANGENTS, sizeof(cadre_vec4)},
    [STREAM_UV_0] = {CADRE_SHADE_UV_0, sizeof(cadre_vec2)},
    [STREAM_UV_1] = {CADRE_SHADE_UV_1, sizeof(cadre_vec2)},
    [STREAM_COLOURS] = {CADRE_SHADE_COLOURS, sizeof(cadre_vec4)},
    [STREAM_INFLUENCES] = {CADRE_SHADE_SKINNED, sizeof(cadre_influence)},
};

static void destroy_mesh(renderer *r, resource *self) {
    mesh *unwanted = (mesh *)self;
    free_set(r, &unwanted->morph_set);
    r->vk.vkDestroyBufferView(r->device, unwanted->morphs, NULL);
    free_allocation(r, &unwanted->memory);
    cadre_free(r->host, unwanted);
}

static bool bind_morphs(renderer *r, mesh *made, VkDeviceSize size, cadre_error *error) {
    if (!create_vector_view(r, &made->memory, 0, size, &made->morphs, error) ||
        !allocate_set(r, SET_MORPHS, &made->morph_set, error)) {
        return false;
    }
    write_vectors(r, made->morph_set, 0, made->morphs);
    return true;
}

static bool upload_mesh(renderer *r, const cadre_mesh_desc *desc, mesh *made, cadre_error *error) {
    const void *arrays[STREAM_COUNT] = {desc->positions, desc->normals, desc->tangents,
                                        desc->uvs[0],    desc->uvs[1],  desc->colours,
                                        desc->influences};
    uint64_t morph_vectors = (uint64_t)desc->morph_count * desc->vertex_count;
    if (morph_vectors > UINT32_MAX / 2) {
        return cadre_fail(error, "a mesh of %u vertices has too many morph targets: %u",
                          desc->vertex_count, desc->morph_count);
    }
    VkDeviceSize morph_size = morph_vectors * 2 * sizeof(cadre_vec4);
    VkDeviceSize size = morph_size + desc->index_count * sizeof(uint32_t);
    // An absent array stays at 0, where a pipeline fetches one element and ignores it.
    VkDeviceSize starts[STREAM_COUNT] = {0};
    for (int i = 0; i < STREAM_COUNT; i++) {
        if (arrays[i]) {
            starts[i] = aligned(size, sizeof(cadre_vec4));
            size = starts[i] + (VkDeviceSize)desc->vertex_count * stream_formats[i].stride;
        }
    }
    upload staged;
    if (!allocate_buffer(r, MEMORY_STATIC, size, &made->memory, error) ||
        (morph_size && !bind_morphs(r, made, morph_size, error)) ||
        !begin_upload(r, size, &staged, error)) {
        return false;
    }
    cadre_pack_morphs(desc, (cadre_vec4 *)staged.mapped);
    memcpy(staged.mapped + morph_size, desc->indices, desc->index_count * sizeof(uint32_t));
    made->indices = made->memory.offset + morph_size;
    for (int i = 0; i < STREAM_COUNT; i++) {
        made->streams[i] = made->memory.offset + starts[i];
        if (arrays[i] && i != STREAM_INFLUENCES) {
            memcpy(staged.mapped + starts[i], arrays[i],
                   (size_t)desc->vertex_count * stream_formats[i].stride);
        }
    }
    cadre_influence *influences = (cadre_influence *)(staged.mapped + starts[STREAM_INFLUENCES]);
    for (uint32_t i = 0; desc->influences && i < desc->vertex_count; i++) {
        influences[i] = cadre_influence_sorted(desc->influences[i]);
    }
    VkBufferCopy copy = {staged.offset, made->memory.offset, size};
    r->vk.vkCmdCopyBuffer(staged.commands, staged.buffer, made->memory.buffer, 1, &copy);
    return true;
}

mesh *make_mesh(renderer *r, const cadre_mesh_desc *desc, cadre_error *error) {
    if (!cadre_check_mesh(desc, error)) {
        return NULL;
    }
    uint32_t last_vertex = r->adapter.properties.limits.maxDrawIndexedIndexValue;
    if (desc->vertex_count - 1 > last_vertex) {
        cadre_fail(error, "a mesh of %u vertices is past the device's limit of %u",
                   desc->vertex_count, last_vertex + 1);
        return NULL;
    }
    uint32_t lod_count = desc->lod_count ? desc->lod_count : 1;
    mesh *made = cadre_allocate(r->host, 1, sizeof *made + lod_count * sizeof(cadre_mesh_lod));
    if (!made) {
        cadre_fail(error, "out of memory for a mesh");
        return NULL;
    }
    made->head.destroy = destroy_mesh;
    made->topology = desc->topology;
    made->features = cadre_mesh_features(desc);
    made->vertex_count = desc->vertex_count;
    made->morph_count = desc->morph_count;
    made->lod_count = lod_count;
    cadre_mesh_lod whole = {.index_count = desc->index_count};
    memcpy(made->lods, desc->lod_count ? desc->lods : &whole, lod_count * sizeof whole);
    if (!upload_mesh(r, desc, made, error)) {
        destroy_mesh(r, &made->head);
        return NULL;
    }
    return made;
}
