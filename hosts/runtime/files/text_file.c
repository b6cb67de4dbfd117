// Reads a text file, and converts it if it begins with a byte-order mark.
#include "text_file.h"

#include "text/json_text.h"

#include <os/input_file.h>

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool begins_with(const cadre_input_content *content, const char *mark, size_t size) {
    return content->size >= size && memcmp(content->data, mark, size) == 0;
}

/// Null without a mark. iconv reads the byte order from the mark itself.
static const char *marked_encoding(const cadre_input_content *content) {
    if (begins_with(content, "\xff\xfe\0\0", 4) || begins_with(content, "\0\0\xfe\xff", 4)) {
        return "UTF-32";
    }
    if (begins_with(content, "\xff\xfe", 2) || begins_with(content, "\xfe\xff", 2)) {
        return "UTF-16";
    }
    return NULL;
}

static bool convert_to_utf8(cadre_input_content *content, const char *encoding,
                            cadre_error *error) {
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
    *to = '\0';
    size_t stopped_at = content->size - left;
    free(content->data);
    *content = (cadre_input_content){converted, (size_t)(to - converted)};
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

static bool decode(cadre_input_content *content, cadre_error *error) {
    const char *encoding = marked_encoding(content);
    if (encoding && !convert_to_utf8(content, encoding, error)) {
        return false;
    }
    if (memchr(content->data, '\0', content->size)) {
        return cadre_fail(error, "it has zero bytes, so it is not a text file, or is UTF-16 or "
                                 "UTF-32 without a byte-order mark; save the file as UTF-8");
    }
    drop_mark_and_carriage_returns(content->data);
    return true;
}

char *cadre_text_file_read(const char *path, cadre_error *error) {
    cadre_input_content content;
    if (!cadre_input_read(path, CADRE_MAX_TEXT_FILE_MIB, &content, error) ||
        !decode(&content, error)) {
        free(content.data);
        cadre_fail(error, "%s: %s", path, error->message);
        return NULL;
    }
    return content.data;
}

json_t *cadre_json_file_read(const char *path, cadre_error *error) {
    char *text = cadre_text_file_read(path, error);
    json_t *root = text ? cadre_json_parse(text, path, 1, error) : NULL;
    free(text);
    return root;
}
