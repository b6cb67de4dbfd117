#include "file_watch.h"

#include "assets/catalogue.h"

#include <game/clock.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define SETTLING_NS (CADRE_NS_PER_SECOND / 100)

/// Linkers and editors delete a file before they write it.
#define ABSENCE_NS (CADRE_NS_PER_SECOND / 2)

/// On some file systems two writes this close together leave the same stamp.
#define COARSEST_STAMP_NS (2 * CADRE_NS_PER_SECOND)

#define UNKNOWN_CONTENT 1

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * CADRE_NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static file_stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return (file_stamp){0};
    }
    return (file_stamp){status.st_dev, status.st_ino, (uint64_t)status.st_size,
                        nanoseconds(status.st_mtim), nanoseconds(status.st_ctim)};
}

/// The system refuses a read lease on a file that is open for writing. Where there are no leases,
/// a half-written file is refused by whatever reads it, and read again when it has grown.
static bool is_being_written(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return false;
    }
    // A writer who came during the lease would raise SIGIO, which kills. SIGURG is ignored.
    bool written = fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_RDLCK) != 0 &&
                   errno == EAGAIN;
    close(file);
    return written;
}

static uint64_t content_of(const char *path, file_stamp stamp) {
    uint64_t hash;
    bool read = stamp.inode && cadre_hash_file(path, &hash, &(cadre_error){{0}});
    return read ? hash : 0;
}

file_watch file_watch_start(const char *path, struct timespec since, uint64_t now_ns) {
    file_stamp stamp = stamp_of(path);
    uint64_t content = content_of(path, stamp);
    struct timespec today;
    clock_gettime(CLOCK_REALTIME, &today);
    // A time in the future is another machine's, and says nothing.
    uint64_t changed_ns = stamp_of(path).changed_ns;
    if (changed_ns > nanoseconds(since) && changed_ns <= nanoseconds(today)) {
        return (file_watch){.read_at_ns = now_ns + ABSENCE_NS, .content = UNKNOWN_CONTENT};
    }
    return (file_watch){stamp, now_ns + COARSEST_STAMP_NS, true, content};
}

bool file_watch_poll(file_watch *watch, const char *path, uint64_t now_ns) {
    file_stamp stamp = stamp_of(path);
    if (memcmp(&stamp, &watch->stamp, sizeof stamp) != 0) {
        uint64_t wait_ns = stamp.inode ? SETTLING_NS : ABSENCE_NS;
        *watch = (file_watch){stamp, now_ns + wait_ns, false, watch->content};
        return false;
    }
    if (!watch->read_at_ns || now_ns < watch->read_at_ns || is_being_written(path)) {
        return false;
    }
    uint64_t before = watch->content;
    watch->content = content_of(path, stamp);
    watch->read_at_ns = watch->is_read ? 0 : now_ns + COARSEST_STAMP_NS;
    watch->is_read = true;
    return watch->content != before;
}
