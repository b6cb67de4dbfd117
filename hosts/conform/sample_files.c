// Writes the sample game.
#include "sample_files.h"

#include <os/folders.h>
#include <os/output_file.h>

#include <errno.h>
#include <stdlib.h>

static const struct {
    float corners[8][3];
    uint16_t indices[36];
    float times[2];
    float places[2][3];
} buffer = {
    {{-0.5f, -0.5f, -0.5f},
     {0.5f, -0.5f, -0.5f},
     {-0.5f, 0.5f, -0.5f},
     {0.5f, 0.5f, -0.5f},
     {-0.5f, -0.5f, 0.5f},
     {0.5f, -0.5f, 0.5f},
     {-0.5f, 0.5f, 0.5f},
     {0.5f, 0.5f, 0.5f}},
    {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
     2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5},
    {0, 1},
    {{0, 0, 0}, {0, 2, 0}},
};

// Each ' stands for a ".
#define CUBE                                                                                       \
    "{'asset': {'version': '2.0'}, 'buffers': [{'uri': '" SAMPLE_BUFFER "', 'byteLength': 200}],"  \
    " 'bufferViews': [{'buffer': 0, 'byteLength': 200}], 'accessors': ["                           \
    " {'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 8,"                        \
    "  'min': [-0.5, -0.5, -0.5], 'max': [0.5, 0.5, 0.5]},"                                        \
    " {'bufferView': 0, 'byteOffset': 96, 'componentType': 5123, 'type': 'SCALAR', 'count': 36},"  \
    " {'bufferView': 0, 'byteOffset': 168, 'componentType': 5126, 'type': 'SCALAR', 'count': 2,"   \
    "  'min': [0], 'max': [1]},"                                                                   \
    " {'bufferView': 0, 'byteOffset': 176, 'componentType': 5126, 'type': 'VEC3', 'count': 2}],"   \
    " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}], 'scene': 0,"

static const char *const texts[][2] = {
    {"game.json", "{'plugins': [], 'level': '" SAMPLE_LEVEL "'}"},
    {SAMPLE_LEVEL, CUBE " 'scenes': [{'nodes': [0, 1]}], 'nodes': ["
                        " {'mesh': 0, 'translation': [0, -0.5, 0], 'scale': [20, 1, 20]},"
                        " {'mesh': 0, 'translation': [0, 1.5, -3], 'scale': [1, 3, 14]}]}"},
    {SAMPLE_RIG, CUBE " 'scenes': [{'nodes': [0]}], 'nodes': ["
                      " {'name': 'base', 'mesh': 0, 'children': [1]},"
                      " {'name': 'arm', 'translation': [0, 1, 0]}],"
                      " 'animations': [{'name': 'lift', 'samplers': [{'input': 2, 'output': 3}],"
                      " 'channels': [{'sampler': 0,"
                      "               'target': {'node': 0, 'path': 'translation'}}]}]}"},
    {SAMPLE_JUNK_SOUND, "RIFF, and then no sound"},
};

enum {
    SOUND_RATE = 8000,
    SOUND_BYTES = SOUND_RATE / 10 * 2,
};

static const struct {
    char riff[4];
    uint32_t riff_size;
    char wave_and_format[8];
    uint32_t format_size;
    uint16_t coding, channels;
    uint32_t rate, bytes_per_second;
    uint16_t frame_size, bits;
    char data[4];
    uint32_t data_size;
    uint8_t samples[SOUND_BYTES];
} sound = {{'R', 'I', 'F', 'F'},
           sizeof sound - 8,
           {'W', 'A', 'V', 'E', 'f', 'm', 't', ' '},
           16,
           1,
           1,
           SOUND_RATE,
           2 * SOUND_RATE,
           2,
           16,
           {'d', 'a', 't', 'a'},
           SOUND_BYTES,
           {0}};

static bool write_file(const char *folder, const char *name, const void *bytes, size_t size,
                       cadre_error *error) {
    cadre_path path = cadre_path_join(folder, name);
    FILE *file = fopen(path.text, "wb");
    if (!file) {
        return cadre_output_refuse(path.text, error);
    }
    fwrite(bytes, 1, size, file);
    return cadre_output_close(file, path.text, error);
}

static bool write_text(const char *folder, const char *name, const char *text, cadre_error *error) {
    char json[2048];
    snprintf(json, sizeof json, "%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return write_file(folder, name, json, strlen(json), error);
}

bool sample_files_create(char folder[PATH_MAX], cadre_error *error) {
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, PATH_MAX, "%s/cadre-conform-XXXXXX",
             temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) {
        cadre_fail(error, "%s: %s", folder, strerror(errno));
        folder[0] = '\0';
        return false;
    }
    for (uint32_t i = 0; i < CADRE_COUNT(texts); i++) {
        if (!write_text(folder, texts[i][0], texts[i][1], error)) {
            return false;
        }
    }
    return write_file(folder, SAMPLE_BUFFER, &buffer, sizeof buffer, error) &&
           write_file(folder, SAMPLE_SOUND, &sound, sizeof sound, error);
}

void sample_files_remove(const char *folder) {
    cadre_folder_listing listing;
    if (!*folder || !cadre_folder_list(folder, &listing)) {
        return;
    }
    for (uint32_t i = 0; i < listing.count; i++) {
        remove(cadre_path_join(folder, listing.names[i]).text);
    }
    cadre_folder_listing_free(&listing);
    remove(folder);
}
