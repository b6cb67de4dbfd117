// One plugin's shared library, loaded and with its descriptor read. No callback has run yet.
#pragma once

#include <cadre/plugin.h>
#include <os/shared_object.h>

typedef struct cadre_library {
    cadre_plugin plugin; ///< A copy, zero where the library's is shorter. Its pointers lead inside.
    cadre_shared_object object;
} cadre_library;

/// See cadre_shared_object_open. A plugin that is newer than this host is refused.
bool cadre_library_open(cadre_library *library, const char *path, bool private_copy,
                        cadre_error *error);
void cadre_library_close(cadre_library *library);
