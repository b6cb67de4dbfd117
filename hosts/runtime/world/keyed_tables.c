// The tables of <cadre/tables.h>: declaring them, the plugins' interface, and their rows' lives.
#include "keyed_tables.h"

#include "row_tree.h"

#include <stdlib.h>

static const cadre_field key_fields[] = {CADRE_FIELD(row_key, owner), CADRE_FIELD(row_key, key)};
static const cadre_layout key_layout = CADRE_LAYOUT("cadre.key", row_key, key_fields);

static const cadre_extension_vtable extension_vtable;

keyed_tables *keyed_tables_of(const cadre_world *world) {
    return cadre_world_extension(world, &extension_vtable);
}

static bool owner_exists(const cadre_tick *tick, cadre_entity owner) {
    return cadre_entity_equal(owner, CADRE_NO_OWNER) || cadre_exists(tick, owner);
}

static bool cover_with_pages(cadre_world *world, keyed_table *table, uint32_t rows) {
    while ((uint64_t)table->pages.count * table->page_rows < rows) {
        if (!CADRE_APPEND(table->host, table->pages, (page){0})) {
            return cadre_world_fail(world, "out of memory");
        }
    }
    return true;
}

// What happens to the world

static void remove_owned(keyed_table *table, cadre_entity owner) {
    for (uint32_t link; (link = row_tree_after(table, &(row_key){.owner = owner}, false)) &&
                        cadre_entity_equal(row_key_at(table, link)->owner, owner);) {
        row_tree_remove(table, row_key_at(table, link));
    }
}

static void owners_removed(cadre_extension *extension, const cadre_entity *ids, uint32_t count) {
    const keyed_tables *all = (keyed_tables *)extension;
    for (uint32_t j = 0; j < all->count; j++) {
        keyed_table *table = &all->items[j];
        for (uint32_t i = 0; i < count && table->table.count; i++) {
            remove_owned(table, ids[i]);
        }
    }
}

void keyed_tables_end_level(const cadre_world *world) {
    const keyed_tables *all = keyed_tables_of(world);
    for (uint32_t i = 0; i < all->count; i++) {
        keyed_table *table = &all->items[i];
        if (!table->desc.persistent) {
            remove_owned(table, CADRE_NO_OWNER);
        }
    }
}

static void forget_pages(keyed_table *table) {
    for (uint32_t i = 0; i < table->pages.count; i++) {
        page_forget(table, &table->pages.items[i]);
    }
}

static void table_reset(cadre_extension *extension, cadre_table *table) {
    (void)extension;
    if (table->column_count == CADRE_KEYED_COLUMNS) {
        forget_pages((keyed_table *)table);
    }
}

static void rebuild_tree(cadre_world *world, keyed_table *table) {
    const cadre_tick *editor = cadre_world_editor(world);
    table->root = 0;
    if (!cover_with_pages(world, table, table->table.count)) {
        return;
    }
    forget_pages(table);
    for (uint32_t link = 1; link <= table->table.count; link++) {
        const row_key *row = row_key_at(table, link);
        if (row_tree_find(table, row) || !owner_exists(editor, row->owner)) {
            cadre_world_fail(world, "%s[%u]: its key is used twice, or its owner is no entity",
                             table->table.name, link - 1);
            return;
        }
        row_tree_link(table, link);
    }
}

// A snapshot carries the trees along, but a file does not.
static void jumped(cadre_extension *extension, bool untrusted) {
    const keyed_tables *all = (keyed_tables *)extension;
    for (uint32_t i = 0; untrusted && i < all->count; i++) {
        rebuild_tree(extension->world, &all->items[i]);
    }
}

static void close_tables(cadre_extension *extension) {
    const keyed_tables *all = (keyed_tables *)extension;
    for (uint32_t i = 0; i < all->count; i++) {
        keyed_table *table = &all->items[i];
        forget_pages(table);
        cadre_free(all->host, table->pages.items);
    }
    cadre_free(all->host, all->spare_row);
    if (!all->declared) {
        cadre_free(all->host, all->items);
    }
}

static const cadre_extension_vtable extension_vtable = {
    .removed = owners_removed, .table_reset = table_reset, .jumped = jumped, .close = close_tables};

// The interface

static keyed_table *table_for(const cadre_tick *tick, const cadre_table_desc *desc) {
    const keyed_tables *all = keyed_tables_of(cadre_world_of(tick));
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->declared[i] == desc) {
            return &all->items[i];
        }
    }
    cadre_tick_fail(tick, "used the table %s, which is not the one in its plugin's `tables`",
                    desc->row.name);
    return NULL;
}

static const void *find(const cadre_tick *tick, const cadre_table_desc *desc, cadre_entity owner,
                        uint64_t key) {
    const keyed_table *table = table_for(tick, desc);
    uint32_t link = table ? row_tree_find(table, &(row_key){owner, .key = key}) : 0;
    return link ? cadre_cell(&table->table, 1, link - 1) : NULL;
}

