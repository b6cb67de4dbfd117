// Bytes from files and URIs.
#include "files.h"

#include "steps.h"

#include <os/folders.h>
#include <os/input_file.h>

#include <errno.h>
#include <strings.h>
#include <xxhash.h>

/// Files made on Windows often name their neighbours in the wrong letter case.
static void suggest_letter_case(const char *path, cadre_error *cause) {
    const char *name = cadre_path_name(path);
    cadre_folder_listing listing;
    cadre_folder_list(cadre_path_folder(path).text, &listing);
    for (uint32_t i = 0; i < listing.count; i++) {
        if (strcasecmp(listing.names[i], name) == 0 && strcmp(listing.names[i], name) != 0) {
            cadre_fail(cause, "%s; \"%s\" differs in letter case", cause->message,
                       listing.names[i]);
            break;
        }
    }
    cadre_folder_listing_free(&listing);
}

bool load_file(const item *place, const char *path, lifetime life, bytes *content,
               cadre_error *cause) {
    reader *r = place->reader;
    cause->message[0] = '\0';
    uint64_t size;
    FILE *file = cadre_input_open(path, &size, cause);
    if (!file) {
        // A listing for each of a great many missing files would cost more than the hint is worth.
        if (errno == ENOENT && r->warning_count <= MAX_WARNINGS) {
            suggest_letter_case(path, cause);
        }
        return false;
    }
    within_limit(place, NULL, size, MAX_FILE_BYTES, "bytes in one file");
    uint8_t *data = allocate(place, life, size, 1);
    bool is_whole = data && fread(data, 1, size, file) == size;
    if (data && !is_whole) {
        cadre_fail(cause, "%s", ferror(file) ? strerror(errno) : "shrank while it was read");
    }
    fclose(file);
    if (is_whole && !r->is_hashed) {
        r->model->content_hash = XXH3_64bits_withSeed(data, size, r->model->content_hash);
    }
    *content = (bytes){data, size};
    return is_whole;
}

static int base64_digit(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A';
    }
    if (letter >= 'a' && letter <= 'z') {
        return letter - 'a' + 26;
    }
    if (letter >= '0' && letter <= '9') {
        return letter - '0' + 52;
    }
    return letter == '+' ? 62 : letter == '/' ? 63 : -1;
}

static bool load_data_uri(const item *place, const char *uri, lifetime life, bytes *content,
                          cadre_error *cause) {
    const char *marker = ";base64,";
    const char *text = strstr(uri, marker);
    if (!text) {
        return cadre_fail(cause, "a data URI must be in base64");
    }
    text += strlen(marker);
    size_t length = strcspn(text, "=");
    uint8_t *data = allocate(place, life, length * 3 / 4, 1);
    if (!data) {
        return false;
    }
    *content = (bytes){data, length * 3 / 4};
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < length; i++) {
        int digit = base64_digit(text[i]);
        if (digit < 0) {
            return cadre_fail(cause, "character %zu of the data is not base64", i + 1);
        }
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *data++ = (uint8_t)(bits >> bit_count);
        }
    }
    return true;
}

static int hex_digit(char letter) {
    const char *digits = "0123456789abcdef0123456789ABCDEF";
    const char *found = letter ? strchr(digits, letter) : NULL;
    return found ? (int)(found - digits) % 16 : -1;
}

/// Takes one letter from a URI. A percent sign that starts no escape stands for itself.
static char unescape(const char **uri) {
    char letter = *(*uri)++;
    int high = letter == '%' ? hex_digit((*uri)[0]) : -1;
    int low = high >= 0 ? hex_digit((*uri)[1]) : -1;
    if (low >= 0 && high + low > 0) {
        letter = (char)(high * 16 + low);
        *uri += 2;
    }
    return letter == '\\' ? '/' : letter;
}

static bool resolve(const char *model_path, const char *uri, char path[PATH_MAX],
                    cadre_error *cause) {
    ptrdiff_t start = cadre_path_name(model_path) - model_path;
    if ((size_t)start + strlen(uri) >= PATH_MAX) {
        return cadre_fail(cause, "the path is too long");
    }
    memcpy(path, model_path, (size_t)start);
    char *end = path + start;
    while (*uri) {
        *end++ = unescape(&uri);
    }
    *end = '\0';
    const char *relative = path + start;
    if (relative[0] == '/' || relative[strcspn(relative, ":/")] == ':') {
        return cadre_fail(cause, "only paths relative to the model are read");
    }
    return true;
}

bool is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", 5) == 0;
}

static void list_files_in(reader *r, const char *table) {
    for (uint32_t i = 0; i < entry_count(r, table); i++) {
        json_t *source = json_array_get(json_object_get(r->root.json, table), i);
        const char *uri = json_string_value(json_object_get(source, "uri"));
        char path[PATH_MAX];
        cadre_error ignored;
        if (!uri || is_data_uri(uri) || !resolve(r->path, uri, path, &ignored)) {
            continue;
        }
        cadre_model_file *file = allocate(&r->root, FOR_MODEL, 1, sizeof *file);
        if (file) {
            *file = (cadre_model_file){keep_text(&r->root, path), r->model->files};
            r->model->files = file;
        }
    }
}

bool list_files(reader *r) {
    list_files_in(r, "buffers");
    list_files_in(r, "images");
    return !r->failed;
}

bool load_uri(const item *place, const char *uri, lifetime life, bytes *content,
              cadre_error *cause) {
    cause->message[0] = '\0';
    if (is_data_uri(uri)) {
        return load_data_uri(place, uri, life, content, cause);
    }
    char path[PATH_MAX];
    if (resolve(place->reader->path, uri, path, cause) &&
        load_file(place, path, life, content, cause)) {
        return true;
    }
    return cadre_fail(cause, "\"%.300s\": %s", uri, cause->message);
}
