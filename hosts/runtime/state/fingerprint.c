// Takes a game's fingerprint, and names what differs between two.
#include "layout_bytes.h"
#include "wiring/game_parts.h"

#include "fingerprint.h"
#include <kernel/layout.h>

#include <stdlib.h>
#include <xxhash.h>

enum {
    MAX_ENTRIES = 1 << 16
};

/// An entry of no part is never compared. Its name is "the plugin soldier", this, and a version.
#define VERSION_MARK "\n"

#define SETS_ENTRY "what --set changes"

typedef struct entry {
    uint32_t part;
    const char *name; ///< An asset's own, or else a phrase such as "the plugin soldier".
    uint64_t hash;
} entry;

typedef struct writer {
    cadre_bytes *bytes;
    cadre_bytes content; ///< What the next entry is the hash of.
} writer;

static void put_entry(cadre_bytes *bytes, entry item) {
    cadre_put_number(bytes, item.part);
    cadre_put_text(bytes, item.name);
    cadre_put_u64(bytes, item.hash);
}

static entry take_entry(cadre_reader *reader) {
    entry item = {.part = (uint32_t)cadre_take_number(reader, UINT32_MAX)};
    item.name = cadre_take_text(reader);
    item.hash = cadre_take_u64(reader);
    return item;
}

static void end_entry(writer *self, uint32_t part, cadre_path name) {
    put_entry(self->bytes,
              (entry){part, name.text, XXH3_64bits(self->content.data, self->content.size)});
    self->bytes->failed |= self->content.failed;
    cadre_bytes_clear(&self->content);
}

static int put_json_text(const char *text, size_t size, void *bytes) {
    cadre_put(bytes, text, size);
    return 0;
}

static void put_json(cadre_bytes *bytes, const json_t *value) {
    size_t style = JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY;
    bytes->failed |= value && json_dump_callback(value, put_json_text, bytes, style) != 0;
}

static void put_game(writer *self, const cadre_game *game) {
    static const char *const keys[] = {"tick_rate", "level",   "levels",
                                       "settings",  "prefabs", "entities"};
    for (uint32_t i = 0; i < CADRE_COUNT(keys); i++) {
        for (uint32_t file = 0; file < cadre_game_files_of(game)->count; file++) {
            put_json(&self->content,
                     json_object_get(cadre_game_files_of(game)->roots[file], keys[i]));
        }
        end_entry(self, CADRE_FINGERPRINT_GAME, cadre_path_format("the game's \"%s\"", keys[i]));
    }
    put_json(&self->content, cadre_game_sets(game));
    end_entry(self, CADRE_FINGERPRINT_GAME, cadre_path_format(SETS_ENTRY));
}

/// 0 for a plugin that has no part in the tick. It may be the view's, which a server lacks.
static uint32_t part_of(const cadre_plugin *plugin) {
    if (plugin->entity_types || plugin->actions || plugin->commands) {
        return CADRE_FINGERPRINT_PLUGINS;
    }
    return plugin->tables || plugin->step ? CADRE_FINGERPRINT_TABLES : 0;
}

static void put_plugins(writer *self, const cadre_game *game) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(cadre_game_registry(game), i)); i++) {
        const cadre_plugin *plugin = &module->library.plugin;
        if (!module->open || !part_of(plugin)) {
            continue;
        }
        cadre_put_text(&self->content, plugin->version);
        for (const cadre_action *action = plugin->actions; action && action->name; action++) {
            cadre_put_text(&self->content, action->name);
            cadre_put_number(&self->content, action->kind);
        }
        end_entry(self, part_of(plugin), cadre_path_format("the plugin %s", plugin->name));
        end_entry(
            self, 0,
            cadre_path_format("the plugin %s" VERSION_MARK "%s", plugin->name, plugin->version));
    }
}

static void put_declared_table(writer *self, const cadre_table *table) {
    const cadre_column *own = &table->columns[table->column_count - 1];
    cadre_put_layout(&self->content, own->layout);
    uint8_t *initial = cadre_bytes_extend(&self->content, own->layout->size);
    if (initial) {
        cadre_layout_canonicalise(own->layout, own->initial, initial, 1);
    }
    bool is_keyed = table->column_count == CADRE_KEYED_COLUMNS;
    end_entry(self, is_keyed ? CADRE_FINGERPRINT_TABLES : CADRE_FINGERPRINT_PLUGINS,
              cadre_path_format("the %s %s of the plugin %s", is_keyed ? "table" : "type",
                                table->name, table->module->library.plugin.name));
}

static void put_field_tables(writer *self, const cadre_game *game) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(cadre_game_world(game), i)); i++) {
        if (table->module) {
            put_declared_table(self, table);
        }
    }
    const cadre_layout *command;
    for (uint32_t i = 0; (command = cadre_world_command(cadre_game_world(game), i)); i++) {
        cadre_put_layout(&self->content, command);
        end_entry(self, CADRE_FINGERPRINT_PLUGINS,
                  cadre_path_format("the command %s", command->name));
    }
}

static bool is_only_for_the_view(const char *name) {
    static const char *const extensions[] = {".wav", ".ogg", ".png", ".jpg", ".jpeg"};
    bool found = false;
    for (uint32_t i = 0; i < CADRE_COUNT(extensions); i++) {
        found |= cadre_path_has_extension(name, extensions[i]);
    }
    return found;
}

