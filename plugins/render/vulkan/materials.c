// A material on the device: its uniform block and its maps, in one descriptor set.
#include "render_vulkan.h"

static void destroy_material(renderer *r, resource *self) {
    material *unwanted = (material *)self;
    free_set(r, &unwanted->set);
    free_allocation(r, &unwanted->block);
    cadre_free(r->store.host, unwanted);
}

void *make_material(void *self, const cadre_material_desc *desc, void *const *textures,
                    cadre_error *error) {
    renderer *r = self;
    material *made = cadre_allocate(r->store.host, 1, sizeof *made);
    if (!made) {
        cadre_fail(error, "out of memory for a material");
        return NULL;
    }
    made->head.destroy = destroy_material;
    cadre_material_block block = cadre_material_block_of(desc);
    upload staged;
    if (!allocate_buffer(r, MEMORY_STATIC, sizeof block, &made->block, error) ||
        !allocate_set(r, SET_MATERIAL, &made->set, error) ||
        !begin_upload(r, sizeof block, &staged, error)) {
        destroy_material(r, &made->head);
        return NULL;
    }
    memcpy(staged.mapped, &block, sizeof block);
    VkBufferCopy copy = {staged.offset, made->block.offset, sizeof block};
    r->vk.vkCmdCopyBuffer(staged.commands, staged.buffer, made->block.buffer, 1, &copy);
    write_block(r, made->set,
                (VkDescriptorBufferInfo){made->block.buffer, made->block.offset, sizeof block});
    for (uint32_t slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        const cadre_map *map = &desc->maps[slot];
        const texture *read = textures[slot] ? textures[slot] : r->frames.white;
        write_picture(r, made->set, 1 + slot, read->picture.view,
                      r->descriptors.samplers[map->wrap_u][map->wrap_v][map->nearest & 1]);
    }
    return made;
}
