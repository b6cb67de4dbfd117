// An entity that waits keeps its id, which no other can get meanwhile. So every reference to it, in
// a field or in a row's key, is right again when it returns, and nothing needs to be rewritten.
#include "kept_levels.h"

#include "kept_tables.h"
#include "row_tree.h"

#include <cadre/kept_levels.h>
#include <cadre/stage.h>

typedef struct kept_level {
    cadre_asset level;
    uint32_t serial;
} kept_level;

static const cadre_field level_fields[] = {
    CADRE_FIELD(kept_level, level),
    CADRE_FIELD(kept_level, serial, .doc = "The upper half of its rows' keys"),
};
static const cadre_table_desc level_table = {CADRE_TABLE("cadre.kept", kept_level, level_fields),
                                             .persistent = true,
                                             .doc = "The levels that are kept, by their numbers"};

typedef struct kept_levels {
    cadre_extension extension;
    const cadre_host *host;
    twin *twins; // Of the types, of the keyed tables, and of the links.
    uint32_t twin_count;
} kept_levels;

static const cadre_extension_vtable vtable;

static keyed_table *table_of(const cadre_world *world, const cadre_table_desc *desc) {
    const keyed_tables *all = keyed_tables_of(world);
    uint32_t index = 0;
    while (all->declared[index] != desc) {
        index++;
    }
    return &all->items[index];
}

static const kept_level *level_of(const cadre_world *world, uint64_t number) {
    const keyed_table *levels = table_of(world, &level_table);
    uint32_t link = row_tree_find(levels, &(row_key){.key = number});
    return link ? cadre_cell(&levels->table, 1, link - 1) : NULL;
}

bool kept_levels_are_enabled(const cadre_world *world) {
    return cadre_world_extension(world, &vtable) != NULL;
}

bool kept_levels_find(const cadre_world *world, uint64_t number, cadre_asset *level) {
    const kept_level *found = kept_levels_are_enabled(world) ? level_of(world, number) : NULL;
    if (found) {
        *level = found->level;
    }
    return found != NULL;
}

// Storing

/// The least that no level has. It is at most their count.
static bool choose_serial(const kept_levels *self, uint32_t *serial) {
    const cadre_table *levels = &table_of(self->extension.world, &level_table)->table;
    bool *taken = cadre_allocate(self->host, levels->count + 1, sizeof *taken);
    if (!taken) {
        return false;
    }
    const kept_level *rows = levels->columns[1].rows;
    for (uint32_t i = 0; i < levels->count; i++) {
        if (rows[i].serial < levels->count) {
            taken[rows[i].serial] = true;
        }
    }
    for (*serial = 0; taken[*serial];) {
        ++*serial;
    }
    cadre_free(self->host, taken);
    return true;
}

/// `leaves` is by an entity's index. A link with only one end in the level is broken for good.
static bool goes_with_level(const twin *pair, const cadre_entity *row, const bool *leaves,
                            bool persistent) {
    if (pair->kind == TWIN_OF_KEYED_TABLE && cadre_entity_is_null(row[0])) {
        return !persistent;
    }
    return leaves[row[0].index] && (pair->kind < TWIN_OF_ATTACHMENTS || leaves[row[1].index]);
}

static bool store_rows(cadre_world *world, const twin *pair, uint32_t serial, const bool *leaves) {
    const keyed_table *keyed = pair->keyed ? table_of(world, pair->keyed) : NULL;
    const cadre_table *source = keyed ? &keyed->table : pair->source;
    keyed_table *store = table_of(world, &pair->desc);
    uint64_t key = (uint64_t)serial << 32;
    for (uint32_t row = 0; row < source->count; row++) {
        if (!goes_with_level(pair, cadre_cell(source, 0, row), leaves,
                             keyed && keyed->desc.persistent)) {
            continue;
        }
        void *packed = keyed_table_put(world, store, CADRE_NO_OWNER, key++);
        if (!packed) {
            return false;
        }
        twin_pack(source, row, packed);
    }
    return true;
}

