// A save is a head, a compressed image and a checksum.
#include "records.h"
#include "state_file.h"

#include "fingerprint.h"
#include <game/save_file.h>
#include <os/output_file.h>

static bool put_save(cadre_bytes *bytes, const cadre_game *game, cadre_error *error) {
    cadre_bytes state = {0};
    cadre_image *image = cadre_image_capture(game, error);
    bool compressed = image && cadre_image_compress(image, NULL, &state, error);
    cadre_image_free(image);
    state_file_put_head(bytes, &cadre_save_format);
    record_put(bytes, RECORD_SAVED, cadre_reader_of(&state));
    record_put(bytes, RECORD_END, (cadre_reader){0});
    cadre_bytes_free(&state);
    return compressed && cadre_bytes_are_sound(bytes, error);
}

bool cadre_save_write(const cadre_game *game, const char *path, cadre_error *error) {
    cadre_bytes bytes = {0};
    bool written =
        cadre_output_check(path, error) &&
        (put_save(&bytes, game, error) || cadre_fail(error, "%s: %s", path, error->message)) &&
        cadre_output_replace(path, bytes.data, bytes.size, error);
    cadre_bytes_free(&bytes);
    return written;
}

static bool find_state(cadre_reader body, cadre_reader *state, cadre_error *error) {
    *state = (cadre_reader){0};
    for (uint32_t kind = 0; kind != RECORD_END;) {
        cadre_reader content;
        if (!record_take(&body, &kind, &content)) {
            return cadre_fail(error, "it is damaged or cut short: its checksum does not match");
        }
        if (kind >= RECORD_FIRST_UNKNOWN && !may_skip_kind(kind, error)) {
            return false;
        }
        *state = kind == RECORD_SAVED ? content : *state;
    }
    return (state->data && body.size == 0) ||
           cadre_fail(error, "it is damaged: it has no state, or goes on past its end");
}

cadre_image *cadre_save_read(const char *path, cadre_error *error) {
    cadre_bytes bytes = {0};
    cadre_reader body;
    cadre_reader state;
    bool read = state_file_read(path, &cadre_save_format, &bytes, &body, error) &&
                find_state(body, &state, error);
    cadre_image *image =
        read ? cadre_image_decompress(state, NULL, CADRE_MAX_IMAGE_SIZE, error) : NULL;
    cadre_bytes_free(&bytes);
    if (!image) {
        cadre_fail(error, "%s: %s", path, error->message);
    }
    return image;
}

bool cadre_save_load(cadre_game *game, const char *path, cadre_report *report, cadre_error *error) {
    cadre_image *image = cadre_save_read(path, error);
    if (!image) {
        return false;
    }
    bool loaded = cadre_image_restore(image, game, report, error);
    cadre_error cause;
    if (loaded && !cadre_fingerprint_check(game, cadre_image_fingerprint(image),
                                           CADRE_FINGERPRINT_ASSETS, report, &cause)) {
        cadre_report_add(report, "its assets were not checked: %s", cause.message);
    }
    cadre_image_free(image);
    return loaded || cadre_fail(error, "%s: %s", path, error->message);
}
