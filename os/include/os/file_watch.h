// Notices when a file may have new content, and nobody is writing it any more.
//
// It polls. Unlike inotify, that works on network and container mounts, through links, and when a
// whole build folder is deleted and made again.
#pragma once

#include <os/file_stamp.h>

#include <stdbool.h>

typedef struct cadre_file_watch {
    cadre_file_stamp stamp;
    uint64_t read_at_ns; ///< When to read the file, if its stamp holds until then; 0 for never.
    bool is_read;        ///< The caller has read the file since it got this stamp.
} cadre_file_watch;

/// The caller has read the file at some time after `since_ns`, by cadre_file_clock_ns. If the file
/// has changed after that time, it starts as unread.
cadre_file_watch cadre_file_watch_start(const char *path, uint64_t since_ns);

/// True when the caller should read the file. That happens twice for each change, because a second
/// write may leave the same stamp.
bool cadre_file_watch_poll(cadre_file_watch *watch, const char *path);