bool kept_levels_store(cadre_world *world, uint64_t number, const cadre_entity *leaving,
                       uint32_t count) {
    const kept_levels *self = cadre_world_extension(world, &vtable);
    const cadre_world_header *header = cadre_world_header_of(world);
    kept_levels_forget(world, number);
    kept_level added = {.level = header->level};
    bool *leaves = cadre_allocate(self->host, header->slots, sizeof *leaves);
    if (!leaves || !choose_serial(self, &added.serial)) {
        cadre_free(self->host, leaves);
        return cadre_world_fail(world, "out of memory");
    }
    for (uint32_t i = 0; i < count; i++) {
        leaves[leaving[i].index] = true;
    }
    kept_level *row = keyed_table_put(world, table_of(world, &level_table), CADRE_NO_OWNER, number);
    bool stored = row != NULL;
    if (row) {
        *row = added;
    }
    for (uint32_t i = 0; stored && i < self->twin_count; i++) {
        stored = store_rows(world, &self->twins[i], added.serial, leaves);
    }
    cadre_free(self->host, leaves);
    return stored;
}

// Taking out

typedef bool row_taker(cadre_world *world, const twin *pair, const void *packed);

/// Removes a level's rows from the twins of some kinds, in the order in which they were stored.
static bool take_rows(const kept_levels *self, uint32_t serial, twin_kind first, twin_kind last,
                      row_taker *take) {
    cadre_world *world = self->extension.world;
    const row_key start = {.key = (uint64_t)serial << 32};
    for (uint32_t i = 0; i < self->twin_count; i++) {
        const twin *pair = &self->twins[i];
        if (pair->kind < first || pair->kind > last) {
            continue;
        }
        keyed_table *store = table_of(world, &pair->desc);
        for (uint32_t link; (link = row_tree_after(store, &start, false)) &&
                            row_key_at(store, link)->key >> 32 == serial;) {
            if (!take(world, pair, cadre_cell(&store->table, 1, link - 1))) {
                return false;
            }
            row_tree_remove(store, row_key_at(store, link));
        }
    }
    return true;
}

static uint32_t take_level(cadre_world *world, uint64_t number) {
    uint32_t serial = level_of(world, number)->serial;
    row_tree_remove(table_of(world, &level_table), &(row_key){.key = number});
    return serial;
}

static bool put_entity_back(cadre_world *world, const twin *pair, const void *packed) {
    cadre_table *table = (cadre_table *)pair->source;
    if (!cadre_table_reserve(world, table, table->count + 1)) {
        return false;
    }
    twin_unpack(packed, table, table->count++);
    return true;
}

static bool put_row_back(cadre_world *world, const twin *pair, const void *packed) {
    const cadre_row_key *key = packed;
    keyed_table *table = table_of(world, pair->keyed);
    void *row = keyed_table_put(world, table, key->owner, key->key);
    if (row) {
        memcpy(row, key + 1, table->desc.row.size);
    }
    return row != NULL;
}

static bool put_link_back(cadre_world *world, const twin *pair, const void *packed) {
    const cadre_tick *editor = cadre_world_editor(world);
    const cadre_entity *ends = packed;
    if (pair->kind == TWIN_OF_ATTACHMENTS) {
        cadre_attach(editor, ends[0], ((const cadre_stage_link *)packed)->attachment);
    } else if (pair->kind == TWIN_OF_RIDERS) {
        cadre_take_over(editor, ends[1], ends[0]);
    } else {
        cadre_destroy_with_parent(editor, ends[0]);
    }
    return true;
}

bool kept_levels_bring_back(cadre_world *world, uint64_t number, cadre_error *error) {
    const kept_levels *self = cadre_world_extension(world, &vtable);
    uint32_t serial = take_level(world, number);
    if (take_rows(self, serial, TWIN_OF_TYPE, TWIN_OF_TYPE, put_entity_back)) {
        take_rows(self, serial, TWIN_OF_KEYED_TABLE, TWIN_OF_KEYED_TABLE, put_row_back);
    }
    // Plugins see no `spawn`, so they derive all that they need anew, as after a load.
    return cadre_world_resume(world, error) &&
           take_rows(self, serial, TWIN_OF_ATTACHMENTS, TWIN_OF_DEPENDANTS, put_link_back);
}

static bool free_id(cadre_world *world, const twin *pair, const void *packed) {
    if (pair->kind != TWIN_OF_TYPE) {
        return true;
    }
    cadre_table *free_ids = kernel_table(world, "cadre.free");
    if (!cadre_table_reserve(world, free_ids, free_ids->count + 1)) {
        return false;
    }
    cadre_entity id = *(const cadre_entity *)packed;
    id.generation = id.generation == UINT32_MAX ? 1 : id.generation + 1;
    *(cadre_entity *)cadre_cell(free_ids, 0, free_ids->count++) = id;
    return true;
}

