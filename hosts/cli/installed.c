// Reads the descriptor of every library on the plugin search path.
#include "installed.h"

#include "output.h"

#include <game/installation.h>
#include <kernel/library.h>

static bool visit_library(const char *path, json_t *seen, cli_plugin_visitor *visitor, void *user,
                          cadre_error *error) {
    cadre_library library;
    if (!cadre_library_open(&library, path, false, error)) {
        cli_log(NULL, NULL, CADRE_LOG_WARNING, error->message);
        return true;
    }
    bool visited = true;
    if (!json_object_get(seen, library.plugin.name)) {
        visited = json_object_set_new_nocheck(seen, library.plugin.name, json_null()) == 0
                      ? visitor(user, path, &library.plugin, error)
                      : cadre_fail(error, "out of memory");
    }
    cadre_library_close(&library);
    return visited;
}

bool cli_visit_installed_plugins(cli_plugin_visitor *visitor, void *user, cadre_error *error) {
    cadre_path_list folders = {0};
    cadre_path_list libraries = {0};
    json_t *seen = json_object();
    bool visited = cadre_list_plugin_folders(NULL, &folders, error);
    for (uint32_t i = 0; visited && i < folders.count; i++) {
        visited = cadre_list_libraries(folders.items[i], &libraries, error);
    }
    for (uint32_t i = 0; visited && i < libraries.count; i++) {
        visited = visit_library(libraries.items[i], seen, visitor, user, error);
    }
    json_decref(seen);
    cadre_path_list_free(&libraries);
    cadre_path_list_free(&folders);
    return visited;
}
