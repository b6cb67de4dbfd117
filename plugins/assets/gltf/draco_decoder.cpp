// Draco's decoder, for C.
#include "draco_decoder.h"

#include <draco/compression/decode.h>

#include <cstring>

struct draco_mesh {
    draco::Mesh decoded;
};

// Draco allocates whatever a stream's counts ask for, and has no hook: 30 damaged bytes can
// take 30 GB, and the system then kills the game. So it is linked into this plugin, and the linker
// sends its `new` and `new[]` here.
static thread_local allowance *current;

extern "C" void *__real__Znwm(size_t size);
extern "C" void *__real__Znam(size_t size);

static size_t allowed(size_t size) {
    if (current && !allowance_take(current, size)) {
        throw std::bad_alloc();
    }
    return size;
}

extern "C" void *__wrap__Znwm(size_t size) {
    return __real__Znwm(allowed(size));
}

extern "C" void *__wrap__Znam(size_t size) {
    return __real__Znam(allowed(size));
}

static draco_mesh *decode(const uint8_t *data, size_t size, cadre_error *cause) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        auto mesh = std::make_unique<draco_mesh>();
        draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh->decoded);
        if (status.ok()) {
            return mesh.release();
        }
        cadre_fail(cause, "the compressed data is damaged (%s)", status.error_msg());
    } catch (const std::bad_alloc &) {
        cadre_fail(cause, "out of memory");
    } catch (...) {
        cadre_fail(cause, "the compressed data is damaged");
    }
    return nullptr;
}

draco_mesh *draco_decode(const uint8_t *data, size_t size, allowance *memory, cadre_error *cause) {
    current = memory;
    draco_mesh *mesh = decode(data, size, cause);
    current = nullptr;
    return mesh;
}

void draco_release(draco_mesh *mesh) {
    delete mesh;
}

uint32_t draco_vertex_count(const draco_mesh *mesh) {
    return mesh->decoded.num_points();
}

uint32_t draco_triangle_count(const draco_mesh *mesh) {
    return mesh->decoded.num_faces();
}

void draco_copy_indices(const draco_mesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face) {
        for (draco::PointIndex corner : mesh->decoded.face(face)) {
            *indices++ = corner.value();
        }
    }
}

static uint32_t component_of(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return 5120;
    case draco::DT_UINT8:
        return 5121;
    case draco::DT_INT16:
        return 5122;
    case draco::DT_UINT16:
        return 5123;
    case draco::DT_UINT32:
        return 5125;
    case draco::DT_FLOAT32:
        return 5126;
    default:
        return 0;
    }
}

static uint32_t element_size_of(const draco::PointAttribute *attribute) {
    return attribute->num_components() * draco::DataTypeLength(attribute->data_type());
}

bool draco_describe(const draco_mesh *mesh, uint32_t id, draco_attribute *described) {
    const draco::PointAttribute *attribute = mesh->decoded.GetAttributeByUniqueId(id);
    if (!attribute || !attribute->buffer() || !component_of(attribute->data_type())) {
        return false;
    }
    *described = {component_of(attribute->data_type()), attribute->num_components(),
                  element_size_of(attribute)};
    return true;
}

bool draco_copy_attribute(const draco_mesh *mesh, uint32_t id, uint8_t *elements) {
    const draco::PointAttribute *attribute = mesh->decoded.GetAttributeByUniqueId(id);
    uint32_t count = mesh->decoded.num_points();
    uint64_t size = element_size_of(attribute);
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < count) {
        return false;
    }
    for (draco::PointIndex point(0); point < count; ++point) {
        uint64_t offset = attribute->GetBytePos(attribute->mapped_index(point));
        if (offset + size > attribute->buffer()->data_size()) {
            return false;
        }
        std::memcpy(elements + point.value() * size, attribute->buffer()->data() + offset, size);
    }
    return true;
}
