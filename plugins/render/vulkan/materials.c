// A material on the device: its uniform block and its maps, in one descriptor set.
#include "resources.h"

static void destroy_material(const vulkan_device *device, resource *self) {
    material *unwanted = (material *)self;
    free_set(device, &unwanted->set);
    free_allocation(&unwanted->block);
    cadre_free(device->host, unwanted);
}

static bool bind_maps(const uploader *to, const cadre_material_desc *desc,
                      const texture *const *textures, descriptor_set set, cadre_error *error) {
    for (uint32_t slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        VkSampler sampler = find_sampler(to->samplers, &desc->maps[slot], error);
        if (!sampler) {
            return false;
        }
        write_picture(to->device, set, 1 + slot, textures[slot]->picture.view, sampler);
    }
    return true;
}

material *upload_material(const uploader *to, const cadre_material_desc *desc,
                          const texture *const *textures, cadre_error *error) {
    const vulkan_device *device = to->device;
    material *made = cadre_allocate(device->host, 1, sizeof *made);
    if (!made) {
        cadre_fail(error, "out of memory for a material");
        return NULL;
    }
    made->head.destroy = destroy_material;
    cadre_material_block block = cadre_material_block_of(desc);
    upload staged;
    if (!allocate_buffer(to->allocator, MEMORY_STATIC, sizeof block, &made->block, error) ||
        !allocate_set(to->descriptors, SET_MATERIAL, &made->set, error) ||
        !bind_maps(to, desc, textures, made->set, error) ||
        !begin_upload(to->batches, sizeof block, &staged, error)) {
        destroy_material(device, &made->head);
        return NULL;
    }
    memcpy(staged.mapped, &block, sizeof block);
    VkBufferCopy copy = {staged.offset, made->block.offset, sizeof block};
    device->vk.vkCmdCopyBuffer(staged.commands, staged.buffer, made->block.buffer, 1, &copy);
    write_block(device, made->set,
                (VkDescriptorBufferInfo){made->block.buffer, made->block.offset, sizeof block});
    return made;
}
