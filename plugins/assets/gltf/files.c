// Bytes from files and URIs.
#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/// The length of a path up to and including its last slash.
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/// Files made on Windows often name their neighbours in the wrong letter case.
static void suggest_letter_case(const char *path, cadre_error *cause) {
    char folder[PATH_MAX];
    int length = folder_length(path);
    snprintf(folder, sizeof folder, "%.*s.", length, path);
    DIR *listing = opendir(folder);
    if (!listing) {
        return;
    }
    for (struct dirent *file; (file = readdir(listing));) {
        if (strcasecmp(file->d_name, path + length) == 0 &&
            strcmp(file->d_name, path + length) != 0) {
            cadre_fail(cause, "%s; \"%s\" differs in letter case", cause->message, file->d_name);
            break;
        }
    }
    closedir(listing);
}

static bool read_whole(const item *place, int file, lifetime life, bytes *content,
                       cadre_error *cause) {
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        return cadre_fail(cause, "is not a regular file");
    }
    uint64_t size = (uint64_t)status.st_size;
    within_limit(place, NULL, size, MAX_FILE_BYTES, "bytes in one file");
    uint8_t *data = allocate(place, life, size, 1);
    if (!data) {
        return false;
    }
    for (uint64_t done = 0; done < size;) {
        ssize_t count = read(file, data + done, size - done);
        if (count > 0) {
            done += (uint64_t)count;
        } else if (count == 0 || errno != EINTR) {
            return cadre_fail(cause, "%s", count ? strerror(errno) : "shrank while it was read");
        }
    }
    uint64_t *hash = &place->reader->model->content_hash;
    *hash = XXH3_64bits_withSeed(data, size, *hash);
    *content = (bytes){data, size};
    return true;
}

bool load_file(const item *place, const char *path, lifetime life, bytes *content,
               cadre_error *cause) {
    cause->message[0] = '\0';
    // Merely opening a FIFO or a device can block or act, so look first.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return cadre_fail(cause, "is not a regular file");
    }
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) {
        cadre_fail(cause, "%s", strerror(errno));
        suggest_letter_case(path, cause);
        return false;
    }
    bool loaded = read_whole(place, file, life, content, cause);
    close(file);
    return loaded;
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
    int start = folder_length(model_path);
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

/// A missing one counts too, so that a host which watches them sees it appear.
static bool note_file(const item *place, const char *path) {
    cadre_model_file *file = allocate(place, FOR_MODEL, 1, sizeof *file);
    if (file) {
        *file = (cadre_model_file){keep_text(place, path), place->reader->model->files};
        place->reader->model->files = file;
    }
    return file != NULL;
}

bool load_uri(const item *place, const char *uri, lifetime life, bytes *content,
              cadre_error *cause) {
    cause->message[0] = '\0';
    if (strncasecmp(uri, "data:", 5) == 0) {
        return load_data_uri(place, uri, life, content, cause);
    }
    char path[PATH_MAX];
    if (resolve(place->reader->path, uri, path, cause) && note_file(place, path) &&
        load_file(place, path, life, content, cause)) {
        return true;
    }
    return cadre_fail(cause, "\"%.300s\": %s", uri, cause->message);
}
