// The first check: loads the library, and finds out what kind of plugin it is and what other
// plugins it takes to try it.
#include "callbacks.h"
#include "declarations.h"
#include "interfaces.h"

#include <cadre/physics.h>
#include <game/installation.h>
#include <kernel/registry.h>
#include <os/paths.h>

static uint32_t aspects_of_offer(const cadre_library *library, const cadre_offer *offer) {
    if (callbacks_publisher(library, offer)) {
        bool is_rigid = strcmp(offer->interface, CADRE_RIGID) == 0;
        return ASPECT_PUBLISHER | ASPECT_ENTITIES | (is_rigid ? ASPECT_RIGID : 0);
    }
    known_interface known = interface_named(offer->interface);
    return known.aspect | (known.is_simulation ? ASPECT_SIMULATION : 0) |
           (known.required ? ASPECT_ANY_PROVIDER : 0);
}

static uint32_t aspects_of(const cadre_library *library) {
    const cadre_plugin *plugin = &library->plugin;
    uint32_t aspects = plugin->step ? ASPECT_ENTITIES : 0;
    cadre_entity_vtable type;
    for (uint32_t i = 0; declared_type(plugin, i, &type); i++) {
        aspects |= ASPECT_ENTITIES | (type.pose ? ASPECT_VIEW_CODE : 0);
        aspects |= type.parallel ? ASPECT_PARALLEL : 0;
    }
    aspects |= plugin->tables && *plugin->tables ? ASPECT_TABLES | ASPECT_ENTITIES : 0;
    if (plugin->representations && *plugin->representations) {
        aspects |= ASPECT_REPRESENTATIONS | ASPECT_VIEW_CODE;
    }
    aspects |= plugin->presenters && *plugin->presenters ? ASPECT_VIEW_CODE : 0;
    for (const cadre_offer *offer = plugin->provides; offer && offer->interface; offer++) {
        aspects |= aspects_of_offer(library, offer);
    }
    return aspects | (aspects & ASPECT_ENTITIES ? ASPECT_SIMULATION : 0);
}

/// A game finds a plugin in its own folder, or in its build/.
static void find_folder(conform_subject *subject) {
    cadre_path folder = cadre_path_folder(subject->path);
    if (strcmp(cadre_path_name(folder.text), "build") == 0) {
        folder = cadre_path_folder(folder.text);
    }
    snprintf(subject->folder, sizeof subject->folder, "%s", folder.text);
}

/// In the order in which a game in that folder would search them. With null, the installed ones.
static cadre_path_list list_libraries(const char *game_folder) {
    cadre_path_list folders = {0};
    cadre_path_list libraries = {0};
    cadre_error error;
    if (game_folder) {
        cadre_path build = cadre_path_format("%s/build", game_folder);
        conform_require(cadre_path_list_add(&folders, game_folder, &error), &error);
        conform_require(cadre_path_list_add(&folders, build.text, &error), &error);
    }
    conform_require(cadre_list_plugin_folders(NULL, &folders, &error), &error);
    for (uint32_t i = 0; i < folders.count; i++) {
        conform_require(cadre_list_libraries(folders.items[i], &libraries, &error), &error);
    }
    cadre_path_list_free(&folders);
    return libraries;
}

static bool supplies(const char *path, const char *type_name, const char *unless_named) {
    cadre_library library;
    cadre_entity_vtable type;
    cadre_error ignored;
    conform_doing("looking in %s for the type %s", path, type_name);
    if (!cadre_library_open(&library, path, false, &ignored)) {
        return false;
    }
    bool found = strcmp(library.plugin.name, unless_named) != 0 &&
                 declared_type_named(&library.plugin, type_name, &type);
    cadre_library_close(&library);
    return found;
}

static void add_companion(conform_subject *subject, const cadre_plugin *plugin,
                          const char *type_name) {
    cadre_entity_vtable own;
    if (!type_name || !*type_name || declared_type_named(plugin, type_name, &own)) {
        return;
    }
    for (uint32_t i = 0; i < subject->companion_count; i++) {
        if (supplies(subject->companions[i], type_name, plugin->name)) {
            return;
        }
    }
    cadre_path_list libraries = list_libraries(subject->folder);
    for (uint32_t i = 0; i < libraries.count && subject->companion_count < MOST_COMPANIONS; i++) {
        if (supplies(libraries.items[i], type_name, plugin->name)) {
            snprintf(subject->companions[subject->companion_count++], PATH_MAX, "%s",
                     libraries.items[i]);
            break;
        }
    }
    cadre_path_list_free(&libraries);
}

