// What the file system notes about a file, which changes when the file does.
#pragma once

#include <stdint.h>

/// All zero unless it is a regular file. It has no padding, so memcmp compares two.
typedef struct cadre_file_stamp {
    uint64_t device, inode, size;
    uint64_t modified_ns; ///< A program may set this to any time.
    uint64_t changed_ns;  ///< Only the system sets this.
} cadre_file_stamp;

cadre_file_stamp cadre_file_stamp_of(const char *path);

/// The date, by the clock that files are stamped with. A later write is never stamped earlier.
uint64_t cadre_file_clock_ns(void);
