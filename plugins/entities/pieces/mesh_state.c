#include "mesh_state.h"

#include <cadre/host.h>
#include <cadre/world.h>

#include <inttypes.h>
#include <xxhash.h>

enum {
    ROW_LENGTH = 64
};

typedef struct float_row {
    float values[ROW_LENGTH];
} float_row;

typedef struct index_row {
    uint32_t values[ROW_LENGTH];
} index_row;

static const cadre_field mesh_fields[] = {
    CADRE_FIELD(mesh_row, stamp),        CADRE_FIELD(mesh_row, serial),
    CADRE_FIELD(mesh_row, vertex_count), CADRE_FIELD(mesh_row, index_count),
    CADRE_FIELD(mesh_row, columns),      CADRE_FIELD(mesh_row, rows),
    CADRE_FIELD(mesh_row, spacing),      CADRE_FIELD(mesh_row, normals),
    CADRE_FIELD(mesh_row, uvs),          CADRE_FIELD(mesh_row, colours),
};
static const cadre_field float_fields[] = {CADRE_ARRAY_FIELD(float_row, values)};
static const cadre_field index_fields[] = {CADRE_ARRAY_FIELD(index_row, values)};

const cadre_table_desc mesh_table = {CADRE_TABLE("pieces.meshes", mesh_row, mesh_fields),
                                     .doc = "The meshes and height fields that pieces use."};
const cadre_table_desc float_table = {CADRE_TABLE("pieces.floats", float_row, float_fields),
                                      .doc = "Their positions, heights, normals, UVs and colours."};
const cadre_table_desc index_table = {CADRE_TABLE("pieces.indices", index_row, index_fields),
                                      .doc = "Their triangles."};

/// The key of the row that holds one of a mesh's numbers.
static uint64_t number_key(const mesh_row *mesh, size_t index) {
    return (uint64_t)mesh->serial << 32 | index / ROW_LENGTH;
}

static const mesh_row *find_mesh(mesh_store store, uint64_t key) {
    return key ? store.tables->find(store.tick, &mesh_table, CADRE_NO_OWNER, key) : NULL;
}

size_t mesh_float_count(const mesh_row *mesh) {
    return (size_t)mesh->vertex_count *
           ((mesh->columns ? 1 : 3) + 3 * mesh->normals + 2 * mesh->uvs + 4 * mesh->colours);
}

bool mesh_store_remove(mesh_store store, uint64_t key) {
    const mesh_row *mesh = find_mesh(store, key);
    if (!mesh) {
        return false;
    }
    uint64_t first = number_key(mesh, 0);
    for (uint64_t at = first; store.tables->remove(store.tick, &float_table, CADRE_NO_OWNER, at);) {
        at++;
    }
    for (uint64_t at = first; store.tables->remove(store.tick, &index_table, CADRE_NO_OWNER, at);) {
        at++;
    }
    return store.tables->remove(store.tick, &mesh_table, CADRE_NO_OWNER, key);
}

// Writing

/// One of a mesh's arrays of floats, which may be missing.
typedef struct float_array {
    const char *name;
    const void *values;
    uint32_t width;
} float_array;

static bool refuse(mesh_store store, uint64_t key, const cadre_error *cause) {
    cadre_stop(store.tick, "set the mesh %" PRIu64 ", but %s", key, cause->message);
    return false;
}

static bool check_finite(const float_array *array, uint32_t vertex_count, cadre_error *error) {
    const float *values = array->values;
    for (size_t i = 0; values && i < (size_t)vertex_count * array->width; i++) {
        if (!isfinite(values[i])) {
            return cadre_fail(error, "%s[%zu] is not finite", array->name, i / array->width);
        }
    }
    return true;
}

