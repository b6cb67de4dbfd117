// A mesh on the device: its morph targets, its indices and an array for each attribute, in one
// range.
#include "render_vulkan.h"

static void destroy_mesh(renderer *r, resource *self) {
    mesh *unwanted = (mesh *)self;
    free_set(r, &unwanted->morph_set);
    r->vk.vkDestroyBufferView(r->device, unwanted->morphs, NULL);
    free_allocation(r, &unwanted->memory);
    cadre_free(r->store.host, unwanted);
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
    made->layout = cadre_layout_of_mesh(desc);
    VkDeviceSize size = made->layout.size;
    upload staged;
    if (!allocate_buffer(r, MEMORY_STATIC, size, &made->memory, error) ||
        (desc->morph_count && !bind_morphs(r, made, made->layout.indices, error)) ||
        !begin_upload(r, size, &staged, error)) {
        return false;
    }
    cadre_pack_mesh(desc, &made->layout, staged.mapped);
    VkBufferCopy copy = {staged.offset, made->memory.offset, size};
    r->vk.vkCmdCopyBuffer(staged.commands, staged.buffer, made->memory.buffer, 1, &copy);
    return true;
}

void *make_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    renderer *r = self;
    uint32_t last_vertex = r->adapter.properties.limits.maxDrawIndexedIndexValue;
    if (desc->vertex_count - 1 > last_vertex) {
        cadre_fail(error, "a mesh of %u vertices is past the device's limit of %u",
                   desc->vertex_count, last_vertex + 1);
        return NULL;
    }
    mesh *made = cadre_allocate(r->store.host, 1, sizeof *made);
    if (!made) {
        cadre_fail(error, "out of memory for a mesh");
        return NULL;
    }
    made->head.destroy = destroy_mesh;
    if (!upload_mesh(r, desc, made, error)) {
        destroy_mesh(r, &made->head);
        return NULL;
    }
    return made;
}
