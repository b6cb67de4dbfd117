// The gltf plugin under a watchful host, and the files that it is given.
#include "fixture.h"

#include <ctype.h>
#include <malloc.h>
#include <stdlib.h>

void add_tests(Suite *suite) {
    add_geometry_tests(suite);
    add_rig_tests(suite);
    add_material_tests(suite);
    add_lod_tests(suite);
    add_extras_tests(suite);
    add_refusal_tests(suite);
    add_cost_tests(suite);
    add_real_file_tests(suite);
}

static void keep_warning(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)plugin, (void)severity;
    fixture *f = user;
    size_t length = strlen(f->warnings);
    snprintf(f->warnings + length, sizeof f->warnings - length, "%s\n", text);
}

static void *watch_allocation(void *user, const char *plugin, void *block, uint64_t size) {
    fixture *f = user;
    bool watched = plugin && f->reader.read;
    void *moved = NULL;
    if (size) {
        if (watched) {
            f->largest_allocation = size > f->largest_allocation ? size : f->largest_allocation;
        }
        if ((watched && ++f->allocation_count == f->failing_allocation) ||
            posix_memalign(&moved, 64, size) != 0) {
            return NULL;
        }
        if (block) {
            size_t old_size = malloc_usable_size(block);
            memcpy(moved, block, old_size < size ? old_size : size);
        }
    }
    f->live_blocks += watched ? (moved != NULL) - (block != NULL) : 0;
    free(block);
    return moved;
}

fixture *open_fixture(void) {
    fixture *f = calloc(1, sizeof *f);
    ck_assert_ptr_nonnull(f);
    cadre_registry_options options = {
        .threads = 1, .user = f, .log = keep_warning, .reallocate = watch_allocation};
    f->registry = open_plugins(&options, CADRE_NAMES("gltf"));
    ck_assert(cadre_registry_find(f->registry, CADRE_MODEL_READER, &f->reader, sizeof f->reader));
    f->document = json_object();
    set(f, "asset/version", "'2.0'");
    set(f, "nodes/0/mesh", "0");
    set(f, PRIMITIVE "attributes/POSITION", "%d",
        add_accessor(f, "VEC3", FLOAT, 3, ARRAY(float, 0, 0, 0, 1, 0, 0, 0, 1, 0)));
    return f;
}

static void release_model(fixture *f) {
    f->reader.release(f->reader.self, f->model);
    f->model = NULL;
    ck_assert_int_eq(f->live_blocks, 0);
}

void close_fixture(fixture *f) {
    release_model(f);
    cadre_registry_destroy(f->registry);
    json_decref(f->document);
    free(f);
}

static json_t *child_of(json_t *parent, const char *key) {
    return json_is_array(parent) ? json_array_get(parent, strtoul(key, NULL, 10))
                                 : json_object_get(parent, key);
}

static void set_child(json_t *parent, const char *key, json_t *value) {
    size_t index = strtoul(key, NULL, 10);
    if (json_is_null(value)) {
        ck_assert_int_eq(json_object_del(parent, key), 0);
    } else if (json_is_object(parent)) {
        json_object_set_new(parent, key, value);
    } else if (index == json_array_size(parent)) {
        json_array_append_new(parent, value);
    } else {
        ck_assert_int_eq(json_array_set_new(parent, index, value), 0);
    }
}

