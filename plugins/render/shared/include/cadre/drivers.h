// Keeps graphics drivers in the process. One that is unloaded abandons its global memory, and would
// do so again at every swap of renderers. Needs _GNU_SOURCE.
#pragma once

#include <cadre/base.h>

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

typedef struct cadre_driver_search {
    uint32_t to_skip;
    char path[4096];
} cadre_driver_search;

static inline int cadre_visit_library(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size;
    const char *const marks[] = {"/libvulkan_", "/libVkLayer_", "/libGLX_", "/libgallium",
                                 "_dri.so"};
    cadre_driver_search *search = (cadre_driver_search *)data;
    for (uint32_t i = 0; i < CADRE_COUNT(marks); i++) {
        if (strstr(library->dlpi_name, marks[i]) && search->to_skip-- == 0) {
            return snprintf(search->path, sizeof search->path, "%s", library->dlpi_name);
        }
    }
    return 0;
}

/// Call it while a device or a context is open.
static inline void cadre_keep_drivers_loaded(void) {
    // The list of libraries is locked during a search, so each driver is opened after its own.
    for (uint32_t found = 0;; found++) {
        cadre_driver_search search = {found, ""};
        if (!dl_iterate_phdr(cadre_visit_library, &search)) {
            return;
        }
        dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}
