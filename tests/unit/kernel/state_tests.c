// Snapshots, adopting foreign tables, and running out of memory, in a world that uses everything.
#include "kernel_tests.h"

#include <stdlib.h>

typedef struct ant {
    cadre_shape shape;
    uint32_t neighbours;
    CADRE_LIST_OF(cadre_entity, 4) children;
} ant;

static const cadre_field ant_fields[] = {
    CADRE_FIELD(ant, shape, .initial = "{form: capsule, half: [1, 1, 1]}"),
    CADRE_FIELD(ant, neighbours),
    CADRE_LIST_FIELD(ant, children),
};

static void think(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_entity found[8];
        cadre_query near = {.centre = batch->positions[i], .radius = 1};
        ((ant *)batch->states)[i].neighbours += cadre_search(tick, near, found, 8);
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        ant *self = (ant *)batch->states + i;
        cadre_random random = cadre_random_for(tick, batch->ids[i]);
        uint32_t choice = cadre_random_below(&random, 12);
        batch->positions[i].x += cadre_random_between(&random, -1, 1);
        self->neighbours += cadre_find(tick, "young").index;
        if (choice < 2 && self->children.count < 4 && batch->ids[i].index < 60) {
            self->children.items[self->children.count++] =
                cadre_spawn(tick, (cadre_spawn_desc){.prefab = cadre_name_of("ant"),
                                                     .name = cadre_name_of("young")});
        } else if (choice == 2 && batch->ids[i].index >= 10) {
            cadre_destroy(tick, batch->ids[i]);
            cadre_count(tick, "died", 1);
        } else if (choice == 3 && self->children.count) {
            cadre_attach(tick, self->children.items[0],
                         (cadre_attachment){.parent = batch->ids[i]});
        } else if (choice == 4 && self->children.count) {
            cadre_take_over(tick, self->children.items[0], batch->ids[i]);
        }
    }
}

static const cadre_entity_vtable ant_type = {CADRE_ENTITY_TYPE(ant, ant_fields), .think = think,
                                             .update = update};
static const cadre_plugin ants = {CADRE_PLUGIN_HEAD("test", "1"),
                                  .entity_types = CADRE_LIST(&ant_type)};

static test_world open_ants(int ticks) {
    test_world opened =
        open_world_with(&ants, (cadre_registry_options){0}, CADRE_NAMES("spatial_bvh"));
    for (int i = 0; i < 20; i++) {
        add_entity(&opened, "ant", ORIGIN);
    }
    run_ticks(&opened, ticks);
    return opened;
}

START_TEST(snapshot_between_any_two_steps_goes_on_to_the_same_hash) {
    test_world straight = open_ants(0), rewound = open_ants(0);
    cadre_snapshot snapshot = {0};
    for (int tick = 0; tick < 100; tick++) {
        for (int slice = 0; slice < tick % (CADRE_THINK_SLICES + 1); slice++) {
            assert_ok(cadre_world_think(rewound.world, &error));
        }
        assert_ok(cadre_world_snapshot(rewound.world, &snapshot, &error));
        cadre_destroy(EDITOR(rewound), cadre_find(EDITOR(rewound), "young"));
        add_entity(&rewound, "ant", ORIGIN);
        run_ticks(&rewound, 3);
        assert_ok(cadre_world_restore(rewound.world, &snapshot, &error));
        run_ticks(&rewound, 1);
        run_ticks(&straight, 1);
        ck_assert(cadre_world_hash(rewound.world) == cadre_world_hash(straight.world));
    }
    ck_assert_int_gt(cadre_world_counter(straight.world, 0)->value, 100);
    cadre_snapshot_free(&snapshot);
    close_world(&straight);
    close_world(&rewound);
}

static void copy_tables(const cadre_world *from, cadre_world *to) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(from, i)); i++) {
        assert_ok(cadre_world_reset_table(to, i, table->count, &error));
        for (uint32_t k = 0; k < table->column_count; k++) {
            cadre_layout_canonicalise(table->columns[k].layout, table->columns[k].rows,
                                      cadre_world_table(to, i)->columns[k].rows, table->count);
        }
    }
}