static uint32_t append_row(cadre_world *world, keyed_table *table, const row_key *key) {
    cadre_table *rows = &table->table;
    if (!cadre_table_reserve(world, rows, rows->count + 1) ||
        !cover_with_pages(world, table, rows->count + 1)) {
        return 0;
    }
    memcpy(cadre_cell(rows, 1, rows->count), rows->columns[1].initial, table->desc.row.size);
    *row_key_at(table, ++rows->count) = *key;
    row_tree_link(table, rows->count);
    return rows->count;
}

void *keyed_table_put(cadre_world *world, keyed_table *table, cadre_entity owner, uint64_t key) {
    row_key wanted = {owner, .key = key};
    uint32_t link = row_tree_find(table, &wanted);
    if (!link && table->table.count == CADRE_MAX_ROWS) {
        cadre_world_fail(world, "the table %s is at its limit of %u rows", table->table.name,
                         CADRE_MAX_ROWS);
        return NULL;
    }
    if (!link && !(link = append_row(world, table, &wanted))) {
        return NULL;
    }
    keyed_table_touch(table, link);
    return cadre_cell(&table->table, 1, link - 1);
}

static uint32_t add_row(const cadre_tick *tick, keyed_table *table, const row_key *key) {
    const cadre_table *rows = &table->table;
    if (rows->count == CADRE_MAX_ROWS) {
        cadre_tick_fail(tick, "filled the table %s to its limit of %u rows", rows->name,
                        CADRE_MAX_ROWS);
        return 0;
    }
    if (!owner_exists(tick, key->owner) ||
        !cadre_tick_may_write(tick, "put", cadre_table_row_size(rows))) {
        return 0;
    }
    return append_row(cadre_world_of(tick), table, key);
}

static void *put(const cadre_tick *tick, const cadre_table_desc *desc, cadre_entity owner,
                 uint64_t key) {
    keyed_table *table = table_for(tick, desc);
    row_key wanted = {owner, .key = key};
    if (!table || !cadre_tick_may_write(tick, "put", 0)) {
        return keyed_tables_of(cadre_world_of(tick))->spare_row;
    }
    uint32_t link = row_tree_find(table, &wanted);
    if (!link && !(link = add_row(tick, table, &wanted))) {
        return memcpy(keyed_tables_of(cadre_world_of(tick))->spare_row,
                      table->table.columns[1].initial, table->desc.row.size);
    }
    keyed_table_touch(table, link);
    return cadre_cell(&table->table, 1, link - 1);
}

static bool remove_key(const cadre_tick *tick, const cadre_table_desc *desc, cadre_entity owner,
                       uint64_t key) {
    keyed_table *table = table_for(tick, desc);
    return table && cadre_tick_may_write(tick, "remove", 0) &&
           row_tree_remove(table, &(row_key){owner, .key = key});
}

static const void *next_of_any(const cadre_tick *tick, const cadre_table_desc *desc,
                               cadre_cursor *at) {
    const keyed_table *table = table_for(tick, desc);
    uint32_t link =
        table ? row_tree_after(table, &(row_key){at->owner, .key = at->key}, at->started) : 0;
    if (!link) {
        return NULL;
    }
    *at = (cadre_cursor){row_key_at(table, link)->owner, row_key_at(table, link)->key, true};
    return cadre_cell(&table->table, 1, link - 1);
}

static const void *next(const cadre_tick *tick, const cadre_table_desc *desc, cadre_cursor *at) {
    cadre_cursor moved = *at;
    const void *row = next_of_any(tick, desc, &moved);
    if (!row || !cadre_entity_equal(moved.owner, at->owner)) {
        return NULL;
    }
    *at = moved;
    return row;
}

static uint32_t count(const cadre_tick *tick, const cadre_table_desc *desc) {
    const keyed_table *table = table_for(tick, desc);
    return table ? table->table.count : 0;
}

static uint32_t changes(const cadre_tick *tick, const cadre_table_desc *desc, uint64_t *since,
                        cadre_run_visitor *visit, void *user) {
    keyed_table *table = table_for(tick, desc);
    uint32_t rows = table ? table->table.count : 0;
    if (!table || *since == table->version) {
        return rows;
    }
    for (uint32_t first = 0; first < rows; first += table->page_rows) {
        if (table->pages.items[first / table->page_rows].version > *since) {
            cadre_run run = {first, page_length(table, first), sizeof(row_key),
                             (const cadre_row_key *)row_key_at(table, first + 1),
                             cadre_cell(&table->table, 1, first)};
            visit(user, &run);
        }
    }
    *since = table->version;
    return rows;
}

const cadre_tables keyed_tables_interface = {
    sizeof(cadre_tables), NULL, find, put, remove_key, next, next_of_any, count, changes};

