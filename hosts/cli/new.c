// `cadre new`: copies the template project, naming its plugin after the new folder.
#include "files/game_search.h"
#include "installed.h"
#include "output.h"

#include <game/installation.h>
#include <os/folders.h>
#include <os/input_file.h>
#include <os/output_file.h>

#include <errno.h>
#include <stdlib.h>

#define PLACEHOLDER "my_plugin"

static const char *const template_files[] = {"meson.build", "game.json", PLACEHOLDER ".c",
                                             "test_rover.py"};

typedef struct project {
    const char *folder;
    const char *template;
    char name[64];
} project;

static bool avoid_installed_name(void *user, const char *path, const cadre_plugin *plugin,
                                 cadre_error *error) {
    (void)path, (void)error;
    project *made = user;
    if (strcmp(made->name, plugin->name) == 0) {
        snprintf(made->name, sizeof made->name, "my_%s", plugin->name);
    }
    return true;
}

// Only letters and digits are kept, so the name is plain text in C, JSON, meson and a shell.
static void choose_name(project *made, const char *absolute_folder) {
    size_t length = 0;
    for (const char *next = cadre_path_name(absolute_folder); *next && length < 48; next++) {
        char lower = (char)(*next >= 'A' && *next <= 'Z' ? *next - 'A' + 'a' : *next);
        if ((lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9')) {
            made->name[length++] = lower;
        } else if (length && made->name[length - 1] != '_') {
            made->name[length++] = '_';
        }
    }
    made->name[length - (length && made->name[length - 1] == '_')] = '\0';
    // meson keeps these names, and more that start alike, for its own targets.
    static const char *const reserved[] = {"",     "all",       "benchmark", "clean", "coverage",
                                           "dist", "distcheck", "install",   "phony", "reconfigure",
                                           "test", "uninstall", "host"};
    for (uint32_t i = 0; i < CADRE_COUNT(reserved); i++) {
        if (strcmp(made->name, reserved[i]) == 0) {
            snprintf(made->name, sizeof made->name, "my_%s", i ? reserved[i] : "plugin");
        }
    }
}

static bool make_empty_folder(const char *folder, cadre_error *error) {
    if (!cadre_folder_make(folder, false, error)) {
        return false;
    }
    cadre_folder_listing listing;
    if (!cadre_folder_list(folder, &listing)) {
        return cadre_fail(error, "%s: %s", folder, strerror(errno));
    }
    bool is_empty = listing.count == 0;
    cadre_folder_listing_free(&listing);
    return is_empty || cadre_fail(error, "%s: the folder is not empty", folder);
}

static void write_renamed(FILE *target, const char *text, const char *name) {
    for (const char *found; (found = strstr(text, PLACEHOLDER));
         text = found + strlen(PLACEHOLDER)) {
        fprintf(target, "%.*s%s", (int)(found - text), text, name);
    }
    fputs(text, target);
}

static cadre_path target_of(const project *made, const char *file) {
    if (strncmp(file, PLACEHOLDER, strlen(PLACEHOLDER)) == 0) {
        return cadre_path_format("%s/%s%s", made->folder, made->name, file + strlen(PLACEHOLDER));
    }
    return cadre_path_format("%s/%s", made->folder, file);
}

static bool copy_file(const project *made, const char *file, cadre_error *error) {
    cadre_path original = cadre_path_join(made->template, file);
    cadre_input_content content;
    if (!cadre_input_read(original.text, 1, &content, error)) {
        return cadre_fail(error, "%s: %s", original.text, error->message);
    }
    cadre_path copy = target_of(made, file);
    FILE *target = cadre_output_open(copy.text, error);
    if (target) {
        write_renamed(target, content.data, made->name);
    }
    free(content.data);
    return target && cadre_output_close(target, copy.text, error);
}

static void print_next_commands(const project *made, const char *pkg_config_folder) {
    cli_word folder = cli_quoted(made->folder);
    cli_print("Wrote the plugin \"%s\" and its game. Next:", made->name);
    cli_print("%s", "");
    cli_print("    PKG_CONFIG_PATH=%s meson setup %s/build %s", cli_quoted(pkg_config_folder).text,
              folder.text, folder.text);
    cli_print("    meson compile -C %s/build", folder.text);
    cadre_path shipped;
    bool has_shipped_name = cadre_find_shipped_game(NULL, made->folder, &shipped);
    cli_print("    %s run %s%s --watch", cli_quoted(program_invocation_name).text,
              has_shipped_name ? "./" : "", folder.text);
    cli_print("%s", "");
    cli_print("A and D steer, and Space honks. Edit %s.c and compile again while it runs.",
              made->name);
    cli_print("`meson test -C %s/build` runs its tests.", folder.text);
}

static bool write_project(project *made, const char *pkg_config_folder, cadre_error *error) {
    if (!make_empty_folder(made->folder, error)) {
        return false;
    }
    cadre_path absolute;
    choose_name(made, cadre_path_resolve(made->folder, &absolute) ? absolute.text : "");
    bool written = cli_visit_installed_plugins(avoid_installed_name, made, error);
    for (uint32_t i = 0; written && i < CADRE_COUNT(template_files); i++) {
        written = copy_file(made, template_files[i], error);
    }
    // Half a project would make the next try fail, as a folder that is not empty.
    for (uint32_t i = 0; !written && i < CADRE_COUNT(template_files); i++) {
        remove(target_of(made, template_files[i]).text);
    }
    if (written) {
        print_next_commands(made, pkg_config_folder);
    }
    return written;
}

static cli_status new_project(const cli_arguments *arguments, cadre_error *error) {
    cadre_path_list templates = {0};
    cadre_path_list pkg_config = {0};
    bool written =
        cadre_list_own_folders(NULL, "template", "../share/cadre/template", &templates, error) &&
        cadre_list_own_folders(NULL, "pkgconfig", "../lib/pkgconfig", &pkg_config, error);
    if (written && (!templates.count || !pkg_config.count)) {
        written = cadre_fail(
            error, "share/cadre/template or lib/pkgconfig is missing from this installation");
    } else if (written) {
        project made = {cli_operand(arguments, 0), .template = templates.items[0]};
        written = write_project(&made, pkg_config.items[0], error);
    }
    cadre_path_list_free(&templates);
    cadre_path_list_free(&pkg_config);
    return written ? CLI_DONE : CLI_REFUSED;
}

const cli_command cli_new_command = {
    .name = "new",
    .operands = "DIR",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Writes a plugin project: an entity type, its Representation, a game and a test",
    .example = "cadre new my_game",
    .run = new_project,
};
