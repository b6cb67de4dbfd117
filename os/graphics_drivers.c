// Finds the graphics drivers among the loaded libraries by their file names.
#include <os/graphics_drivers.h>
#include <os/paths.h>

#include <dlfcn.h>
#include <link.h>
#include <string.h>

typedef struct {
    uint32_t to_skip;
    cadre_path found;
} driver_search;

static bool is_driver(const char *path) {
    static const char *const marks[] = {"/libvulkan_", "/libVkLayer_", "/libGLX_", "/libgallium",
                                        "_dri.so"};
    for (uint32_t i = 0; i < CADRE_COUNT(marks); i++) {
        if (strstr(path, marks[i])) {
            return true;
        }
    }
    return false;
}

static int visit_library(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size;
    driver_search *search = data;
    if (!is_driver(library->dlpi_name) || search->to_skip-- > 0) {
        return 0;
    }
    search->found = cadre_path_format("%s", library->dlpi_name);
    return 1;
}

void cadre_keep_drivers_loaded(void) {
    // The list of libraries is locked during a search, so each driver is opened after its search.
    for (uint32_t pinned = 0;; pinned++) {
        driver_search search = {.to_skip = pinned};
        if (!dl_iterate_phdr(visit_library, &search)) {
            return;
        }
        dlopen(search.found.text, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

bool cadre_load_graphics_library(const char *name) {
    return dlopen(name, RTLD_LAZY) != NULL;
}