// Declaring

static bool declare_table(keyed_tables *all, const cadre_module *module,
                          const cadre_table_desc *declared, cadre_error *error) {
    cadre_world *world = all->extension.world;
    keyed_table added = {.table = {.module = module},
                         .as_declared = declared,
                         .host = all->host,
                         .version = ++*all->writes,
                         .writes = all->writes};
    cadre_column *columns = added.table.columns;
    cadre_read_sized(&added.desc, sizeof added.desc, declared);
    // The host's rows may hold a Controller, whose unused actions have no fields.
    bool is_hosts = strcmp(module->library.plugin.name, TABLES_PLUGIN) == 0;
    if (!cadre_column_declare(world, &columns[1], &added.desc.row, is_hosts, error) ||
        !cadre_column_declare(world, &columns[0], &key_layout, true, error)) {
        return false;
    }
    const char *name = added.table.name = columns[1].layout->name;
    bool taken = cadre_world_prefab(world, cadre_name_of(name)) ||
                 (!is_hosts && strncmp(name, "cadre.", 6) == 0);
    for (uint32_t i = 0; i < all->count; i++) {
        taken |= strcmp(all->items[i].table.name, name) == 0;
    }
    if (taken) {
        return cadre_fail(error, "a type, another table or the engine has that name");
    }
    if (cadre_layout_field(columns[1].layout, "owner") ||
        cadre_layout_field(columns[1].layout, "key")) {
        return cadre_fail(error, "every row has an owner and a key already; rename that field");
    }
    if (all->count == CADRE_MAX_TABLES) {
        return cadre_fail(error, "it is past the limit of %d tables", CADRE_MAX_TABLES);
    }
    added.table.column_count = CADRE_KEYED_COLUMNS;
    added.page_rows = table_page_rows(&added.table);
    if (!CADRE_APPEND(all->host, *all, added)) {
        return cadre_fail(error, "out of memory");
    }
    return true;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const keyed_table *)left)->table.name,
                  ((const keyed_table *)right)->table.name);
}

static bool declare_tables_of(keyed_tables *all, const cadre_module *module, cadre_error *error) {
    const cadre_plugin *plugin = &module->library.plugin;
    for (const cadre_table_desc *const *desc = plugin->tables; desc && *desc; desc++) {
        if (!declare_table(all, module, *desc, error)) {
            return cadre_fail(error, "plugin %s: table %s: %s", plugin->name,
                              (*desc)->row.name ? (*desc)->row.name : "without a name",
                              error->message);
        }
    }
    return true;
}

bool keyed_tables_add(cadre_world *world, cadre_error *error) {
    const cadre_registry *registry = cadre_world_registry(world);
    keyed_tables *all = cadre_world_extend(world, &extension_vtable, sizeof *all);
    if (!all) {
        return cadre_fail(error, "out of memory");
    }
    all->host = cadre_registry_host(registry);
    all->spare_row = all->host->reallocate(all->host, NULL, CADRE_MAX_RECORD_SIZE);
    const cadre_module *provider = cadre_registry_named(registry, TABLES_PLUGIN);
    all->writes = provider ? provider->context : cadre_world_allocate(world, sizeof *all->writes);
    if (!all->writes || !all->spare_row) {
        return cadre_fail(error, "out of memory");
    }
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(registry, i)); i++) {
        if (module->open && !declare_tables_of(all, module, error)) {
            return false;
        }
    }
    return true;
}

bool keyed_tables_add_own(cadre_world *world, const cadre_table_desc *own, cadre_error *error) {
    cadre_tables provided;
    const cadre_module *module =
        cadre_registry_find(cadre_world_registry(world), CADRE_TABLES, &provided, sizeof provided);
    return declare_table(keyed_tables_of(world), module, own, error) ||
           cadre_fail(error, "table %s: %s", own->row.name, error->message);
}

bool keyed_tables_publish(cadre_world *world, cadre_error *error) {
    keyed_tables *all = keyed_tables_of(world);
    // The world frees their rows after it has closed its extensions, so they move into its memory.
    keyed_table *lasting = cadre_world_allocate(world, all->count * sizeof *lasting);
    all->declared =
        lasting ? cadre_world_allocate(world, all->count * sizeof *all->declared) : NULL;
    if (!all->declared) {
        return cadre_fail(error, "out of memory");
    }
    if (all->count) {
        memcpy(lasting, all->items, all->count * sizeof *lasting);
        cadre_free(all->host, all->items);
        all->items = lasting;
        qsort(all->items, all->count, sizeof *all->items, compare_names);
    }
    for (uint32_t i = 0; i < all->count; i++) {
        all->declared[i] = all->items[i].as_declared;
        cadre_world_add_table(world, &all->items[i].table);
    }
    return cadre_world_succeeded(world, error);
}
