// A file is written beside its place and then renamed over it, so there is always a whole one.
#include <os/output_file.h>

#include <os/paths.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    MAX_ATTEMPTS = 1000,
    MAX_BEGINNING = 64,
    MAX_ACCESS_LIST = 4096,
};

#define ACCESS_LIST "system.posix_acl_access"

static bool refuse(const char *path, int cause, cadre_error *error) {
    return cadre_fail(error, "%s: cannot be written: %s", path, strerror(cause));
}

bool cadre_output_refuse(const char *path, cadre_error *error) {
    return refuse(path, errno, error);
}

bool cadre_output_write(int file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static bool reaches_disk(int file) {
    // A pipe or a terminal has no disk to wait for.
    return fsync(file) == 0 || errno == EINVAL;
}

bool cadre_output_end(int file) {
    bool synced = reaches_disk(file);
    return close(file) == 0 && synced;
}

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

/// Creates an empty file beside another; or returns -1.
static int create_draft(const char *file, cadre_path *draft) {
    // Until it has the older file's permissions, nobody else may open it.
    mode_t mode = access(file, F_OK) == 0 ? 0600 : 0666;
    int descriptor = -1;
    errno = EEXIST;
    for (uint32_t i = 0; descriptor < 0 && errno == EEXIST && i < MAX_ATTEMPTS; i++) {
        *draft = cadre_path_format("%s/.cadre-%d-%u.part", cadre_path_folder(file).text,
                                   (int)getpid(), i);
        descriptor = open(draft->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    return descriptor;
}

/// Gives a draft the owner and permissions of the file that it is to replace. False if the owner
/// cannot be given, as when one member of a group writes another's file.
static bool inherit_rights(int draft, const char *file) {
    struct stat older, own;
    if (stat(file, &older) != 0 || fstat(draft, &own) != 0) {
        return true;
    }
    bool same_owner = own.st_uid == older.st_uid && own.st_gid == older.st_gid;
    if (!same_owner && fchown(draft, older.st_uid, older.st_gid) != 0) {
        return false;
    }
    fchmod(draft, older.st_mode & 0777);
    char list[MAX_ACCESS_LIST];
    ssize_t size = getxattr(file, ACCESS_LIST, list, sizeof list);
    if (size > 0) {
        fsetxattr(draft, ACCESS_LIST, list, (size_t)size, 0);
    }
    return true;
}

static bool may_be_written(const char *path, cadre_error *error) {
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

bool cadre_output_check(const char *path, cadre_error *error) {
    if (!path) {
        return true;
    }
    bool allowed = may_be_written(path, error);
    if (!allowed || is_special(path)) {
        return allowed;
    }
    cadre_path draft;
    int file = create_draft(follow_links(path).text, &draft);
    bool has_room = (file >= 0 && cadre_output_write(file, "", 1)) || refuse(path, errno, error);
    if (file >= 0) {
        close(file);
        unlink(draft.text);
    }
    return has_room;
}

bool cadre_output_is_same(const char *a, const char *b) {
    if (cadre_path_exists(a)) {
        return cadre_path_is_file(a) && cadre_path_is_same_file(a, b);
    }
    cadre_path first = follow_links(a);
    cadre_path second = follow_links(b);
    return strcmp(cadre_path_name(first.text), cadre_path_name(second.text)) == 0 &&
           cadre_path_is_same_file(cadre_path_folder(first.text).text,
                                   cadre_path_folder(second.text).text);
}

/// The shell has chosen such a file, which is usually named as /dev/stdout.
static bool is_standard_stream(const struct stat *file) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat status;
        if (fstat(stream, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino) {
            return true;
        }
    }
    return false;
}

bool cadre_output_is_own(const char *path, const cadre_file_kind *kind) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        is_standard_stream(&status)) {
        return true;
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    char first[MAX_BEGINNING];
    size_t size = fread(first, 1, sizeof first, file);
    fclose(file);
    for (size_t i = 0; kind->beginning[i]; i++) {
        if (i == size || (kind->beginning[i] != '?' && kind->beginning[i] != first[i])) {
            return false;
        }
    }
    return true;
}

bool cadre_output_check_kind(const char *path, const cadre_file_kind *kind, cadre_error *error) {
    if (!cadre_output_check(path, error)) {
        return false;
    }
    if (path && !cadre_output_is_own(path, kind)) {
        return cadre_fail(error,
                          "%s: it is not %s of Cadre's, so it is not replaced; choose another "
                          "name, or remove it first",
                          path, kind->noun);
    }
    return true;
}

/// Returns a descriptor for the rest; or -1, with the cause in errno.
static int write_in_place(const char *path, const void *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    if (file < 0 || (cadre_output_write(file, bytes, size) && reaches_disk(file))) {
        return file;
    }
    int cause = errno;
    close(file);
    errno = cause;
    return -1;
}

/// As with a mount point or another user's file, and not with a disk that is full or failing.
static bool allows_only_overwriting(int cause) {
    return cause == EBUSY || cause == EXDEV || cause == EPERM || cause == EACCES || cause == EINVAL;
}

static int overwrite(const char *path, const char *draft, const void *bytes, size_t size,
                     cadre_error *error) {
    int file = write_in_place(path, bytes, size);
    if (file < 0) {
        refuse(path, errno, error);
        cadre_fail(error, "%s; it is kept as %s", error->message, draft);
        return -1;
    }
    unlink(draft);
    return file;
}

int cadre_output_begin(const char *path, const void *bytes, size_t size, cadre_error *error) {
    if (!may_be_written(path, error)) {
        return -1;
    }
    cadre_path target = follow_links(path);
    cadre_path draft;
    bool special = is_special(path);
    int file = special ? write_in_place(path, bytes, size) : create_draft(target.text, &draft);
    if (file < 0) {
        refuse(path, errno, error);
    }
    if (file < 0 || special) {
        return file;
    }
    bool is_whole = cadre_output_write(file, bytes, size) && reaches_disk(file);
    if (is_whole && inherit_rights(file, target.text) && rename(draft.text, target.text) == 0) {
        return file;
    }
    int cause = errno;
    close(file);
    if (is_whole && allows_only_overwriting(cause)) {
        return overwrite(path, draft.text, bytes, size, error);
    }
    refuse(path, cause, error);
    unlink(draft.text);
    return -1;
}

bool cadre_output_replace(const char *path, const void *bytes, size_t size, cadre_error *error) {
    int file = cadre_output_begin(path, bytes, size, error);
    if (file < 0) {
        return false;
    }
    if (close(file) != 0) {
        return refuse(path, errno, error);
    }
    // The new name is part of the folder, which has to reach the disk too.
    cadre_path parent = cadre_path_folder(follow_links(path).text);
    int folder = is_special(path) ? -1 : open(parent.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder < 0 || cadre_output_end(folder) || refuse(path, errno, error);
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
