// Notices when a file has new content, and nobody is writing it any more.
//
// It polls. Unlike inotify, that works on network and container mounts, through links, and when a
// whole build folder is deleted and made again.
#pragma once

#include <cadre/base.h>

#include <time.h>

/// All zero for a missing file.
typedef struct file_stamp {
    uint64_t device, inode, size, modified_ns, changed_ns;
} file_stamp;

typedef struct file_watch {
    file_stamp stamp;
    uint64_t read_at_ns; ///< When to read it, if its stamp holds until then; 0 for never.
    bool is_read;        ///< With this stamp.
    uint64_t content;    ///< A hash of what was last read; 0 if it could not be.
} file_watch;

/// The caller has loaded the file at some time after `since`, by CLOCK_REALTIME_COARSE. If it has
/// changed after that time, its content will count as new.
file_watch file_watch_start(const char *path, struct timespec since, uint64_t now_ns);

/// True if `content` has just changed.
bool file_watch_poll(file_watch *watch, const char *path, uint64_t now_ns);
