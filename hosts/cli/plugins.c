// `cadre plugins`: what is installed, and what each plugin provides and requires.
#include "installed.h"
#include "output.h"

#include "text/json_values.h"

static json_t *list_needs(const cadre_plugin *plugin, bool optional) {
    json_t *list = json_array();
    for (const cadre_need *need = plugin->needs; need && need->interface; need++) {
        if (need->optional == optional) {
            list = cadre_json_append(list, cadre_json_text(need->interface));
        }
    }
    return list;
}

static bool describe(void *user, const char *path, const cadre_plugin *plugin, cadre_error *error) {
    json_t *provides = json_array();
    for (const cadre_offer *offer = plugin->provides; offer && offer->interface; offer++) {
        provides = cadre_json_append(provides, cadre_json_text(offer->interface));
    }
    json_t *types = json_array();
    for (const cadre_entity_vtable *const *type = plugin->entity_types; type && *type; type++) {
        types = cadre_json_append(types, cadre_json_text((*type)->state.name));
    }
    json_t *description =
        json_pack("{so so so so so so so}", "name", cadre_json_text(plugin->name), "version",
                  cadre_json_text(plugin->version ? plugin->version : ""), "path",
                  cadre_json_text(path), "provides", provides, "requires",
                  list_needs(plugin, false), "wants", list_needs(plugin, true), "types", types);
    return json_array_append_new(user, description) == 0 || cadre_fail(error, "out of memory");
}

static void print_list(const json_t *description, const char *key) {
    cadre_error line = {""};
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(description, key), index, item) {
        cadre_fail(&line, "%s%s%s", line.message, index ? ", " : "", json_string_value(item));
    }
    if (line.message[0]) {
        cli_print("    %-9s %s", key, line.message);
    }
}

static cli_status list_plugins(const cli_arguments *arguments, cadre_error *error) {
    json_t *descriptions = json_array();
    if (!cli_visit_installed_plugins(describe, descriptions, error)) {
        json_decref(descriptions);
        return CLI_REFUSED;
    }
    if (cli_has(arguments, "--json")) {
        return cli_print_json(descriptions, error);
    }
    size_t index;
    json_t *description;
    json_array_foreach (descriptions, index, description) {
        cli_print("%s %s  %s", json_string_value(json_object_get(description, "name")),
                  json_string_value(json_object_get(description, "version")),
                  json_string_value(json_object_get(description, "path")));
        print_list(description, "provides");
        print_list(description, "requires");
        print_list(description, "wants");
        print_list(description, "types");
    }
    json_decref(descriptions);
    return CLI_DONE;
}

const cli_command cli_plugins_command = {
    .name = "plugins",
    .summary = "Lists the installed plugins, with what each provides and requires",
    .example = "cadre plugins --json",
    .flags = CLI_FLAG_TABLES(CLI_FLAGS({"--json", CLI_SWITCH, .help = "print a JSON array"})),
    .run = list_plugins,
};
