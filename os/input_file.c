// Opens and reads files, with a limit on their size.
#include <os/input_file.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *refuse(int cause, const char *message, cadre_error *error) {
    cadre_fail(error, "%s", message ? message : strerror(cause));
    errno = cause;
    return NULL;
}

FILE *cadre_input_open(const char *path, uint64_t *size, cadre_error *error) {
    // Merely opening a pipe or a device can block or act, so this looks first.
    struct stat status;
    if (stat(path, &status) != 0) {
        return refuse(errno, NULL, error);
    }
    if (!S_ISREG(status.st_mode)) {
        return refuse(EINVAL, "it is not a regular file", error);
    }
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) {
        return refuse(errno, NULL, error);
    }
    FILE *stream = fstat(descriptor, &status) == 0 ? fdopen(descriptor, "rb") : NULL;
    if (!stream) {
        int cause = errno;
        close(descriptor);
        return refuse(cause, NULL, error);
    }
    if (size) {
        *size = (uint64_t)status.st_size;
    }
    return stream;
}

/// A pipe has no size, and a file may grow, so the size is only a first guess.
static bool read_to_end(FILE *stream, uint32_t limit_mib, cadre_input_content *content,
                        cadre_error *error) {
    size_t limit = (size_t)limit_mib << 20;
    struct stat status;
    size_t known = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
    for (size_t wanted = known + BUFSIZ; known <= limit; wanted *= 2) {
        size_t capacity = wanted > limit ? limit + 1 : wanted;
        char *data = realloc(content->data, capacity + 1);
        if (!data) {
            return cadre_fail(error, "out of memory");
        }
        content->data = data;
        content->size += fread(data + content->size, 1, capacity - content->size, stream);
        data[content->size] = '\0';
        if (ferror(stream)) {
            return cadre_fail(error, "%s", strerror(errno));
        }
        if (content->size < capacity) {
            return true;
        }
        known = content->size;
    }
    return cadre_fail(error, "larger than the limit of %u MiB", limit_mib);
}

bool cadre_input_read(const char *path, uint32_t limit_mib, cadre_input_content *content,
                      cadre_error *error) {
    *content = (cadre_input_content){0};
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        return cadre_fail(error, "%s", strerror(errno));
    }
    bool whole = read_to_end(stream, limit_mib, content, error);
    fclose(stream);
    if (!whole) {
        free(content->data);
        *content = (cadre_input_content){0};
    }
    return whole;
}
