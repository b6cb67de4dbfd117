// A mesh on the device: its morph targets, its indices and an array for each attribute, in one
// range.
#include "resources.h"

static void destroy_mesh(const vulkan_device *device, resource *self) {
    mesh *unwanted = (mesh *)self;
    free_set(device, &unwanted->morph_set);
    DESTROY(device, vkDestroyBufferView, unwanted->morphs);
    free_allocation(&unwanted->memory);
    cadre_free(device->host, unwanted);
}

static bool bind_morphs(const uploader *to, mesh *made, VkDeviceSize size, cadre_error *error) {
    const vulkan_device *device = to->device;
    if (!create_vector_view(device, &made->memory, size, &made->morphs, error) ||
        !allocate_set(to->descriptors, SET_MORPHS, &made->morph_set, error)) {
        return false;
    }
    write_vectors(device, made->morph_set, 0, made->morphs);
    return true;
}

static bool fill_mesh(const uploader *to, const cadre_mesh_desc *desc, mesh *made,
                      cadre_error *error) {
    made->layout = cadre_layout_of_mesh(desc);
    VkDeviceSize size = made->layout.size;
    upload staged;
    if (!allocate_buffer(to->allocator, MEMORY_STATIC, size, &made->memory, error) ||
        (desc->morph_count && !bind_morphs(to, made, made->layout.indices, error)) ||
        !begin_upload(to->batches, size, &staged, error)) {
        return false;
    }
    cadre_pack_mesh(desc, &made->layout, staged.mapped);
    VkBufferCopy copy = {staged.offset, made->memory.offset, size};
    to->device->vk.vkCmdCopyBuffer(staged.commands, staged.buffer, made->memory.buffer, 1, &copy);
    return true;
}

mesh *upload_mesh(const uploader *to, const cadre_mesh_desc *desc, cadre_error *error) {
    const vulkan_device *device = to->device;
    uint32_t last_vertex = device->adapter.properties.limits.maxDrawIndexedIndexValue;
    if (desc->vertex_count - 1 > last_vertex) {
        cadre_fail(error, "a mesh of %u vertices is past the device's limit of %u",
                   desc->vertex_count, last_vertex + 1);
        return NULL;
    }
    mesh *made = cadre_allocate(device->host, 1, sizeof *made);
    if (!made) {
        cadre_fail(error, "out of memory for a mesh");
        return NULL;
    }
    made->head.destroy = destroy_mesh;
    if (!fill_mesh(to, desc, made, error)) {
        destroy_mesh(device, &made->head);
        return NULL;
    }
    return made;
}
