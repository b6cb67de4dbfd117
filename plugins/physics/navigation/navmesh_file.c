// Reads and writes a navmesh's image. A file is untrusted, and is replaced whole or not at all.
#include "navmesh.h"

#include <os/input_file.h>
#include <os/output_file.h>

#include <errno.h>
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

static bool read_image(const cadre_host *host, FILE *file, uint64_t size, navmesh *mesh,
                       cadre_error *error) {
    nav_header header;
    if (fread(&header, sizeof header, 1, file) != 1) {
        return cadre_fail(error, "too short to be a navmesh");
    }
    if (!check_header(&header, size, error)) {
        return false;
    }
    nav_header *image = cadre_allocate(host, 1, size);
    if (!image) {
        return cadre_fail(error, "out of memory");
    }
    *image = header;
    navmesh_adopt(mesh, image);
    if (fread(image + 1, size - sizeof header, 1, file) != 1 ||
        checksum_of(image) != image->checksum) {
        return cadre_fail(error, "damaged: its checksum is wrong");
    }
    return true;
}

bool navmesh_read(const cadre_host *host, const char *path, navmesh *mesh, bool *absent,
                  cadre_error *error) {
    uint64_t size;
    FILE *file = cadre_input_open(path, &size, error);
    *absent = !file && errno == ENOENT;
    if (!file) {
        return false;
    }
    bool whole = read_image(host, file, size, mesh, error);
    fclose(file);
    return whole && navmesh_open(host, mesh, error);
}

bool navmesh_write(navmesh *mesh, const char *path, cadre_error *error) {
    mesh->header->checksum = checksum_of(mesh->header);
    return cadre_output_replace(path, mesh->header, navmesh_image_size(mesh->header), error);
}
