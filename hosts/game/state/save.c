// A save is written beside its file and then renamed over it, so there is always a whole one.
#include "../paths.h"
#include "records.h"
#include "state_file.h"

#include <game/fingerprint.h>
#include <game/output_file.h>
#include <game/save.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    MAX_ATTEMPTS = 1000,
};

/// Renaming over a link would replace the link, and leave its file as it was.
static cadre_path follow_links(const char *path) {
    cadre_path file = cadre_path_format("%s", path);
    for (uint32_t i = 0; i < MAX_LINKS; i++) {
        cadre_path target = {""};
        if (readlink(file.text, target.text, sizeof target.text - 1) < 0) {
            break;
        }
        file = cadre_path_join(cadre_path_folder(file.text).text, target.text);
    }
    return file;
}

/// Such as a pipe, which must be written to and not replaced.
static bool is_special(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/// Creates an empty file beside another, with that one's permissions; or returns -1.
static int create_draft(const char *file, cadre_path *draft) {
    int descriptor = -1;
    errno = EEXIST;
    for (uint32_t i = 0; descriptor < 0 && errno == EEXIST && i < MAX_ATTEMPTS; i++) {
        *draft = cadre_path_format("%s/.cadre-%d-%u.part", cadre_path_folder(file).text,
                                   (int)getpid(), i);
        descriptor = open(draft->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    struct stat status;
    if (descriptor >= 0 && stat(file, &status) == 0) {
        fchmod(descriptor, status.st_mode & 0777);
    }
    return descriptor;
}

bool cadre_save_check(const char *path, cadre_error *error) {
    if (!cadre_output_check(path, error)) {
        return false;
    }
    if (!path || is_special(path)) {
        return true;
    }
    cadre_path draft;
    int descriptor = create_draft(follow_links(path).text, &draft);
    if (descriptor < 0) {
        return state_file_refuse(path, error);
    }
    close(descriptor);
    unlink(draft.text);
    return true;
}

static bool fill(int descriptor, const cadre_bytes *bytes) {
    if (descriptor < 0) {
        return false;
    }
    if (state_file_write(descriptor, bytes->data, bytes->size)) {
        return state_file_close(descriptor);
    }
    int cause = errno;
    close(descriptor);
    errno = cause;
    return false;
}

static bool replace_file(const char *path, const cadre_bytes *bytes, cadre_error *error) {
    if (is_special(path)) {
        return fill(open(path, O_WRONLY | O_CLOEXEC), bytes) || state_file_refuse(path, error);
    }
    cadre_path file = follow_links(path);
    cadre_path draft;
    int descriptor = create_draft(file.text, &draft);
    if (!fill(descriptor, bytes) || rename(draft.text, file.text) != 0) {
        state_file_refuse(path, error);
        if (descriptor >= 0) {
            unlink(draft.text);
        }
        return false;
    }
    // The new name is part of the folder, which has to reach the disk too.
    int folder = open(cadre_path_folder(file.text).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder < 0 || state_file_close(folder) || state_file_refuse(path, error);
}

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
        replace_file(path, &bytes, error);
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
