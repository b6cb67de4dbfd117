// Loading a shared library from a file that may be damaged, or half written by a linker.
#pragma once

#include <cadre/error.h>

typedef struct cadre_shared_object {
    void *handle;
    int copy; ///< The descriptor of its private copy, or -1.
} cadre_shared_object;

/// With `private_copy` the file may be rewritten while it is loaded, and loaded again beside
/// itself. The message does not name the file.
bool cadre_shared_object_open(cadre_shared_object *library, const char *path, bool private_copy,
                              cadre_error *error);

/// Null if the library does not export it.
void *cadre_shared_object_symbol(const cadre_shared_object *library, const char *name);

void cadre_shared_object_close(cadre_shared_object *library);

/// Whether the bytes are a whole shared library. dlopen crashes on half of one.
bool cadre_shared_object_check(const void *bytes, size_t size, cadre_error *error);

/// If a library of this name is loaded, it stays so until the program ends.
void cadre_shared_object_keep(const char *name);