static void put_assets(cadre_bytes *bytes, const cadre_game *game) {
    const cadre_game_asset *asset;
    for (uint32_t i = 0; (asset = cadre_game_asset_at(game, i)); i++) {
        if (!*cadre_asset_node_suffix(asset->name) && !is_only_for_the_view(asset->name)) {
            put_entry(bytes, (entry){CADRE_FINGERPRINT_ASSETS, asset->name, asset->content_hash});
        }
    }
}

bool cadre_fingerprint_write(const cadre_game *game, cadre_bytes *bytes, cadre_error *error) {
    writer self = {.bytes = bytes};
    put_plugins(&self, game);
    put_field_tables(&self, game);
    put_game(&self, game);
    put_assets(bytes, game);
    cadre_bytes_free(&self.content);
    return cadre_bytes_are_sound(bytes, error);
}

static bool find_entry(cadre_reader fingerprint, entry wanted, uint64_t *hash) {
    while (fingerprint.size > 0) {
        entry item = take_entry(&fingerprint);
        if (item.part == wanted.part && strcmp(item.name, wanted.name) == 0) {
            *hash = item.hash;
            return true;
        }
    }
    return false;
}

bool cadre_fingerprint_has_sets(cadre_reader fingerprint, const json_t *sets) {
    cadre_bytes text = {0};
    put_json(&text, sets);
    uint64_t hash;
    bool has = find_entry(fingerprint, (entry){CADRE_FINGERPRINT_GAME, SETS_ENTRY, 0}, &hash) &&
               hash == XXH3_64bits(text.data, text.size);
    cadre_bytes_free(&text);
    return has;
}

static void check_asset(cadre_game *game, entry theirs, cadre_report *report) {
    cadre_error cause;
    const cadre_game_asset *ours = cadre_game_load_named_asset(game, theirs.name, &cause);
    if (!ours) {
        cadre_report_add(report, "the asset %s is missing here: %s", theirs.name, cause.message);
    } else if (ours->content_hash != theirs.hash) {
        cadre_report_add(report, "the asset %s differs", theirs.name);
    }
}

/// Of the plugin that an entry's name ends with. Null if there is none, or a file of 1.0 lacks it.
static const char *find_version(cadre_reader fingerprint, const char *name) {
    const char *plugin = strstr(name, "the plugin ");
    while (plugin && fingerprint.size > 0) {
        entry item = take_entry(&fingerprint);
        size_t length = strlen(plugin);
        if (!item.part && strncmp(item.name, plugin, length) == 0 &&
            item.name[length] == *VERSION_MARK) {
            return item.name + length + 1;
        }
    }
    return NULL;
}

static void report_difference(const char *name, cadre_reader theirs, cadre_reader ours,
                              cadre_report *report) {
    const char *there = find_version(theirs, name), *here = find_version(ours, name);
    if (!there || !here) {
        cadre_report_add(report, "%s differs", name);
    } else if (strcmp(there, here) == 0) {
        cadre_report_add(report, "%s differs, though both are version %.40s", name, here);
    } else {
        cadre_report_add(report, "%s differs: it is version %.40s here, and %.40s there", name,
                         here, there);
    }
}

static void check_theirs(cadre_game *game, cadre_reader theirs, cadre_reader ours, uint32_t parts,
                         cadre_report *report) {
    while (theirs.size > 0) {
        entry item = take_entry(&theirs);
        uint64_t hash;
        if (!(item.part & parts)) {
            continue;
        }
        if (item.part == CADRE_FINGERPRINT_ASSETS) {
            check_asset(game, item, report);
        } else if (!find_entry(ours, item, &hash)) {
            cadre_report_add(report, "%s is missing here", item.name);
        } else if (hash != item.hash) {
            report_difference(item.name, theirs, ours, report);
        }
    }
}

/// An asset that only we have loaded is no difference: they may not have needed it yet.
static void check_ours(cadre_reader ours, cadre_reader theirs, uint32_t parts,
                       cadre_report *report) {
    while (ours.size > 0) {
        entry item = take_entry(&ours);
        uint64_t hash;
        if (item.part & parts & ~CADRE_FINGERPRINT_ASSETS && !find_entry(theirs, item, &hash)) {
            cadre_report_add(report, "%s is only here", item.name);
        }
    }
}

bool cadre_fingerprint_check(cadre_game *game, cadre_reader fingerprint, uint32_t parts,
                             cadre_report *report, cadre_error *error) {
    cadre_reader rest = fingerprint;
    for (uint32_t i = 0; rest.size > 0 && i < MAX_ENTRIES; i++) {
        take_entry(&rest);
    }
    if (rest.failed || rest.size > 0) {
        return cadre_fail(error, "its fingerprint is damaged, or has more than %d entries",
                          MAX_ENTRIES);
    }
    cadre_bytes ours = {0};
    bool written = cadre_fingerprint_write(game, &ours, error);
    if (written) {
        check_theirs(game, fingerprint, cadre_reader_of(&ours), parts, report);
        check_ours(cadre_reader_of(&ours), fingerprint, parts, report);
    }
    cadre_bytes_free(&ours);
    return written;
}