bool kept_levels_forget(cadre_world *world, uint64_t number) {
    return kept_levels_find(world, number, &(cadre_asset){0}) &&
           take_rows(cadre_world_extension(world, &vtable), take_level(world, number), TWIN_OF_TYPE,
                     TWIN_OF_DEPENDANTS, free_id);
}

// Checking what a file holds

static uint32_t held_ids(cadre_extension *extension) {
    const kept_levels *self = (kept_levels *)extension;
    uint64_t count = 0;
    for (const twin *pair = self->twins; pair->kind == TWIN_OF_TYPE; pair++) {
        count += table_of(extension->world, &pair->desc)->table.count;
    }
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

/// What has an index: a living entity or a free id, or else an entity in some kept level.
typedef struct claim {
    uint32_t generation, serial;
    bool taken;
} claim;

static void claim_ids(const cadre_table *table, claim *claims) {
    const cadre_entity *ids = table->columns[0].rows;
    for (uint32_t row = 0; row < table->count; row++) {
        claims[ids[row].index].taken = true;
    }
}

static bool is_sound(const twin *pair, const row_key *key, cadre_entity id, claim *claims,
                     uint32_t slots) {
    uint32_t serial = (uint32_t)(key->key >> 32);
    if (!cadre_entity_equal(key->owner, CADRE_NO_OWNER)) {
        return false;
    }
    if (pair->kind == TWIN_OF_KEYED_TABLE && cadre_entity_equal(id, CADRE_NO_OWNER)) {
        return true;
    }
    if (!id.generation || id.index >= slots) {
        return false;
    }
    claim *at = &claims[id.index];
    if (pair->kind != TWIN_OF_TYPE) {
        return at->generation == id.generation && at->serial == serial;
    }
    bool was_free = !at->taken;
    *at = (claim){id.generation, serial, true};
    return was_free;
}

static void check_twin(cadre_world *world, const twin *pair, claim *claims) {
    const keyed_table *store = table_of(world, &pair->desc);
    for (uint32_t row = 0; row < store->table.count; row++) {
        const cadre_entity *id = cadre_cell(&store->table, 1, row);
        if (!is_sound(pair, row_key_at(store, row + 1), *id, claims,
                      cadre_world_header_of(world)->slots)) {
            cadre_world_fail(world, "%s[%u]: the id %u:%u is used twice, or is not in that level",
                             store->table.name, row, id->index, id->generation);
            return;
        }
    }
}

static void jumped(cadre_extension *extension, bool untrusted) {
    const kept_levels *self = (kept_levels *)extension;
    cadre_world *world = extension->world;
    if (!untrusted) {
        return;
    }
    claim *claims = cadre_allocate(self->host, cadre_world_header_of(world)->slots, sizeof *claims);
    if (!claims) {
        cadre_world_fail(world, "out of memory");
        return;
    }
    claim_ids(kernel_table(world, "cadre.free"), claims);
    for (uint32_t type = 0; cadre_world_type(world, type); type++) {
        claim_ids(cadre_world_table(world, type), claims);
    }
    for (uint32_t i = 0; i < self->twin_count; i++) {
        check_twin(world, &self->twins[i], claims);
    }
    cadre_free(self->host, claims);
}

static const cadre_extension_vtable vtable = {.held_ids = held_ids, .jumped = jumped};

// Declaring

static bool is_needed(const cadre_registry *registry) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(registry, i)); i++) {
        for (const cadre_need *need = module->library.plugin.needs;
             module->open && need && need->interface; need++) {
            if (strcmp(need->interface, CADRE_KEPT_LEVELS) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool kept_levels_add(cadre_world *world, cadre_error *error) {
    if (!is_needed(cadre_world_registry(world))) {
        return true;
    }
    kept_levels *self = cadre_world_extend(world, &vtable, sizeof *self);
    if (!self) {
        return cadre_fail(error, "out of memory");
    }
    self->host = cadre_registry_host(cadre_world_registry(world));
    return kept_tables_declare(world, &self->twins, &self->twin_count, error) &&
           keyed_tables_add_own(world, &level_table, error);
}
