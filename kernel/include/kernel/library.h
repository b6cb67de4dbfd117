// One plugin's shared library: checked, mapped, and its descriptor read. No callback has run yet.
#pragma once

#include <cadre/plugin.h>

typedef struct cadre_library {
    cadre_plugin plugin; ///< A copy, zero where the library's is shorter. Its pointers lead inside.
    void *handle;
    int copy; ///< The descriptor of its private copy, or -1.
} cadre_library;

/// With `private_copy` the file may be rewritten while it is loaded, and loaded again beside
/// itself.
bool cadre_library_open(cadre_library *library, const char *path, bool private_copy,
                        cadre_error *error);
void cadre_library_close(cadre_library *library);

/// Whether the bytes are a whole shared library for this machine. dlopen dies of half of one.
bool cadre_library_check(const void *bytes, size_t size, cadre_error *error);