static void add_companions(conform_subject *subject, const cadre_plugin *plugin) {
    cadre_representation_vtable representation;
    for (uint32_t i = 0; declared_representation(plugin, i, &representation); i++) {
        add_companion(subject, plugin, representation.type);
    }
    cadre_entity_vtable type;
    for (uint32_t i = 0; declared_type(plugin, i, &type); i++) {
        cadre_field field;
        for (uint32_t k = 0; declared_field(&type.state, k, &field); k++) {
            if (field.refers_to == CADRE_REFERS_TO_PREFAB) {
                add_companion(subject, plugin, field.initial);
            }
        }
    }
}

static bool has_field_of_kind(const cadre_layout *layout, cadre_kind kind) {
    cadre_field field;
    for (uint32_t i = 0; declared_field(layout, i, &field); i++) {
        if (field.kind == kind) {
            return true;
        }
    }
    return false;
}

static void copy_character(const cadre_plugin *plugin, const cadre_entity_vtable *type,
                           conform_character *character) {
    for (uint32_t i = 0; i < MOST_TAGS && type->tags && type->tags[i]; i++) {
        snprintf(character->tags[i], sizeof *character->tags, "%s", type->tags[i]);
        character->tag_count++;
    }
    const cadre_action *actions = plugin->actions;
    for (uint32_t i = 0; i < CADRE_MAX_GAME_ACTIONS && actions && actions[i].name; i++) {
        snprintf(character->action_names[i], sizeof *character->action_names, "%s",
                 actions[i].name);
        character->action_kinds[i] = actions[i].kind;
        character->action_count++;
    }
}

/// Of several, the dummies take after the one with the most actions, which suits most plugins.
static void find_character_in(const char *path, conform_character *character) {
    cadre_library library;
    cadre_error ignored;
    conform_doing("looking in %s for a character", path);
    if (!cadre_library_open(&library, path, false, &ignored)) {
        return;
    }
    bool found = false;
    cadre_entity_vtable type;
    for (uint32_t i = 0; !found && declared_type(&library.plugin, i, &type); i++) {
        found = has_field_of_kind(&type.state, CADRE_KIND_CONTROLLER) &&
                has_field_of_kind(&type.state, CADRE_KIND_SHAPE);
    }
    conform_character candidate = {0};
    if (found) {
        copy_character(&library.plugin, &type, &candidate);
    }
    if (candidate.action_count > character->action_count) {
        *character = candidate;
    }
    cadre_library_close(&library);
}

static void find_character(conform_character *character) {
    cadre_path_list libraries = list_libraries(NULL);
    for (uint32_t i = 0; i < libraries.count; i++) {
        find_character_in(libraries.items[i], character);
    }
    cadre_path_list_free(&libraries);
}

void conform_identify(const conform_trial *trial) {
    cadre_library library = conform_load(trial);
    const cadre_plugin *plugin = &library.plugin;
    conform_subject *subject = &trial->verdict->identified;
    *subject = *trial->subject;
    if (snprintf(subject->name, sizeof subject->name, "%s", plugin->name) >=
        (int)sizeof subject->name) {
        conform_fail("its name is too long to be a file's");
    }
    subject->aspects = aspects_of(&library);
    callbacks_list(&library, subject);
    for (const cadre_offer *offer = plugin->provides;
         offer && offer->interface && subject->offer_count < MOST_OFFERS; offer++) {
        snprintf(subject->offers[subject->offer_count++], sizeof *subject->offers, "%s",
                 offer->interface);
    }
    find_folder(subject);
    if (!trial->options->game) {
        add_companions(subject, plugin);
    }
    if (subject->aspects & (ASPECT_ENTITIES | ASPECT_VIEW_CODE)) {
        find_character(&subject->character);
    }
    conform_doing("unloading the library");
    cadre_library_close(&library);
}
