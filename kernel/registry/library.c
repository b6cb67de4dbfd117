#include <kernel/library.h>

static bool read_descriptor(cadre_library *library, cadre_error *error) {
    const cadre_plugin *given = cadre_shared_object_symbol(&library->object, CADRE_PLUGIN_SYMBOL);
    cadre_plugin *plugin = &library->plugin;
    if (!given) {
        return cadre_fail(error, "not a plugin: it does not export " CADRE_PLUGIN_SYMBOL
                                 ", which CADRE_PLUGIN defines");
    }
    // Under another major version, nothing but the version has a known place.
    if (given->abi_major != CADRE_ABI_MAJOR) {
        return cadre_fail(error, "built for ABI %d.%d, but this host has ABI %d.%d",
                          given->abi_major, given->abi_minor, CADRE_ABI_MAJOR, CADRE_ABI_MINOR);
    }
    memcpy(plugin, given, given->size < sizeof *plugin ? given->size : sizeof *plugin);
    if (!plugin->name || !*plugin->name || !plugin->version) {
        return cadre_fail(error, "its descriptor has no size, name or version");
    }
    if (plugin->abi_minor > CADRE_ABI_MINOR) {
        return cadre_fail(error, "plugin %s needs ABI %d.%d, but this host has ABI %d.%d",
                          plugin->name, plugin->abi_major, plugin->abi_minor, CADRE_ABI_MAJOR,
                          CADRE_ABI_MINOR);
    }
    return true;
}

bool cadre_library_open(cadre_library *library, const char *path, bool private_copy,
                        cadre_error *error) {
    library->plugin = (cadre_plugin){0};
    if (!cadre_shared_object_open(&library->object, path, private_copy, error) ||
        !read_descriptor(library, error)) {
        cadre_library_close(library);
        return cadre_fail(error, "%s: %s", path, error->message);
    }
    return true;
}

void cadre_library_close(cadre_library *library) {
    cadre_shared_object_close(&library->object);
    library->plugin = (cadre_plugin){0};
}