void set(fixture *f, const char *path, const char *format, ...) {
    char text[2048], keys[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    ck_assert_msg(value, "not JSON: %s", text);
    snprintf(keys, sizeof keys, "%s", path);
    json_t *parent = f->document;
    char *key = keys;
    for (char *slash; (slash = strchr(key, '/')); key = slash + 1) {
        *slash = '\0';
        if (!child_of(parent, key)) {
            set_child(parent, key, isdigit(slash[1]) ? json_array() : json_object());
        }
        parent = child_of(parent, key);
    }
    set_child(parent, key, value);
}

static test_path next_entry(const fixture *f, const char *table, int *index) {
    test_path path;
    *index = (int)json_array_size(json_object_get(f->document, table));
    snprintf(path.text, sizeof path.text, "%s/%d", table, *index);
    return path;
}

int add_view(fixture *f, const void *data, size_t size) {
    int index;
    ck_assert_uint_le(f->binary_size + size, sizeof f->binary);
    memcpy(f->binary + f->binary_size, data, size);
    set(f, next_entry(f, "bufferViews", &index).text,
        "{'buffer': 0, 'byteOffset': %u, 'byteLength': %zu}", f->binary_size, size);
    f->binary_size += (size + 3) / 4 * 4;
    set(f, "buffers/0/byteLength", "%u", f->binary_size);
    return index;
}

int add_accessor(fixture *f, const char *type, int component, int count, const void *data,
                 size_t size) {
    int index, view = add_view(f, data, size);
    set(f, next_entry(f, "accessors", &index).text,
        "{'bufferView': %d, 'type': '%s', 'componentType': %d, 'count': %d}", view, type, component,
        count);
    return index;
}

test_path write_file(const char *name, const void *data, size_t size) {
    test_path path = scratch_path(name);
    // Truncating a file makes some file systems wait for the disk.
    remove(path.text);
    FILE *file = fopen(path.text, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(data, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

uint8_t *pack_glb(fixture *f, size_t *size) {
    uint32_t length = (uint32_t)(json_dumpb(f->document, NULL, 0, JSON_COMPACT) + 3) / 4 * 4;
    *size = 28 + length + f->binary_size;
    uint8_t *file = malloc(*size);
    ck_assert_ptr_nonnull(file);
    memset(file, ' ', *size);
    memcpy(file, (uint32_t[]){0x46546c67, 2, (uint32_t)*size, length, 0x4e4f534a}, 20);
    json_dumpb(f->document, (char *)file + 20, length, JSON_COMPACT);
    memcpy(file + 20 + length, (uint32_t[]){f->binary_size, 0x004e4942}, 8);
    memcpy(file + 28 + length, f->binary, f->binary_size);
    return file;
}

const cadre_model *try_file(fixture *f, const char *path, cadre_error *error) {
    release_model(f);
    f->warnings[0] = '\0';
    f->allocation_count = 0;
    f->model = (f->undrawn ? f->reader.read_undrawn : f->reader.read)(f->reader.self, path, error);
    if (f->model) {
        check_invariants(f->model);
    } else {
        ck_assert_msg(strncmp(error->message, path, strlen(path)) == 0, "%s", error->message);
    }
    return f->model;
}

const cadre_model *try_document(fixture *f, cadre_error *error) {
    size_t size;
    uint8_t *file = pack_glb(f, &size);
    test_path path = write_file("model.glb", file, size);
    free(file);
    return try_file(f, path.text, error);
}

const cadre_model *load_file(fixture *f, const char *path) {
    assert_ok(try_file(f, path, &error));
    return f->model;
}

/// The fuzzer starts from every sound model that these tests make.
static void keep_as_seed(const fixture *f) {
    static int count;
    const char *folder = getenv("CADRE_FUZZ_SEEDS");
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s-%u-%d", folder ? folder : "", tcase_name(),
             f->binary_size, count++);
    FILE *file = folder ? fopen(path.text, "wb") : NULL;
    if (file) {
        json_dumpf(f->document, file, JSON_COMPACT);
        fputc(0, file);
        fwrite(f->binary, 1, f->binary_size, file);
        fclose(file);
    }
}

const cadre_model *load_document(fixture *f) {
    keep_as_seed(f);
    assert_ok(try_document(f, &error));
    return f->model;
}

cadre_affine node_at_rest(const cadre_model *model, uint32_t node) {
    return cadre_affine_mul(&model->rest_palette[model->nodes[node].bone],
                            &model->nodes[node].from_bone);
}

void assert_near(const void *actual, const float *expected, size_t size, float tolerance,
                 int line) {
    ck_assert_ptr_nonnull(actual);
    for (size_t i = 0; i < size / sizeof(float); i++) {
        float number;
        memcpy(&number, (const char *)actual + i * sizeof number, sizeof number);
        ck_assert_msg(fabsf(number - expected[i]) <= tolerance, "line %d: [%zu] is %g, not %g",
                      line, i, (double)number, (double)expected[i]);
    }
}
