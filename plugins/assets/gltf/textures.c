// PNG and JPEG images as textures. All their headers are held to the limits before any is decoded.
#include "buffers.h"
#include "files.h"
#include "image_decoder.h"
#include "materials.h"
#include "steps.h"

#define CHECKER_SIDE 8

typedef enum image_use {
    USE_COLOUR,
    USE_DATA,
    USE_NORMALS, ///< Data too, but with another placeholder.
    USE_COUNT,
} image_use;

typedef struct known_image {
    bool tried;
    uint32_t width, height; ///< 0 if its header could not be read.
    uint32_t texture_ids[USE_COUNT];
} known_image;

bool prepare_textures(reader *r) {
    // One more image stands for the source of any texture that has none.
    uint64_t count = entry_count(r, "images") + 1ull;
    r->images = allocate(&r->root, FOR_READING, count, sizeof *r->images);
    r->textures = allocate(&r->root, FOR_MODEL, USE_COUNT * count, sizeof *r->textures);
    r->model->textures = (const cadre_texture_desc *const *)r->textures;
    return !r->failed;
}

static bool is_png_or_jpeg(bytes file) {
    return file.size >= 8 && (memcmp(file.data, "\x89PNG\r\n\x1a\n", 8) == 0 ||
                              memcmp(file.data, "\xff\xd8", 2) == 0);
}

/// Puts the name of the image's file, if it has one, before the fault. Returns false.
static bool blame(const item *image, const char *fault, cadre_error *cause) {
    const char *uri = get_text(image, "uri", NULL);
    if (uri && !is_data_uri(uri)) {
        return cadre_fail(cause, "\"%.300s\": %s", uri, fault);
    }
    return cadre_fail(cause, "%s", fault);
}

/// More than any sound image needs, even an interlaced one of 16 bits. Without this bound, a few
/// pixels could come with gigabytes of compressed zeros.
static uint64_t most_for(const image_job *job) {
    return 64 * (job->width + 32ull) * (job->height + 32ull) + 4ull * job->file_size + (1 << 20);
}

/// The file's bytes last until the step ends.
static bool open_image(const item *image, image_job *job, cadre_error *cause) {
    const char *uri = get_text(image, "uri", NULL);
    bytes file;
    if (!(uri ? load_uri(image, uri, FOR_STEP, &file, cause) : load_view(image, &file)) ||
        !within_limit(image, NULL, file.size, MAX_FILE_BYTES, "bytes in one image")) {
        return false;
    }
    *job = (image_job){image->reader->host, file.data, (uint32_t)file.size,
                       .memory = allowance_left(image)};
    if (!is_png_or_jpeg(file)) {
        return blame(image, "is neither PNG nor JPEG", cause);
    }
    if (image_measure(job)) {
        return true;
    }
    return job->out_of_memory ? refuse(image, NULL, "out of memory")
                              : blame(image, "its header is damaged", cause);
}

static void measure_image(const item *source, const item *image, known_image *known) {
    cadre_error cause = {"has no PNG or JPEG image"};
    image_job job;
    if (image->json && open_image(image, &job, &cause)) {
        uint32_t side = job.width > job.height ? job.width : job.height;
        within_limit(image, NULL, side, MAX_TEXTURE_SIDE, "pixels on a side");
        charge(image, job.file_size + 4ull * job.width * job.height);
        known->width = job.width;
        known->height = job.height;
    } else {
        warn(image->json ? image : source, NULL, "%s; using a placeholder", cause.message);
    }
    end_step(source->reader);
}

/// Null on failure.
static const uint8_t *decode_image(const item *image, const known_image *known,
                                   cadre_error *cause) {
    image_job job;
    if (!open_image(image, &job, cause)) {
        return NULL;
    }
    if (job.width != known->width || job.height != known->height) {
        blame(image, "changed while it was read", cause);
        return NULL;
    }
    uint64_t pixel_bytes = 4ull * job.width * job.height;
    job.memory.most += pixel_bytes; // They are counted already.
    bool is_near_the_limit = job.memory.most < most_for(&job);
    job.memory.most = is_near_the_limit ? job.memory.most : most_for(&job);
    uint8_t *pixels = image_decode(&job);
    if (pixels) {
        return adopt_block(image, FOR_MODEL, pixels);
    }
    if (job.out_of_memory) {
        record_error(image, NULL, "out of memory");
    } else if (is_near_the_limit && allowance_is_exceeded(&job.memory)) {
        can_afford(image, job.memory.asked - pixel_bytes);
    }
    cadre_fail(cause, "cannot be decoded (%s)",
               allowance_is_exceeded(&job.memory) ? "more data than pixels" : job.fault);
    blame(image, cause->message, cause);
    return NULL;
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

static uint32_t add_texture(const item *source, const item *image, image_use use) {
    reader *r = source->reader;
    known_image *known = &r->images[image->index];
    cadre_texture_desc *added = allocate(source, FOR_MODEL, 1, sizeof *added);
    if (!added) {
        return 0;
    }
    added->size = sizeof *added;
    added->linear = use != USE_COLOUR;
    make_placeholder(source, use, added);
    if (!known->tried) {
        measure_image(source, image, known);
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

/// All the textures that use an image share its pixels.
static void fill_textures(const item *image, const known_image *known) {
    reader *r = image->reader;
    cadre_error cause = {""};
    const uint8_t *pixels = decode_image(image, known, &cause);
    end_step(r);
    if (!pixels) {
        warn(image, NULL, "%s; using a placeholder", cause.message);
        return;
    }
    for (int use = 0; use < USE_COUNT; use++) {
        if (known->texture_ids[use]) {
            cadre_texture_desc *texture = r->textures[known->texture_ids[use] - 1];
            texture->pixels = pixels;
            texture->width = known->width;
            texture->height = known->height;
        }
    }
}

bool decode_textures(reader *r) {
    r->is_hashed = true;
    for (uint32_t i = 0; r->is_for_drawing && i < entry_count(r, "images"); i++) {
        if (r->images[i].width) {
            item image = entry(r, "images", i);
            fill_textures(&image, &r->images[i]);
        }
    }
    return !r->failed;
}
