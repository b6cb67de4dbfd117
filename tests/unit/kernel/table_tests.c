// Keyed tables, beside a plain array that holds the same rows.
#include "kernel_tests.h"

#include <cadre/tables.h>
#include <kernel/extension.h>

enum {
    OWNERS = 4,
    KEYS = 300
};

typedef struct stack {
    uint32_t count;
    uint8_t filler[200]; // So that a few hundred rows fill many pages.
} stack;

static const cadre_field stack_fields[] = {CADRE_FIELD(stack, count, .initial = "7"),
                                           CADRE_ARRAY_FIELD(stack, filler)};
static const cadre_table_desc bag = {CADRE_TABLE("bag", stack, stack_fields)};
static const cadre_table_desc bank = {CADRE_TABLE("bank", stack, stack_fields), .persistent = true};

static void leave_level(const cadre_tick *tick, const cadre_batch *batch) {
    (void)batch;
    cadre_change_level(tick, tick->level);
}

static void put_in_parallel(const cadre_tick *tick, const cadre_batch *batch) {
    ((const cadre_tables *)tick->self)->put(tick, &bag, batch->ids[0], 1);
}

static void put_without_end(const cadre_tick *tick, const cadre_batch *batch) {
    cadre_tick_may_write(tick, "put", CADRE_MAX_TICK_BYTES - 1000);
    for (uint64_t key = 0; key < 100; key++) {
        ((const cadre_tables *)tick->self)->put(tick, &bag, batch->ids[0], key);
    }
}

static const cadre_entity_vtable hero_type = {CADRE_STATELESS_TYPE("hero")};
static const cadre_entity_vtable exit_type = {CADRE_STATELESS_TYPE("exit"), .update = leave_level};
static const cadre_entity_vtable racer_type = {CADRE_STATELESS_TYPE("racer"), .parallel = true,
                                               .update = put_in_parallel};
static const cadre_entity_vtable hoarder_type = {CADRE_STATELESS_TYPE("hoarder"),
                                                 .update = put_without_end};
static const cadre_plugin keeper = {
    CADRE_PLUGIN_HEAD("test", "1"), .context_size = sizeof(cadre_tables),
    .needs = CADRE_NEEDS({CADRE_TABLES, 0, sizeof(cadre_tables), false}),
    .entity_types = CADRE_LIST(&hero_type, &exit_type, &racer_type, &hoarder_type),
    .tables = CADRE_LIST(&bag, &bank)};

/// What the table should hold: a row's count, or 0 without one.
typedef struct twin {
    uint32_t counts[OWNERS][KEYS];
} twin;

typedef struct store {
    test_world opened;
    const cadre_tables *tables;
    cadre_entity owners[OWNERS];
    twin wanted;
    cadre_random random;
} store;

static void open_store(store *self) {
    *self = (store){open_world_with(&keeper, (cadre_registry_options){0}, NULL), .random = {3}};
    self->tables = self->opened.context;
    for (int i = 1; i < OWNERS; i++) {
        self->owners[i] = add_entity(&self->opened, "hero", ORIGIN);
    }
}

static stack *put(store *self, const cadre_table_desc *table, cadre_entity owner, uint64_t key) {
    return self->tables->put(EDITOR(self->opened), table, owner, key);
}

static void change_at_random(store *self, int count) {
    while (count--) {
        uint32_t owner = cadre_random_below(&self->random, OWNERS);
        uint32_t key = cadre_random_below(&self->random, KEYS);
        uint32_t *wanted = &self->wanted.counts[owner][key];
        if (cadre_random_below(&self->random, 3)) {
            put(self, &bag, self->owners[owner], key)->count++;
            *wanted = *wanted ? *wanted + 1 : 8;
        } else {
            ck_assert(self->tables->remove(EDITOR(self->opened), &bag, self->owners[owner], key) ==
                      (*wanted != 0));
            *wanted = 0;
        }
    }
    commit(&self->opened);
}

