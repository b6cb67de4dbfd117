// Reads a text file in whichever encoding its editor chose.
#include <game/json_text.h>

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

typedef struct bytes {
    char *data; ///< With room for a terminator.
    size_t size;
} bytes;

/// The stream may be a pipe, so its size is not known beforehand.
static bool read_stream(FILE *stream, bytes *content, cadre_error *error) {
    for (size_t capacity = 1 << 16; !feof(stream); capacity *= 2) {
        capacity = capacity > CADRE_MAX_TEXT_FILE_SIZE ? CADRE_MAX_TEXT_FILE_SIZE + 1 : capacity;
        char *data = realloc(content->data, capacity + 1);
        if (!data) {
            return cadre_fail(error, "out of memory");
        }
        content->data = data;
        content->size += fread(data + content->size, 1, capacity - content->size, stream);
        if (ferror(stream)) {
            return cadre_fail(error, "%s", strerror(errno));
        }
        if (content->size > CADRE_MAX_TEXT_FILE_SIZE) {
            return cadre_fail(error, "larger than the limit of %u MiB for a text file",
                              CADRE_MAX_TEXT_FILE_SIZE >> 20);
        }
    }
    return true;
}

/// Null for UTF-8. Without a byte-order mark, the zeros around the first character, which is ASCII
/// in JSON, tell the encodings apart.
static const char *wide_encoding(const bytes *content) {
    const char *data = content->data;
    if (content->size < 4) {
        return NULL;
    }
    bool little = memcmp(data, "\xff\xfe", 2) == 0 || (data[0] && !data[1]);
    bool big = memcmp(data, "\xfe\xff", 2) == 0 || (!data[0] && data[1]);
    if (little) {
        return data[2] || data[3] ? "UTF-16LE" : "UTF-32LE";
    }
    return big ? "UTF-16BE" : !data[0] && data[3] ? "UTF-32BE" : NULL;
}

static bool convert_to_utf8(bytes *content, const char *encoding, cadre_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return cadre_fail(error, "this system cannot read %s; save the file as UTF-8", encoding);
    }
    size_t room = content->size * 2;
    char *converted = malloc(room + 1);
    char *from = content->data;
    char *to = converted;
    size_t left = content->size;
    bool whole = converted && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (!converted) {
        return cadre_fail(error, "out of memory");
    }
    size_t stopped_at = content->size - left;
    free(content->data);
    *content = (bytes){converted, (size_t)(to - converted)};
    return whole || cadre_fail(error, "the %s text is broken at byte %zu", encoding, stopped_at);
}

static void drop_mark_and_carriage_returns(char *text) {
    const char *from = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    for (; *from; from++) {
        if (*from != '\r') {
            *text++ = *from;
        } else if (from[1] != '\n') {
            *text++ = '\n';
        }
    }
    *text = '\0';
}

static bool decode(bytes *content, cadre_error *error) {
    const char *encoding = wide_encoding(content);
    if (encoding && !convert_to_utf8(content, encoding, error)) {
        return false;
    }
    if (!content->data || memchr(content->data, '\0', content->size)) {
        return cadre_fail(error, "this is not a text file");
    }
    content->data[content->size] = '\0';
    drop_mark_and_carriage_returns(content->data);
    return true;
}

char *cadre_text_file_read(const char *path, cadre_error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        cadre_fail(error, "%s: %s", path, strerror(errno));
        return NULL;
    }
    bytes content = {0};
    bool read = read_stream(stream, &content, error) && decode(&content, error);
    fclose(stream);
    if (!read) {
        free(content.data);
        cadre_fail(error, "%s: %s", path, error->message);
        return NULL;
    }
    return content.data;
}
