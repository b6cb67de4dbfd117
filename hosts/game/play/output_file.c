// Opening and closing the files that a run writes, with errors that name them.
#include <game/output_file.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse(const char *path, int cause, cadre_error *error) {
    return cadre_fail(error, "%s: cannot be written: %s", path, strerror(cause));
}

bool cadre_output_check(const char *path, cadre_error *error) {
    if (!path) {
        return true;
    }
    struct stat status;
    if (stat(path, &status) == 0) {
        // Opening a pipe only to close it would end its reader's input.
        return S_ISDIR(status.st_mode) ? refuse(path, EISDIR, error)
                                       : access(path, W_OK) == 0 || refuse(path, errno, error);
    }
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) {
        // What exists but has no status is a link to a file that is yet to be made.
        return errno == EEXIST || refuse(path, errno, error);
    }
    close(file);
    unlink(path);
    return true;
}

FILE *cadre_output_open(const char *path, cadre_error *error) {
    FILE *file = fopen(path, "wbe");
    if (!file) {
        refuse(path, errno, error);
    }
    return file;
}

bool cadre_output_is_sound(FILE *file, const char *path, cadre_error *error) {
    return !ferror(file) || refuse(path, errno ? errno : EIO, error);
}

bool cadre_output_close(FILE *file, const char *path, cadre_error *error) {
    fflush(file);
    bool sound = cadre_output_is_sound(file, path, error);
    return (fclose(file) == 0 || refuse(path, errno, error)) && sound;
}