static void expect_twin(store *self) {
    const cadre_tick *tick = EDITOR(self->opened);
    cadre_cursor all = {0};
    uint32_t total = 0;
    bool same = true;
    for (int owner = 0; owner < OWNERS; owner++) {
        cadre_cursor own = {.owner = self->owners[owner]};
        for (uint32_t key = 0; key < KEYS; key++) {
            const stack *found = self->tables->find(tick, &bag, own.owner, key);
            same &= (found ? found->count : 0) == self->wanted.counts[owner][key];
            if (found) {
                same &= self->tables->next(tick, &bag, &own) == found && own.key == key;
                same &= self->tables->next_of_any(tick, &bag, &all) == found;
                total++;
            }
        }
        same &= !self->tables->next(tick, &bag, &own);
    }
    ck_assert(same);
    ck_assert_uint_eq(self->tables->count(tick, &bag), total);
}

/// Without any page's remembered hash.
static uint64_t hash_afresh(const cadre_world *world) {
    uint64_t hash = 0;
    for (uint32_t i = 0; cadre_world_table(world, i); i++) {
        static uint8_t canonical[CADRE_COLUMN_COUNT][sizeof(stack) * OWNERS * KEYS];
        cadre_table table = *cadre_world_table(world, i);
        for (uint32_t k = 0; k < table.column_count; k++) {
            cadre_column *column = &table.columns[k];
            cadre_layout_canonicalise(column->layout, column->rows, canonical[k], table.count);
            column->rows = canonical[k];
        }
        hash = cadre_table_hash(&table, hash);
    }
    return hash;
}

START_TEST(rows_are_found_and_listed_in_order_after_any_changes) {
    store self;
    open_store(&self);
    for (int round = 0; round < 30; round++) {
        change_at_random(&self, 150);
        expect_twin(&self);
        ck_assert_uint_eq(cadre_world_hash(self.opened.world), hash_afresh(self.opened.world));
    }
    close_world(&self.opened);
}

/// A copy of the table's counts, by place, that is kept up by `changes` alone.
typedef struct mirror {
    uint32_t counts[OWNERS * KEYS];
    uint32_t shown;
} mirror;

static void copy_run(void *user, const cadre_run *run) {
    mirror *copy = user;
    copy->shown += run->count;
    for (uint32_t i = 0; i < run->count; i++) {
        copy->counts[run->first + i] = ((const stack *)run->rows)[i].count;
    }
}

START_TEST(any_snapshot_comes_back_and_a_follower_sees_every_change) {
    store self;
    open_store(&self);
    cadre_world *world = self.opened.world;
    cadre_snapshot snapshots[5] = {0};
    static twin twins[5];
    uint64_t hashes[5] = {0};
    mirror copy = {0};
    uint64_t since = 0;
    for (uint32_t round = 0; round < 200; round++) {
        uint32_t which = round < 5 ? round : cadre_random_below(&self.random, 5);
        change_at_random(&self, round % 7 ? 2 : 200);
        if (round < 5 || round % 2) {
            assert_ok(cadre_world_snapshot(world, &snapshots[which], &error));
            twins[which] = self.wanted;
            hashes[which] = hash_afresh(world);
        } else {
            assert_ok(cadre_world_restore(world, &snapshots[which], &error));
            self.wanted = twins[which];
            expect_twin(&self);
        }
        ck_assert_uint_eq(cadre_world_hash(world), hashes[which]);
        mirror whole = {0};
        uint32_t count = self.tables->changes(EDITOR(self.opened), &bag, &since, copy_run, &copy);
        self.tables->changes(EDITOR(self.opened), &bag, &(uint64_t){0}, copy_run, &whole);
        ck_assert_uint_eq(whole.shown, count);
        ck_assert(memcmp(copy.counts, whole.counts, count * sizeof *copy.counts) == 0);
    }
    for (int i = 0; i < 5; i++) {
        cadre_snapshot_free(&snapshots[i]);
    }
    close_world(&self.opened);
}

START_TEST(what_did_not_change_is_neither_copied_nor_shown_again) {
    store self;
    open_store(&self);
    for (uint64_t key = 0; key < 10000; key++) {
        put(&self, &bag, CADRE_NO_OWNER, key);
    }
    cadre_snapshot before = {0}, after = {0};
    assert_ok(cadre_world_snapshot(self.opened.world, &before, &error));
    put(&self, &bag, CADRE_NO_OWNER, 5)->count = 1;
    assert_ok(cadre_world_snapshot(self.opened.world, &after, &error));
    ck_assert_uint_gt(cadre_snapshot_bytes(&after, NULL), 10000 * sizeof(stack));
    ck_assert_uint_lt(cadre_snapshot_bytes(&after, &before), 150 * sizeof(stack));
    uint64_t since = UINT64_MAX;
    mirror copy = {0};
    self.tables->changes(EDITOR(self.opened), &bag, &since, copy_run, &copy);
    assert_ok(cadre_world_restore(self.opened.world, &before, &error));
    self.tables->changes(EDITOR(self.opened), &bag, &since, copy_run, &copy);
    ck_assert(copy.shown < 100 && copy.counts[5] == 7);
    cadre_snapshot_free(&before);
    cadre_snapshot_free(&after);
    close_world(&self.opened);
}

