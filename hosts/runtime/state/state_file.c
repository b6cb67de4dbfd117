// Reads and writes the files of saves and replays.
#include "state_file.h"

#include <os/file_stamp.h>
#include <os/input_file.h>

#include <errno.h>
#include <string.h>

#define MAGIC_SIZE 8
#define MAX_FILE_SIZE ((size_t)4 << 30)
#define READ_SIZE ((size_t)1 << 20)

const state_format cadre_save_format = {{"a save", "CADRESAV"}, 1};
const state_format cadre_replay_format = {{"a replay", "CADREREP"}, 1};

void state_file_put_head(cadre_bytes *bytes, const state_format *format) {
    cadre_put(bytes, format->kind.beginning, MAGIC_SIZE);
    cadre_put_number(bytes, format->version);
}

static bool has_magic(const cadre_bytes *bytes, const state_format *format) {
    return bytes->size >= MAGIC_SIZE &&
           memcmp(bytes->data, format->kind.beginning, MAGIC_SIZE) == 0;
}

static bool read_more(FILE *file, cadre_bytes *bytes, size_t size) {
    uint8_t *room = cadre_bytes_extend(bytes, size);
    if (room) {
        bytes->size -= size - fread(room, 1, size, file);
    }
    return room && !ferror(file);
}

bool state_file_is(const char *path, const state_format *format) {
    FILE *file = cadre_input_open(path, NULL, &(cadre_error){{0}});
    cadre_bytes bytes = {0};
    bool is = file && read_more(file, &bytes, MAGIC_SIZE) && has_magic(&bytes, format);
    if (file) {
        fclose(file);
    }
    cadre_bytes_free(&bytes);
    return is;
}

/// `size` is 0 for a pipe.
static bool read_all(FILE *file, uint64_t size, const state_format *format, cadre_bytes *bytes,
                     cadre_error *error) {
    bool read = read_more(file, bytes, MAGIC_SIZE);
    if (read && !has_magic(bytes, format)) {
        const state_format *other =
            format == &cadre_save_format ? &cadre_replay_format : &cadre_save_format;
        return has_magic(bytes, other)
                   ? cadre_fail(error, "it is %s, not %s", other->kind.noun, format->kind.noun)
                   : cadre_fail(error, "it is %s, not %s of Cadre's",
                                bytes->size ? "some other file" : "empty", format->kind.noun);
    }
    bool fits = size <= MAX_FILE_SIZE;
    while (read && fits && !feof(file)) {
        read = read_more(file, bytes, READ_SIZE);
        fits = bytes->size <= MAX_FILE_SIZE;
    }
    if (!read) {
        return cadre_fail(error, "%s", bytes->failed ? "out of memory" : strerror(errno));
    }
    return fits || cadre_fail(error, "it is larger than the limit of %zu GiB", MAX_FILE_SIZE >> 30);
}

bool state_file_read(const char *path, const state_format *format, cadre_bytes *bytes,
                     cadre_reader *body, cadre_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return cadre_fail(error, "%s", strerror(errno));
    }
    bool read = read_all(file, cadre_file_stamp_of(path).size, format, bytes, error);
    fclose(file);
    if (!read) {
        return false;
    }
    *body = cadre_reader_of(bytes);
    cadre_take(body, MAGIC_SIZE);
    uint32_t version = (uint32_t)cadre_take_number(body, UINT32_MAX);
    if (body->failed) {
        return cadre_fail(error, "it is damaged or cut short");
    }
    return version == format->version ||
           cadre_fail(error, "it is %s of format %u, and this version of Cadre reads format %u",
                      format->kind.noun, version, format->version);
}