START_TEST(the_tables_are_the_whole_state) {
    test_world original = open_ants(40), copy = open_ants(3);
    copy_tables(original.world, copy.world);
    assert_ok(cadre_world_adopt(copy.world, &error));
    run_ticks(&original, 40);
    run_ticks(&copy, 40);
    ck_assert(cadre_world_hash(copy.world) == cadre_world_hash(original.world));
    close_world(&original);
    close_world(&copy);
}

START_TEST(damaged_tables_are_refused_or_harmless) {
    test_world original = open_ants(40), copy = open_ants(0);
    cadre_random random = {3};
    int refused = 0;
    for (int round = 0; round < 400; round++) {
        copy_tables(original.world, copy.world);
        const cadre_table *table = cadre_world_table(copy.world, cadre_random_below(&random, 6));
        const cadre_column *column =
            &table->columns[cadre_random_below(&random, table->column_count)];
        if (table->count) {
            uint32_t at = cadre_random_below(&random, table->count * column->layout->size);
            ((uint8_t *)column->rows)[at] ^= (uint8_t)(1 << cadre_random_below(&random, 8));
        }
        cadre_error reason;
        if (cadre_world_adopt(copy.world, &reason)) {
            run_ticks(&copy, 2);
        } else {
            refused++;
        }
    }
    ck_assert(refused > 80 && refused < 360);
    close_world(&original);
    close_world(&copy);
}

typedef struct meter {
    int allowed, live;
} meter;

static void *metered(void *user, const char *plugin, void *block, uint64_t size) {
    (void)plugin;
    meter *memory = user;
    if (size && memory->allowed-- <= 0) {
        return NULL;
    }
    memory->live += (size != 0) - (block != NULL);
    if (!size) {
        free(block);
    }
    return size ? realloc(block, size) : NULL;
}

static bool live_a_little(cadre_registry *registry, meter *memory, cadre_error *error) {
    cadre_world *world =
        cadre_registry_load(registry, build_path("plugins/spatial_bvh.so").text, error) &&
                cadre_registry_load(registry, build_path("plugins/shape_search.so").text, error) &&
                cadre_registry_add(registry, &ants, error) && cadre_registry_open(registry, error)
            ? cadre_world_open(registry, &(cadre_world_header){0}, error)
            : NULL;
    bool sound = world != NULL;
    for (int i = 0; sound && i < 20; i++) {
        cadre_spawn(cadre_world_editor(world), (cadre_spawn_desc){.prefab = cadre_name_of("ant")});
    }
    sound = sound && cadre_world_commit(world, NULL, error);
    for (int tick = 0; sound && tick < 600; tick++) {
        memory->allowed = tick == 500 ? 0 : memory->allowed; // By now no tick may allocate.
        sound = cadre_world_update(world, NULL, error);
    }
    cadre_world_destroy(world);
    return sound;
}

START_TEST(any_allocation_may_fail_and_a_steady_tick_makes_none) {
    bool survived = false;
    for (int allowed = 0; !survived; allowed++) {
        ck_assert_int_lt(allowed, 500);
        meter memory = {allowed, 0};
        cadre_error reason = {""};
        cadre_registry *registry = cadre_registry_create(
            &(cadre_registry_options){.threads = 1, .user = &memory, .reallocate = metered},
            &reason);
        survived = live_a_little(registry, &memory, &reason);
        ck_assert_msg(survived || strstr(reason.message, "out of memory"), "%s", reason.message);
        cadre_registry_destroy(registry);
        ck_assert_int_eq(memory.live, 0);
    }
}

void add_state_tests(Suite *suite) {
    add_test(suite, snapshot_between_any_two_steps_goes_on_to_the_same_hash);
    add_test(suite, the_tables_are_the_whole_state);
    add_test(suite, damaged_tables_are_refused_or_harmless);
    add_test(suite, any_allocation_may_fail_and_a_steady_tick_makes_none);
}
