#include "screenshot.h"

#include <game/bytes.h>
#include <os/output_file.h>
#include <os/paths.h>

#include <stb_image_write.h>

#define JPEG_QUALITY 95

bool screenshot_check(const char *path, cadre_error *error) {
    static const char *const other_formats[] = {".avif", ".bmp",  ".dds",  ".exr", ".gif",  ".hdr",
                                                ".heic", ".ico",  ".jxl",  ".ktx", ".ktx2", ".mp4",
                                                ".pdf",  ".ppm",  ".psd",  ".qoi", ".svg",  ".tga",
                                                ".tif",  ".tiff", ".webm", ".webp"};
    for (uint32_t i = 0; path && i < CADRE_COUNT(other_formats); i++) {
        if (cadre_path_has_extension(path, other_formats[i])) {
            return cadre_fail(error, "%s: a screenshot is a .png or a .jpg, not a %s", path,
                              other_formats[i]);
        }
    }
    return cadre_output_check(path, error);
}

static void append(void *encoded, void *bytes, int count) {
    cadre_put(encoded, bytes, (size_t)count);
}

static bool encode(const char *path, const uint8_t *pixels, int width, int height,
                   cadre_bytes *encoded) {
    if (cadre_path_has_extension(path, ".jpg") || cadre_path_has_extension(path, ".jpeg")) {
        return stbi_write_jpg_to_func(append, encoded, width, height, 4, pixels, JPEG_QUALITY);
    }
    return stbi_write_png_to_func(append, encoded, width, height, 4, pixels, 0);
}

static bool write_picture(const char *path, const uint8_t *pixels, const cadre_frame *frame,
                          cadre_error *error) {
    cadre_bytes encoded = {0};
    bool written;
    if (encode(path, pixels, (int)frame->width, (int)frame->height, &encoded) && !encoded.failed) {
        written = cadre_output_replace(path, encoded.data, encoded.size, error);
    } else {
        written = cadre_fail(error, "%s: out of memory", path);
    }
    cadre_bytes_free(&encoded);
    return written;
}

bool screenshot_write(const play_display *display, const char *path, cadre_error *error) {
    const cadre_renderer *renderer = &display->renderer;
    if (!renderer->capture) {
        return cadre_fail(error, "%s: no renderer is left to take it", path);
    }
    const cadre_host *host = cadre_registry_host(cadre_game_registry(display->game));
    const cadre_frame *frame = display->frame;
    uint8_t *pixels = cadre_allocate(host, (uint64_t)frame->width * frame->height, 4);
    if (!pixels) {
        return cadre_fail(error, "%s: out of memory", path);
    }
    bool written = renderer->capture(renderer->self, frame, pixels, error) &&
                   write_picture(path, pixels, frame, error);
    cadre_free(host, pixels);
    return written;
}
