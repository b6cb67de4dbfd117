// Paths as game files write them, and as the file system wants them.
#pragma once

#include <cadre/error.h>

#include <limits.h>

/// One byte longer than the system allows, so that a path which was cut short names no file.
typedef struct cadre_path {
    char text[PATH_MAX + 1];
} cadre_path;

CADRE_PRINTF(1) cadre_path cadre_path_format(const char *format, ...);

/// An absolute path is left as it is, and so is any path in the folder ".".
cadre_path cadre_path_join(const char *folder, const char *path);

/// "." for a bare file name.
cadre_path cadre_path_folder(const char *path);

/// What follows the last slash. It points into the path.
const char *cadre_path_name(const char *path);

/// With forward slashes, and with no ".", doubled slash, or ".." that can be cancelled.
cadre_path cadre_path_normalise(const char *path);

/// Whether joining it to a folder, or to any of its own parts, could lead out of that folder.
bool cadre_path_may_leave(const char *path);

/// In any letter case.
bool cadre_path_has_extension(const char *path, const char *extension);

/// The absolute path, with every link followed. False if there is nothing there.
bool cadre_path_resolve(const char *path, cadre_path *resolved);

/// Whether anything is there, of any kind. If not, errno says why.
bool cadre_path_exists(const char *path);

bool cadre_path_is_file(const char *path);
bool cadre_path_is_folder(const char *path);
bool cadre_path_is_same_file(const char *a, const char *b);

/// Whether a file lies under a folder, however either is spelled; `relative` is then its path from
/// there.
bool cadre_path_within(const char *folder, const char *file, cadre_path *relative);
