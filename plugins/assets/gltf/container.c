// The outer file: JSON alone, or a GLB with a binary chunk. Other formats get advice.
#include "files.h"
#include "json_repair.h"
#include "steps.h"

#include <os/paths.h>

#include <errno.h>

#define EXPORT_ADVICE "open it in Blender and use File > Export > glTF 2.0"
#define GLB_HEADER_SIZE 12
#define CHUNK_HEADER_SIZE 8

/// The most that one takes. Jansson's allocator is the whole process's, so it cannot be watched.
#define JANSSON_BYTES_PER_VALUE 256

static bool starts_with(bytes file, const char *text) {
    return file.size >= strlen(text) && memcmp(file.data, text, strlen(text)) == 0;
}

static bytes after(bytes whole, uint64_t count) {
    return (bytes){whole.data + count, whole.size - count};
}

static uint32_t word_at(bytes file, uint64_t offset) {
    uint32_t word;
    memcpy(&word, file.data + offset, sizeof word);
    return word;
}

static bool refuse_version_1(reader *r) {
    return refuse(&r->root, NULL,
                  "is glTF 1, and only glTF 2.0 is read: export it again, or convert it with "
                  "gltf-pipeline");
}

static bool refuse_other_format(reader *r, bytes file) {
    static const struct {
        const char *name, *suffix, *signature;
    } formats[] = {
        {"an FBX", ".fbx", "Kaydara FBX"}, {"an FBX", ".fbx", "; FBX"},
        {"a .blend", ".blend", "BLENDER"}, {"an OBJ", ".obj", "# Blender"},
        {"an OBJ", ".obj", "mtllib "},     {"an OBJ", ".obj", "v "},
        {"a Collada", ".dae", "<?xml"},    {"an STL", ".stl", "solid "},
    };
    for (uint32_t i = 0; i < CADRE_COUNT(formats); i++) {
        if (starts_with(file, formats[i].signature) ||
            cadre_path_has_extension(r->path, formats[i].suffix)) {
            return refuse(&r->root, NULL, "is %s file, and only glTF is read: " EXPORT_ADVICE,
                          formats[i].name);
        }
    }
    if (starts_with(file, "version https://git-lfs")) {
        return refuse(&r->root, NULL, "is a Git LFS pointer: fetch the model with git lfs pull");
    }
    if (starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff")) {
        return refuse(&r->root, NULL, "is UTF-16 text: save it as UTF-8");
    }
    return refuse(&r->root, NULL, file.size ? "is not glTF: " EXPORT_ADVICE : "is empty");
}

static bool split_glb(reader *r, bytes file, bytes *json) {
    if (file.size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE || word_at(file, 8) > file.size) {
        return refuse(&r->root, "header", "the file is cut short, at %llu bytes",
                      (unsigned long long)file.size);
    }
    if (word_at(file, 4) != 2) {
        return word_at(file, 4) == 1
                   ? refuse_version_1(r)
                   : refuse(&r->root, "header", "GLB version %u is not 2", word_at(file, 4));
    }
    uint64_t end = word_at(file, 8);
    uint64_t offset = GLB_HEADER_SIZE;
    for (int chunk = 0; chunk < 2 && offset + CHUNK_HEADER_SIZE <= end; chunk++) {
        const uint8_t *type = file.data + offset + 4;
        bytes content = {file.data + offset + CHUNK_HEADER_SIZE, word_at(file, offset)};
        offset += CHUNK_HEADER_SIZE + content.size;
        if (offset > end) {
            return refuse(&r->root, "header", "chunk %d runs past the end of the file", chunk);
        }
        if (chunk == 0 && memcmp(type, "JSON", 4) == 0) {
            *json = content;
        } else if (chunk == 1 && memcmp(type, "BIN", 4) == 0) {
            r->binary_chunk = content;
        }
    }
    // Some exporters pad with zeros instead of spaces.
    while (json->size && json->data[json->size - 1] == 0) {
        json->size--;
    }
    return json->size || refuse(&r->root, "header", "the first chunk is not JSON");
}

/// Bounds the memory and the stack that the parser will use.
static bool check_json_size(reader *r, bytes json) {
    uint64_t values = 0, depth = 0, deepest = 0;
    bool quoted = false;
    for (uint64_t i = 0; i < json.size; i++) {
        uint8_t letter = json.data[i];
        if (quoted) {
            i += letter == '\\';
            quoted = letter != '"';
        } else if (letter == '"') {
            quoted = true;
        } else if (letter == '{' || letter == '[') {
            values++;
            depth++;
            deepest = depth > deepest ? depth : deepest;
        } else if (letter == '}' || letter == ']') {
            depth -= depth > 0;
        } else {
            values += letter == ',';
        }
    }
    return within_limit(&r->root, NULL, deepest, MAX_JSON_DEPTH, "levels of JSON nesting") &&
           within_limit(&r->root, NULL, values, MAX_JSON_VALUES, "JSON values") &&
           charge(&r->root, values * JANSSON_BYTES_PER_VALUE + json.size);
}

static bool looks_like_json(bytes text) {
    while (text.size && text.data[0] && strchr(" \t\r\n", text.data[0])) {
        text = after(text, 1);
    }
    return starts_with(text, "{");
}

static bool check_version(reader *r) {
    item asset = member(&r->root, "asset");
    json_t *number = json_object_get(asset.json, "version");
    const char *version = json_number_value(number) == 1 ? "1" : get_text(&asset, "version", NULL);
    if (!version) {
        return refuse(&asset, "version", "is missing, so this is not glTF 2.0");
    }
    if (version[0] == '1') {
        return refuse_version_1(r);
    }
    if (strncmp(version, "2.", 2) != 0 && strcmp(version, "2") != 0) {
        return refuse(&asset, "version", "is %.20s, and only glTF 2.0 is read", version);
    }
    const char *least = get_text(&asset, "minVersion", "2.0");
    if (strcmp(least, "2.0") != 0) {
        return refuse(&asset, "minVersion", "is %.20s, and only glTF 2.0 is read", least);
    }
    return !r->failed;
}

static bool parse_json(reader *r, bytes json) {
    json_error_t problem;
    errno = 0;
    r->root.json = json_loadb((const char *)json.data, json.size, 0, &problem);
    if (!r->root.json && errno != ENOMEM && repair_json(&r->root, json, &json)) {
        r->root.json = json_loadb((const char *)json.data, json.size, 0, &problem);
    }
    // Without memory Jansson blames the text, or goes on without some of it.
    if (errno == ENOMEM || (!r->root.json && !problem.text[0])) {
        return refuse(&r->root, NULL, "out of memory for its JSON");
    }
    end_step(r);
    if (r->root.json) {
        return true;
    }
    bool is_utf8 = json_error_code(&problem) != json_error_invalid_utf8;
    return refuse(&r->root, NULL, "JSON line %d, column %d: %s", problem.line, problem.column,
                  is_utf8 ? problem.text : "this is not UTF-8 text; save the file as UTF-8");
}

bool read_container(reader *r) {
    bytes file, json = {0};
    cadre_error cause;
    if (!load_file(&r->root, r->path, FOR_READING, &file, &cause)) {
        return refuse(&r->root, NULL, "%s", cause.message);
    }
    if (starts_with(file, "glTF")) {
        if (!split_glb(r, file, &json)) {
            return false;
        }
    } else {
        json = starts_with(file, "\xef\xbb\xbf") ? after(file, 3) : file;
        if (!looks_like_json(json)) {
            return refuse_other_format(r, file);
        }
    }
    return check_json_size(r, json) && parse_json(r, json) && check_version(r);
}