/// Both kinds of number have four bytes.
static void write_numbers(mesh_store store, const cadre_table_desc *table, mesh_row *mesh,
                          size_t first, const void *numbers, size_t count) {
    mesh->stamp = XXH3_64bits_withSeed(numbers, 4 * count, mesh->stamp);
    for (size_t done = 0; done < count;) {
        size_t place = (first + done) % ROW_LENGTH;
        size_t length = count - done < ROW_LENGTH - place ? count - done : ROW_LENGTH - place;
        char *row =
            store.tables->put(store.tick, table, CADRE_NO_OWNER, number_key(mesh, first + done));
        memcpy(row + 4 * place, (const char *)numbers + 4 * done, 4 * length);
        done += length;
    }
}

static bool write_mesh(mesh_store store, uint64_t key, mesh_row mesh, const float_array *arrays,
                       uint32_t array_count, const uint32_t *indices) {
    cadre_error cause = {"the key 0 stands for no mesh"};
    for (uint32_t i = 0; i < array_count; i++) {
        if (!key || !check_finite(&arrays[i], mesh.vertex_count, &cause)) {
            return refuse(store, key, &cause);
        }
    }
    mesh_store_remove(store, key);
    mesh_row *last = store.tables->put(store.tick, &mesh_table, CADRE_NO_OWNER, 0);
    mesh.serial = ++last->serial;
    size_t written = 0;
    for (const float_array *array = arrays; array < arrays + array_count; array++) {
        size_t count = array->values ? (size_t)mesh.vertex_count * array->width : 0;
        write_numbers(store, &float_table, &mesh, written, array->values, count);
        written += count;
    }
    write_numbers(store, &index_table, &mesh, 0, indices, mesh.index_count);
    *(mesh_row *)store.tables->put(store.tick, &mesh_table, CADRE_NO_OWNER, key) = mesh;
    return true;
}

static bool check_counts(const mesh_row *mesh, cadre_error *error) {
    if (mesh->vertex_count > CADRE_MAX_MESH_VERTICES ||
        mesh->index_count > CADRE_MAX_MESH_INDICES) {
        return cadre_fail(error, "it is past the limit of %u vertices or %u indices",
                          CADRE_MAX_MESH_VERTICES, CADRE_MAX_MESH_INDICES);
    }
    return mesh->index_count % 3 == 0 ||
           cadre_fail(error, "its %u indices are not three to a triangle", mesh->index_count);
}

static bool check_indices(const mesh_row *mesh, const uint32_t *indices, cadre_error *error) {
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        if (indices[i] >= mesh->vertex_count) {
            return cadre_fail(error, "indices[%u] is %u, and it has %u vertices", i, indices[i],
                              mesh->vertex_count);
        }
    }
    return true;
}

void mesh_store_set_mesh(mesh_store store, uint64_t key, const cadre_piece_mesh *given) {
    cadre_piece_mesh desc;
    cadre_read_sized(&desc, sizeof desc, given);
    mesh_row mesh = {.vertex_count = desc.vertex_count,
                     .index_count = desc.index_count,
                     .normals = desc.normals != NULL,
                     .uvs = desc.uvs != NULL,
                     .colours = desc.colours != NULL};
    cadre_error cause = {"its positions or indices are null"};
    if ((desc.vertex_count && !desc.positions) || (desc.index_count && !desc.indices) ||
        !check_counts(&mesh, &cause) || !check_indices(&mesh, desc.indices, &cause)) {
        refuse(store, key, &cause);
        return;
    }
    const float_array arrays[] = {{"positions", desc.positions, 3},
                                  {"normals", desc.normals, 3},
                                  {"uvs", desc.uvs, 2},
                                  {"colours", desc.colours, 4}};
    write_mesh(store, key, mesh, arrays, CADRE_COUNT(arrays), desc.indices);
}

static bool check_grid(const mesh_row *field, cadre_error *error) {
    if (field->columns < 2 || field->rows < 2 ||
        (uint64_t)field->columns * field->rows > CADRE_MAX_MESH_VERTICES) {
        return cadre_fail(error, "a height field has from 2 x 2 to %u points, not %u x %u",
                          CADRE_MAX_MESH_VERTICES, field->columns, field->rows);
    }
    return (field->spacing > 0 && isfinite(field->spacing * CADRE_MAX_MESH_VERTICES)) ||
           cadre_fail(error, "its spacing is %g", (double)field->spacing);
}

