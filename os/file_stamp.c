// Reads a file's stamp, and the clock that makes it.
#include <os/file_stamp.h>

#include <sys/stat.h>
#include <time.h>

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

cadre_file_stamp cadre_file_stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return (cadre_file_stamp){0};
    }
    return (cadre_file_stamp){status.st_dev, status.st_ino, (uint64_t)status.st_size,
                              nanoseconds(status.st_mtim), nanoseconds(status.st_ctim)};
}

uint64_t cadre_file_clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return nanoseconds(now);
}
