// Whether a plugin keeps to the rules of its tables, and of the shared fields that it publishes.
#include "guarded_memory.h"
#include "random_play.h"

#include <cadre/tables.h>

#include <xxhash.h>

// Rows

enum {
    MOST_LOANS = 512, ///< In one callback. Further rows are the table's own.
    TICKS = 60,
};

/// A guarded copy of a row, which the plugin has instead of the row itself.
typedef struct row_loan {
    const cadre_table_desc *table; ///< Null once it has ended.
    void *row, *copy;
    bool is_writable;
} row_loan;

static struct {
    cadre_tables hosts;
    row_loan loans[MOST_LOANS];
    uint32_t count;
} rows;

static void write_back(const row_loan *loan) {
    if (loan->table && loan->is_writable) {
        memcpy(loan->row, loan->copy, loan->table->row.size);
    }
}

/// Those of one table, or with null of all.
static void end_loans(const cadre_table_desc *table) {
    for (row_loan *loan = rows.loans; loan < rows.loans + rows.count; loan++) {
        if (loan->table && (!table || loan->table == table)) {
            write_back(loan);
            guarded_revoke(loan->copy, loan->table->row.size);
            loan->table = NULL;
        }
    }
}

static void *lend(const cadre_table_desc *table, const void *row, bool is_writable) {
    for (row_loan *loan = rows.loans; row && loan < rows.loans + rows.count; loan++) {
        if (loan->table == table && loan->row == row) {
            return loan->copy;
        }
    }
    if (!row || !table->row.size || rows.count == MOST_LOANS || !conform_is_calling_subject()) {
        return (void *)row;
    }
    void *copy = guarded_lend(row, table->row.size);
    rows.loans[rows.count++] = (row_loan){table, (void *)row, copy, is_writable};
    guarded_describe("a row", table->row.name, &table->row);
    if (!is_writable) {
        guarded_make_read_only(copy, table->row.size);
    }
    return copy;
}

static const void *find(const cadre_tick *tick, const cadre_table_desc *table, cadre_entity owner,
                        uint64_t key) {
    return lend(table, rows.hosts.find(tick, table, owner, key), false);
}

static void *put(const cadre_tick *tick, const cadre_table_desc *table, cadre_entity owner,
                 uint64_t key) {
    end_loans(table);
    return lend(table, rows.hosts.put(tick, table, owner, key), true);
}

static bool remove_row(const cadre_tick *tick, const cadre_table_desc *table, cadre_entity owner,
                       uint64_t key) {
    end_loans(table);
    return rows.hosts.remove(tick, table, owner, key);
}

static const void *next(const cadre_tick *tick, const cadre_table_desc *table, cadre_cursor *at) {
    return lend(table, rows.hosts.next(tick, table, at), false);
}

static const void *next_of_any(const cadre_tick *tick, const cadre_table_desc *table,
                               cadre_cursor *at) {
    return lend(table, rows.hosts.next_of_any(tick, table, at), false);
}

static uint32_t changes(const cadre_tick *tick, const cadre_table_desc *table, uint64_t *since,
                        cadre_run_visitor *visit, void *user) {
    for (uint32_t i = 0; i < rows.count; i++) {
        write_back(&rows.loans[i]);
    }
    return rows.hosts.changes(tick, table, since, visit, user);
}

static void end_loans_of_call(fixture *self, void *user, bool begins) {
    (void)self, (void)user, (void)begins;
    end_loans(NULL);
    rows.count = 0;
    guarded_take_back();
}

static void stand_in_for_tables(const cadre_module *module) {
    for (const cadre_need *need = module->library.plugin.needs; need && need->interface; need++) {
        if (strcmp(need->interface, CADRE_TABLES) == 0 && need->size == sizeof(cadre_tables)) {
            cadre_tables *own = (cadre_tables *)((char *)module->context + need->offset);
            rows.hosts = *own;
            *own = (cadre_tables){own->size, own->self,   find,       put,    remove_row,
                                  next,      next_of_any, own->count, changes};
            return;
        }
    }
    conform_fail_with("Add CADRE_NEED(context, tables, CADRE_TABLES) to the plugin's .needs.",
                      "it declares tables, but cannot reach them");
}

static void check_rows(const conform_trial *trial) {
    fixture self;
    guarded_set_message(
        "it writes to what only `find` or `next` gave it, or keeps a pointer past a "
        "`put`, a `remove` or its callback's end");
    fixture_open(&self, trial, (fixture_options){.server = true});
    stand_in_for_tables(self.module);
    self.observer = end_loans_of_call;
    random_play_begin_busy(&self);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        random_play_busy_tick(&self);
    }
}

// Shared fields

/// All of the bystanders and carriers that a publisher must leave alone.
static uint64_t hash_of_others(const fixture *self) {
    uint64_t hash = 0;
    const cadre_type_info *info;
    for (uint32_t type = 0; (info = cadre_world_type(self->world, type)); type++) {
        const cadre_table *table = cadre_world_table(self->world, type);
        bool is_dummy = strcmp(table->name, DUMMY_TYPE) == 0;
        if (!is_dummy && !dummy_is_carrier(table->name)) {
            continue;
        }
        // A dummy's Controller may be driven, and a carrier's shape fitted to its shared field.
        size_t first = info->state->fields[is_dummy ? 1 : 2].offset;
        for (uint32_t row = 0; row < table->count; row++) {
            hash = XXH3_64bits_withSeed(cadre_table_cell(table, CADRE_COLUMN_STATE, row) + first,
                                        info->state->size - first, hash);
            hash = XXH3_64bits_withSeed(cadre_table_cell(table, CADRE_COLUMN_ID, row),
                                        sizeof(cadre_entity), hash);
        }
        if (is_dummy) {
            hash = XXH3_64bits_withSeed(table->columns[CADRE_COLUMN_POSITION].rows,
                                        table->count * sizeof(cadre_vec3), hash);
        }
    }
    return hash;
}

static void watch_publisher(fixture *self, void *before, bool begins) {
    if (!conform_is_calling_subject()) {
        return;
    }
    if (begins) {
        *(uint64_t *)before = hash_of_others(self);
    } else if (hash_of_others(self) != *(uint64_t *)before) {
        conform_fail("it changes a field beside its own, or an entity without its field");
    }
}

static void check_shared_writes(const conform_trial *trial) {
    fixture self;
    uint64_t before = 0;
    fixture_open(&self, trial, (fixture_options){.server = true});
    self.observer = watch_publisher;
    self.observer_user = &before;
    random_play_begin_busy(&self);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        random_play_busy_tick(&self);
    }
}

const conform_check table_checks[] = {
    {"table.rows",
     "A row is written only through `put`, and its pointer is used only while it lasts.",
     "Call `put` before each write, since any other is missed by saves and rollbacks. Copy a row "
     "that is needed after the next `put` or `remove`.",
     ASPECT_TABLES, CADRE_NAMES("entity.random_values", "entity.random_messages"),
     .run = check_rows},
    {"shared.writes",
     "A publisher writes only its own field, and the transform and shape beside it.",
     "Reach each field with cadre_shared_at, since they lie `stride` bytes apart, and change "
     "anything else by message.",
     ASPECT_PUBLISHER, CADRE_NAMES("plugin.runs"), .run = check_shared_writes},
    {0},
};