void mesh_store_set_field(mesh_store store, uint64_t key, const cadre_height_field *given) {
    cadre_height_field desc;
    cadre_read_sized(&desc, sizeof desc, given);
    mesh_row field = {.vertex_count = desc.columns * desc.rows,
                      .columns = desc.columns,
                      .rows = desc.rows,
                      .spacing = desc.spacing,
                      .colours = desc.colours != NULL};
    cadre_error cause = {"its heights are null"};
    if (!desc.heights || !check_grid(&field, &cause)) {
        refuse(store, key, &cause);
        return;
    }
    const float_array arrays[] = {{"heights", desc.heights, 1}, {"colours", desc.colours, 4}};
    write_mesh(store, key, field, arrays, CADRE_COUNT(arrays), NULL);
}

void mesh_store_set_height(mesh_store store, uint64_t key, uint32_t column, uint32_t row,
                           float height) {
    const mesh_row *found = find_mesh(store, key);
    if (!found || !found->columns || !isfinite(height)) {
        cadre_stop(store.tick, "set a height in the mesh %" PRIu64 ", but %s", key,
                   isfinite(height) ? "that is no height field" : "the height is not finite");
        return;
    }
    if (column < found->columns && row < found->rows) {
        mesh_row *field = store.tables->put(store.tick, &mesh_table, CADRE_NO_OWNER, key);
        size_t index = (size_t)row * field->columns + column;
        field->stamp += index;
        write_numbers(store, &float_table, field, index, &height, 1);
    }
}

// Reading

float mesh_store_height(mesh_store store, uint64_t key, uint32_t column, uint32_t row) {
    const mesh_row *field = find_mesh(store, key);
    if (!field || column >= field->columns || row >= field->rows) {
        return 0;
    }
    size_t index = (size_t)row * field->columns + column;
    const float_row *found =
        store.tables->find(store.tick, &float_table, CADRE_NO_OWNER, number_key(field, index));
    return found ? found->values[index % ROW_LENGTH] : 0;
}

/// With null `numbers` it only checks that they are there.
static bool read_numbers(mesh_store store, const cadre_table_desc *table, const mesh_row *mesh,
                         void *numbers, size_t count) {
    for (size_t first = 0; first < count; first += ROW_LENGTH) {
        const void *row =
            store.tables->find(store.tick, table, CADRE_NO_OWNER, number_key(mesh, first));
        if (!row) {
            return false;
        }
        if (numbers) {
            memcpy((char *)numbers + 4 * first, row,
                   4 * (count - first < ROW_LENGTH ? count - first : ROW_LENGTH));
        }
    }
    return true;
}

bool mesh_store_is_whole(mesh_store store, const mesh_row *mesh) {
    cadre_error ignored;
    if (mesh->columns &&
        (!check_grid(mesh, &ignored) || mesh->vertex_count != mesh->columns * mesh->rows ||
         mesh->index_count || mesh->normals || mesh->uvs)) {
        return false;
    }
    return check_counts(mesh, &ignored) &&
           read_numbers(store, &float_table, mesh, NULL, mesh_float_count(mesh)) &&
           read_numbers(store, &index_table, mesh, NULL, mesh->index_count);
}

bool mesh_store_read(mesh_store store, const mesh_row *mesh, float *floats, uint32_t *indices) {
    cadre_error ignored;
    size_t count = mesh_float_count(mesh);
    return read_numbers(store, &float_table, mesh, floats, count) &&
           read_numbers(store, &index_table, mesh, indices, mesh->index_count) &&
           check_finite(&(float_array){"", floats, 1}, (uint32_t)count, &ignored) &&
           check_indices(mesh, indices, &ignored);
}
