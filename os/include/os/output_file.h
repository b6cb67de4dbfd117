// Files that a run writes: finding out before the work that it can, and after it that it did.
// Every message begins with the path.
#pragma once

#include <cadre/error.h>

/// Whether the file and its folder may be written, and the disk has any room. Leaves a file that
/// exists as it is, and creates none. Null is ignored.
bool cadre_output_check(const char *path, cadre_error *error);

/// Whether two outputs would end up in one regular file, which need not exist yet.
bool cadre_output_is_same(const char *a, const char *b);

/// A kind of file, known by its first bytes.
typedef struct cadre_file_kind {
    const char *noun;      ///< "a save"
    const char *beginning; ///< Up to 64 bytes. A "?" stands for any byte.
} cadre_file_kind;

/// Whether writing this kind there would replace only its own earlier version, or nothing at all.
bool cadre_output_is_own(const char *path, const cadre_file_kind *kind);

/// As cadre_output_check, and it also refuses to replace a file of any other kind.
bool cadre_output_check_kind(const char *path, const cadre_file_kind *kind, cadre_error *error);

/// Once it returns true the bytes are on the disk. Until then any file of that name is untouched,
/// and afterwards it has the owner and permissions that it had. A file that no other can stand in
/// for, such as a mount point, is overwritten only once a whole copy lies beside it.
bool cadre_output_replace(const char *path, const void *bytes, size_t size, cadre_error *error);

/// The same for the beginning of a file. Returns a descriptor to write the rest to, or -1.
int cadre_output_begin(const char *path, const void *bytes, size_t size, cadre_error *error);

/// Writes all of it, or leaves the cause in errno. [a signal handler too]
bool cadre_output_write(int file, const void *bytes, size_t size);

/// Waits for the disk, and closes the file in any case; or leaves the cause in errno.
bool cadre_output_end(int file);

/// Fails with the cause in errno.
bool cadre_output_refuse(const char *path, cadre_error *error);

// Streams, which someone may follow as they grow.

/// Empties the file. Null on failure.
FILE *cadre_output_open(const char *path, cadre_error *error);

/// False if any write to it has failed.
bool cadre_output_is_sound(FILE *file, const char *path, cadre_error *error);

/// Closes it in any case, and answers the same question.
bool cadre_output_close(FILE *file, const char *path, cadre_error *error);
