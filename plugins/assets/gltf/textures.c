// Decodes PNG and JPEG images into textures, and stands in for those that cannot be read.
#include "buffers.h"
#include "files.h"
#include "image_decoder.h"
#include "materials.h"

#define CHECKER_SIDE 8

typedef enum image_use {
    USE_COLOUR,
    USE_DATA,
    USE_NORMALS, ///< Data too, but with another placeholder.
    USE_COUNT,
} image_use;

typedef struct known_image {
    bool tried;
    const cadre_texture_desc *decoded;
    uint32_t texture_ids[USE_COUNT];
} known_image;

bool prepare_textures(reader *r) {
    // One more image stands for the source of any texture that has none.
    uint64_t count = entry_count(r, "images") + 1ull;
    r->images = allocate(&r->root, FOR_READING, count, sizeof *r->images);
    r->textures = allocate(&r->root, FOR_MODEL, USE_COUNT * count, sizeof *r->textures);
    r->model->textures = r->textures;
    return !r->failed;
}

static bool is_png_or_jpeg(bytes file) {
    return file.size >= 8 && (memcmp(file.data, "\x89PNG\r\n\x1a\n", 8) == 0 ||
                              memcmp(file.data, "\xff\xd8", 2) == 0);
}

/// More than any sound image needs, even an interlaced one of 16 bits. Without this bound, a few
/// pixels could come with gigabytes of compressed zeros.
static uint64_t most_for(const image_job *job) {
    return 64 * (job->width + 32ull) * (job->height + 32ull) + 4ull * job->file_size + (1 << 20);
}

static bool decode(const item *image, bytes file, cadre_texture_desc *texture, cadre_error *cause) {
    if (!is_png_or_jpeg(file)) {
        return cadre_fail(cause, "is neither PNG nor JPEG");
    }
    if (!within_limit(image, NULL, file.size, MAX_FILE_BYTES, "bytes in one image") ||
        !charge(image, file.size)) {
        return false;
    }
    const cadre_host *host = image->reader->host;
    image_job job = {host, file.data, (uint32_t)file.size, .memory = allowance_left(image)};
    if (!image_measure(&job)) {
        return job.out_of_memory ? refuse(image, NULL, "out of memory")
                                 : cadre_fail(cause, "its header is damaged");
    }
    uint32_t side = job.width > job.height ? job.width : job.height;
    if (!within_limit(image, NULL, side, MAX_TEXTURE_SIDE, "pixels on a side")) {
        return false;
    }
    bool is_near_the_limit = job.memory.most < most_for(&job);
    job.memory.most = is_near_the_limit ? job.memory.most : most_for(&job);
    uint8_t *decoded = image_decode(&job);
    if (job.out_of_memory) {
        record_error(image, NULL, "out of memory");
    } else if (is_near_the_limit) {
        can_afford(image, job.memory.asked);
    }
    if (!decoded) {
        return cadre_fail(cause, "cannot be decoded (%s)",
                          allowance_is_exceeded(&job.memory) ? "more data than pixels" : job.fault);
    }
    uint64_t size = 4ull * job.width * job.height;
    uint8_t *pixels = allocate(image, FOR_MODEL, size, 1);
    texture->pixels = pixels ? memcpy(pixels, decoded, size) : NULL;
    texture->width = job.width;
    texture->height = job.height;
    cadre_free(host, decoded);
    return pixels != NULL;
}

static bool read_image(const item *image, cadre_texture_desc *texture, cadre_error *cause) {
    const char *uri = get_text(image, "uri", NULL);
    bytes file;
    if (!(uri ? load_uri(image, uri, FOR_STEP, &file, cause) : load_view(image, &file))) {
        return false;
    }
    if (decode(image, file, texture, cause)) {
        return true;
    }
    bool is_file = uri && strncmp(uri, "data:", 5) != 0;
    return is_file && cadre_fail(cause, "\"%.300s\": %s", uri, cause->message);
}

/// Colour becomes a magenta checker, which is noticed. Data becomes what disturbs shading least.
static void make_placeholder(const item *place, image_use use, cadre_texture_desc *texture) {
    static const uint8_t magenta[4] = {255, 0, 255, 255}, grey[4] = {64, 64, 64, 255};
    static const uint8_t flat[4] = {128, 128, 255, 255}, rough[4] = {255, 255, 0, 255};
    const uint8_t *data = use == USE_NORMALS ? flat : rough;
    uint8_t *pixels = allocate(place, FOR_MODEL, CHECKER_SIDE * CHECKER_SIDE, 4);
    for (uint32_t i = 0; pixels && i < CHECKER_SIDE * CHECKER_SIDE; i++) {
        const uint8_t *colour = (i + i / CHECKER_SIDE) % 2 ? grey : magenta;
        memcpy(pixels + i * 4, texture->linear ? data : colour, 4);
    }
    texture->pixels = pixels;
    texture->width = texture->height = CHECKER_SIDE;
}

static bool fill_texture(const item *source, const item *image, image_use use,
                         cadre_texture_desc *texture) {
    cadre_error cause = {"has no PNG or JPEG image"};
    bool decoded = image->json && read_image(image, texture, &cause);
    if (!decoded) {
        warn(image->json ? image : source, NULL, "%s; using a placeholder", cause.message);
        make_placeholder(source, use, texture);
    }
    end_step(source->reader);
    return decoded;
}

/// An image is tried once. Its other uses share its pixels, or have a placeholder of their own.
static uint32_t add_texture(const item *source, const item *image, image_use use) {
    reader *r = source->reader;
    known_image *known = &r->images[image->index];
    cadre_texture_desc *added = allocate(source, FOR_MODEL, 1, sizeof *added);
    if (!added) {
        return 0;
    }
    if (known->decoded) {
        *added = *known->decoded;
    }
    added->size = sizeof *added;
    added->linear = use != USE_COLOUR;
    if (!known->tried) {
        known->decoded = fill_texture(source, image, use, added) ? added : NULL;
    } else if (!known->decoded) {
        make_placeholder(source, use, added);
    }
    known->tried = true;
    r->textures[r->model->texture_count++] = added;
    return r->model->texture_count;
}

cadre_texture load_texture(const item *texture, cadre_map_slot slot) {
    reader *r = texture->reader;
    uint32_t index =
        has(texture, "source") ? get_index(texture, "source", "images") : entry_count(r, "images");
    item image = entry(r, "images", index);
    if (r->failed) {
        return (cadre_texture){0};
    }
    bool is_colour = slot == CADRE_MAP_BASE_COLOUR || slot == CADRE_MAP_EMISSIVE;
    image_use use = is_colour ? USE_COLOUR : slot == CADRE_MAP_NORMAL ? USE_NORMALS : USE_DATA;
    uint32_t *id = &r->images[index].texture_ids[use];
    if (*id == 0) {
        *id = add_texture(texture, &image, use);
    }
    return (cadre_texture){*id};
}
