// A save is a head, a compressed image and a checksum.
#include "game_reference.h"
#include "image_parts.h"
#include "records.h"
#include "state_file.h"
#include "stored_sets.h"
#include "wiring/game_parts.h"

#include "fingerprint.h"
#include <game/save_file.h>
#include <os/output_file.h>

#include <inttypes.h>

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
        cadre_output_check_kind(path, &cadre_save_format.kind, error) &&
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

bool cadre_save_find_game(const char *path, cadre_path_list *found, cadre_error *error) {
    cadre_image *image = cadre_save_read(path, error);
    if (!image) {
        return false;
    }
    bool known = image->game_reference.size == 0 ||
                 cadre_reference_find_game(image->game_reference, found, error);
    cadre_image_free(image);
    return known || cadre_fail(error, "%s: %s", path, error->message);
}

/// A game that was only renamed plays by the same rules, and one that was only edited has the same
/// files, so neither is reported.
static void report_other_rules(const cadre_image *image, cadre_game *game, cadre_report *report) {
    cadre_report rules = {0};
    cadre_error cause;
    if (!cadre_fingerprint_check(game, image->fingerprint, CADRE_FINGERPRINT_ASSETS, report,
                                 &cause) ||
        !cadre_fingerprint_check(game, image->fingerprint, cadre_image_rule_parts(image), &rules,
                                 &cause)) {
        cadre_report_add(report, "its assets were not checked: %s", cause.message);
    } else if (rules.count > 0) {
        cadre_reference_check_files(image->game_reference, game, report);
    }
}

/// `is_lossy` becomes true if the report has got news of something that the game cannot hold.
static bool restore(const cadre_image *image, cadre_game *game, bool *is_lossy,
                    cadre_report *report, cadre_error *error) {
    uint32_t lines_before = report->count;
    if (!cadre_sets_bring(image, (cadre_reader){0}, game, report, error) ||
        !cadre_image_restore(image, game, report, error)) {
        return false;
    }
    *is_lossy = report->count > lines_before;
    report_other_rules(image, game, report);
    return cadre_sets_apply_given(game, report, error);
}

static bool restore_or_undo(const cadre_image *image, cadre_game *game, bool *is_lossy,
                            cadre_report *report, cadre_error *error) {
    cadre_world *world = cadre_game_world(game);
    json_t *sets = json_deep_copy(cadre_game_sets(game));
    if (!sets) {
        return cadre_fail(error, "out of memory");
    }
    // Only the game's own --set values can fail once the image is in the world.
    bool may_fail_late = json_array_size(cadre_game_given_sets(game)) > 0;
    cadre_snapshot before = {0};
    bool restored = (!may_fail_late || cadre_world_snapshot(world, &before, error)) &&
                    restore(image, game, is_lossy, report, error);
    cadre_error ignored; // The game has had these values and these rows, so it takes them again.
    if (!restored && !json_equal(sets, cadre_game_sets(game))) {
        cadre_game_use_sets(game, sets, &ignored);
    }
    if (!restored && before.bytes) {
        cadre_world_restore(world, &before, &ignored);
    }
    cadre_snapshot_free(&before);
    json_decref(sets);
    return restored;
}

/// The copy is named after the state, so it replaces no other and is made only once.
static void keep_copy(const char *path, uint64_t hash, cadre_report *report) {
    cadre_path copy = cadre_path_format("%s.%08" PRIx32 ".old", path, (uint32_t)hash);
    cadre_bytes bytes = {0};
    cadre_reader body;
    cadre_error cause;
    if (state_file_read(path, &cadre_save_format, &bytes, &body, &cause) &&
        cadre_output_check_kind(copy.text, &cadre_save_format.kind, &cause) &&
        cadre_output_replace(copy.text, bytes.data, bytes.size, &cause)) {
        cadre_report_add(report, "all its values are kept in %s", copy.text);
    } else {
        cadre_report_add(report, "no copy of its values could be kept: %s", cause.message);
    }
    cadre_bytes_free(&bytes);
}

static bool load(cadre_game *game, const char *path, bool keeps_values, cadre_report *report,
                 cadre_error *error) {
    cadre_image *image = cadre_save_read(path, error);
    if (!image) {
        return false;
    }
    cadre_report unread = {0};
    bool is_lossy = false;
    bool loaded = restore_or_undo(image, game, &is_lossy, report ? report : &unread, error);
    if (loaded) {
        cadre_world_renew_representations(cadre_game_world(game));
    }
    if (loaded && is_lossy && keeps_values) {
        keep_copy(path, image->hash, report);
    }
    cadre_image_free(image);
    return loaded || cadre_fail(error, "%s: %s", path, error->message);
}

bool cadre_save_load(cadre_game *game, const char *path, cadre_report *report, cadre_error *error) {
    return load(game, path, false, report, error);
}

bool cadre_save_load_and_keep(cadre_game *game, const char *path, cadre_report *report,
                              cadre_error *error) {
    return load(game, path, true, report, error);
}
