// Reads and writes a navmesh's image. A file is untrusted, and is replaced whole or not at all.
#include "navmesh.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

uint64_t geometry_hash(const cadre_solid_level *level) {
    return XXH3_64bits(level->triangles, level->triangle_count * sizeof *level->triangles);
}

static uint64_t checksum_of(const nav_header *image) {
    size_t skipped = offsetof(nav_header, version);
    return XXH3_64bits((const char *)image + skipped, navmesh_image_size(image) - skipped);
}

static bool check_header(const nav_header *header, uint64_t file_size, cadre_error *error) {
    if (memcmp(header->magic, NAVMESH_MAGIC, sizeof header->magic) != 0) {
        return cadre_fail(error, "not a navmesh");
    }
    if (header->version != NAVMESH_VERSION) {
        return cadre_fail(error, "its format is version %u, and this build reads version %d",
                          header->version, NAVMESH_VERSION);
    }
    uint64_t tiles = (uint64_t)header->columns * header->rows;
    if (tiles == 0 || tiles > NAVMESH_MAX_TILES) {
        return cadre_fail(error, "a grid of %u by %u tiles is impossible", header->columns,
                          header->rows);
    }
    if (navmesh_image_size(header) != file_size) {
        return cadre_fail(error, "it has %llu bytes, and its header describes %llu",
                          (unsigned long long)file_size,
                          (unsigned long long)navmesh_image_size(header));
    }
    return true;
}

static bool read_image(const cadre_host *host, FILE *file, navmesh *mesh, cadre_error *error) {
    struct stat status;
    nav_header header;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) {
        return cadre_fail(error, "not a regular file");
    }
    if (fread(&header, sizeof header, 1, file) != 1) {
        return cadre_fail(error, "too short to be a navmesh");
    }
    if (!check_header(&header, (uint64_t)status.st_size, error)) {
        return false;
    }
    nav_header *image = cadre_allocate(host, 1, (uint64_t)status.st_size);
    if (!image) {
        return cadre_fail(error, "out of memory");
    }
    *image = header;
    navmesh_adopt(mesh, image);
    if (fread(image + 1, (size_t)status.st_size - sizeof header, 1, file) != 1 ||
        checksum_of(image) != image->checksum) {
        return cadre_fail(error, "damaged: its checksum is wrong");
    }
    return true;
}

bool navmesh_read(const cadre_host *host, const char *path, navmesh *mesh, bool *absent,
                  cadre_error *error) {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    *absent = !file && errno == ENOENT;
    if (!file) {
        cadre_fail(error, "cannot open: %s", strerror(errno));
        if (descriptor >= 0) {
            close(descriptor);
        }
        return false;
    }
    bool whole = read_image(host, file, mesh, error);
    fclose(file);
    return whole && navmesh_open(host, mesh, error);
}

/// Returns an errno, or 0.
static int write_durably(const char *path, const void *bytes, size_t size) {
    unlink(path);
    FILE *file = fopen(path, "wbxe");
    if (!file) {
        return errno;
    }
    bool written =
        fwrite(bytes, size, 1, file) == 1 && fflush(file) == 0 && fsync(fileno(file)) == 0;
    int failure = written ? 0 : errno;
    return fclose(file) == 0 || failure ? failure : errno;
}

bool navmesh_write(navmesh *mesh, const char *path, cadre_error *error) {
    mesh->header->checksum = checksum_of(mesh->header);
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.%ld.tmp", path, (long)getpid());
    int failure = write_durably(draft, mesh->header, navmesh_image_size(mesh->header));
    if (!failure && rename(draft, path) != 0) {
        failure = errno;
    }
    if (failure) {
        unlink(draft);
        return cadre_fail(error, "%s: cannot write: %s", path, strerror(failure));
    }
    return true;
}
