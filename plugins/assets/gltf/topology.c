// A primitive's indices, with strips, fans and loops turned into lists.
#include "meshes.h"

#include <inttypes.h>

typedef enum primitive_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
} primitive_mode;

/// Left-over indices that make no whole line or triangle are dropped.
static uint64_t list_length(uint32_t mode, uint64_t count) {
    switch (mode) {
    case MODE_POINTS:
        return count;
    case MODE_LINES:
        return count - count % 2;
    case MODE_LINE_LOOP:
        return count < 2 ? 0 : count * 2;
    case MODE_LINE_STRIP:
        return (count - 1) * 2;
    case MODE_TRIANGLES:
        return count - count % 3;
    default:
        return count < 3 ? 0 : (count - 2) * 3;
    }
}

/// Which of the primitive's `count` indices stands at a position in the list.
static uint32_t source_of(uint32_t mode, uint32_t position, uint32_t count) {
    uint32_t triangle = position / 3, corner = position % 3;
    switch (mode) {
    case MODE_LINE_LOOP:
    case MODE_LINE_STRIP:
        return (position / 2 + position % 2) % count;
    case MODE_TRIANGLE_STRIP:
        // Every other triangle is turned over, so that all face the same way.
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    case MODE_TRIANGLE_FAN:
        return corner == 2 ? 0 : triangle + corner + 1;
    default:
        return position;
    }
}

uint32_t *allocate_indices(const item *place, uint64_t count) {
    place->reader->index_count += count;
    within_limit(place, NULL, place->reader->index_count, MAX_INDICES, "indices");
    return allocate(place, FOR_MODEL, count, sizeof(uint32_t));
}

static const uint32_t *read_indices(const accessor *source, uint32_t vertex_count) {
    uint32_t *indices = allocate(&source->place, FOR_STEP, source->count, sizeof *indices);
    if (!read_wholes(source, indices)) {
        return NULL;
    }
    for (uint32_t i = 0; i < source->count; i++) {
        if (indices[i] >= vertex_count) {
            record_error(&source->place, NULL,
                         "element %" PRIu32 " names vertex %" PRIu32 ", but there are %" PRIu32, i,
                         indices[i], vertex_count);
            return NULL;
        }
    }
    return indices;
}

bool read_topology(const primitive *p) {
    cadre_mesh_desc *mesh = p->mesh;
    uint32_t mode = get_whole(&p->source, "mode", MODE_TRIANGLES);
    if (mode > MODE_TRIANGLE_FAN) {
        return refuse(&p->source, "mode", "must be from 0 to 6");
    }
    bool indexed = has(&p->source, "indices");
    accessor source = {.place = p->source, .count = mesh->vertex_count};
    if (indexed && !open_accessor(&p->source, "indices", 1, &source)) {
        return false;
    }
    uint64_t length = list_length(mode, source.count);
    uint32_t *list = allocate_indices(&source.place, length);
    const uint32_t *given = indexed ? read_indices(&source, mesh->vertex_count) : NULL;
    if (p->source.reader->failed) {
        return false;
    }
    for (uint32_t i = 0; i < length; i++) {
        uint32_t position = source_of(mode, i, source.count);
        list[i] = given ? given[position] : position;
    }
    mesh->topology = mode == MODE_POINTS     ? CADRE_POINTS
                     : mode < MODE_TRIANGLES ? CADRE_LINES
                                             : CADRE_TRIANGLES;
    mesh->indices = list;
    mesh->index_count = (uint32_t)length;
    return true;
}