START_TEST(rows_go_with_their_owner_or_with_the_level) {
    store self;
    open_store(&self);
    change_at_random(&self, 500);
    cadre_destroy(EDITOR(self.opened), self.owners[2]);
    commit(&self.opened);
    memset(self.wanted.counts[2], 0, sizeof self.wanted.counts[2]);
    put(&self, &bag, self.owners[2], 1)->count = 99;
    expect_twin(&self);
    put(&self, &bank, CADRE_NO_OWNER, 1);
    put(&self, &bank, self.owners[1], 1);
    add_entity(&self.opened, "exit", ORIGIN);
    run_ticks(&self.opened, 1);
    ck_assert_uint_eq(self.tables->count(EDITOR(self.opened), &bag), 0);
    ck_assert_uint_eq(self.tables->count(EDITOR(self.opened), &bank), 1);
    close_world(&self.opened);
}

START_TEST(a_wrong_use_names_the_plugin_and_type) {
    store self;
    open_store(&self);
    add_entity(&self.opened, _i ? "hoarder" : "racer", ORIGIN);
    assert_refused(cadre_world_update(self.opened.world, NULL, &error),
                   _i ? "plugin test: hoarder took the tick's spawns, messages, events and new rows"
                      : "plugin test: racer called put in a parallel update");
    cadre_table_desc copy = bag;
    put(&self, &copy, CADRE_NO_OWNER, 0);
    assert_refused(cadre_world_commit(self.opened.world, NULL, &error), "used the table bag");
    close_world(&self.opened);
}

START_TEST(a_loaded_table_with_a_key_twice_or_a_dead_owner_is_refused) {
    store self;
    open_store(&self);
    uint32_t index = 0;
    while (strcmp(cadre_world_table(self.opened.world, index)->name, "bag") != 0) {
        index++;
    }
    assert_ok(cadre_world_reset_table(self.opened.world, index, 2, &error));
    cadre_row_key *second = cadre_cell(cadre_world_table(self.opened.world, index), 0, 1);
    assert_refused(cadre_world_adopt(self.opened.world, &error), "bag[1]: its key is used twice");
    second->owner = (cadre_entity){1, 9};
    assert_refused(cadre_world_adopt(self.opened.world, &error), "its owner is no entity");
    second->owner = self.owners[1];
    assert_ok(cadre_world_adopt(self.opened.world, &error));
    self.wanted.counts[0][0] = self.wanted.counts[1][0] = 7;
    expect_twin(&self);
    close_world(&self.opened);
}

START_TEST(a_table_may_not_take_a_types_name) {
    static const cadre_table_desc clash = {CADRE_TABLE("hero", stack, stack_fields)};
    cadre_registry *registry = load_plugins(NULL, NULL);
    const cadre_plugin *plugin =
        TEST_PLUGIN(.entity_types = CADRE_LIST(&hero_type), .tables = CADRE_LIST(&clash));
    assert_ok(cadre_registry_add(registry, plugin, &error) &&
              cadre_registry_open(registry, &error));
    assert_refused(cadre_world_open(registry, &(cadre_world_header){0}, &error),
                   "plugin test: table hero: a type, another table or the engine has that name");
    cadre_registry_destroy(registry);
}

void add_table_tests(Suite *suite) {
    add_test(suite, rows_are_found_and_listed_in_order_after_any_changes);
    add_test(suite, any_snapshot_comes_back_and_a_follower_sees_every_change);
    add_test(suite, what_did_not_change_is_neither_copied_nor_shown_again);
    add_test(suite, rows_go_with_their_owner_or_with_the_level);
    add_loop_test(suite, a_wrong_use_names_the_plugin_and_type, 2);
    add_test(suite, a_loaded_table_with_a_key_twice_or_a_dead_owner_is_refused);
    add_test(suite, a_table_may_not_take_a_types_name);
}
