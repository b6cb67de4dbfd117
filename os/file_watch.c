// Compares a file's stamps, and waits until its writer has finished.
#include <os/file_watch.h>

#include <os/time.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SECOND_NS UINT64_C(1000000000)
#define SETTLING_NS (SECOND_NS / 100)

/// Linkers and editors delete a file before they write it.
#define ABSENCE_NS (SECOND_NS / 2)

/// On some file systems two writes this close together leave the same stamp.
#define COARSEST_STAMP_NS (2 * SECOND_NS)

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

static uint64_t date_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec;
}

cadre_file_watch cadre_file_watch_start(const char *path, uint64_t since_ns) {
    cadre_file_stamp stamp = cadre_file_stamp_of(path);
    // A time in the future is another machine's, and says nothing.
    if (stamp.changed_ns > since_ns && stamp.changed_ns <= date_ns()) {
        return (cadre_file_watch){.read_at_ns = cadre_time_ns() + ABSENCE_NS};
    }
    return (cadre_file_watch){stamp, cadre_time_ns() + COARSEST_STAMP_NS, .is_read = true};
}

bool cadre_file_watch_poll(cadre_file_watch *watch, const char *path) {
    cadre_file_stamp stamp = cadre_file_stamp_of(path);
    uint64_t now_ns = cadre_time_ns();
    if (memcmp(&stamp, &watch->stamp, sizeof stamp) != 0) {
        uint64_t wait_ns = stamp.inode ? SETTLING_NS : ABSENCE_NS;
        *watch = (cadre_file_watch){stamp, now_ns + wait_ns, .is_read = false};
        return false;
    }
    if (!watch->read_at_ns || now_ns < watch->read_at_ns || is_being_written(path)) {
        return false;
    }
    watch->read_at_ns = watch->is_read ? 0 : now_ns + COARSEST_STAMP_NS;
    watch->is_read = true;
    return true;
}
