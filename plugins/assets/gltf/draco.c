// KHR_draco_mesh_compression: a primitive's triangles and attributes from one compressed view.
#include "buffers.h"
#include "draco_decoder.h"
#include "meshes.h"

bool open_draco(primitive *p, const item *extension) {
    bytes packed;
    cadre_error cause;
    p->draco_attributes = member(extension, "attributes");
    need_whole(&p->draco_attributes, "POSITION");
    if (!load_view(extension, &packed) || !charge(extension, packed.size)) {
        return false;
    }
    allowance memory = allowance_left(extension);
    p->draco = draco_decode(packed.data, packed.size, &memory, &cause);
    if (!can_afford(extension, memory.asked)) {
        return false;
    }
    if (!p->draco) {
        return refuse(extension, NULL, "%s", cause.message);
    }
    uint32_t vertex_count = draco_vertex_count(p->draco);
    uint64_t index_count = 3ull * draco_triangle_count(p->draco);
    within_limit(extension, NULL, vertex_count, MAX_VERTICES, "vertices");
    uint32_t *indices = allocate_indices(extension, index_count);
    if (!indices) {
        return false;
    }
    draco_copy_indices(p->draco, indices);
    for (uint64_t i = 0; i < index_count; i++) {
        if (indices[i] >= vertex_count) {
            return refuse(extension, NULL, "a triangle names a vertex that is not there");
        }
    }
    p->mesh->indices = indices;
    p->mesh->index_count = (uint32_t)index_count;
    return vertex_count > 0 || refuse(extension, NULL, "has no vertices");
}

bool substitute_draco_attribute(const primitive *p, const char *name, accessor *opened) {
    uint32_t id = need_whole(&p->draco_attributes, name);
    draco_attribute attribute;
    if (!draco_describe(p->draco, id, &attribute) || attribute.width != opened->width) {
        return refuse(&p->draco_attributes, name, "the compressed data has no such attribute");
    }
    // Compression can split or merge vertices, and not every exporter corrects its counts.
    opened->count = draco_vertex_count(p->draco);
    opened->component = attribute.component;
    opened->stride = attribute.element_size;
    uint8_t *elements = allocate(&opened->place, FOR_STEP, opened->count, opened->stride);
    opened->data = elements;
    return elements && (draco_copy_attribute(p->draco, id, elements) ||
                        refuse(&p->draco_attributes, name, "the compressed data is damaged"));
}

void close_draco(primitive *p) {
    draco_release(p->draco);
    p->draco = NULL;
}
