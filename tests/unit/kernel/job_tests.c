// The job pool, and parallel types on it. CI also runs these under ThreadSanitizer.
#include "kernel_tests.h"

#include <stdatomic.h>

typedef struct tally {
    const cadre_host *host;
    atomic_uint arrived;
    uint32_t by_index[64];
    uint32_t by_worker[5];
} tally;

static void count_on_worker(void *data, uint32_t index, uint32_t worker) {
    (void)index;
    ((tally *)data)->by_worker[worker]++;
}

static void count_and_nest(void *data, uint32_t index, uint32_t worker) {
    (void)worker;
    tally *counts = data;
    counts->by_index[index]++;
    counts->host->run_jobs(counts->host, count_on_worker, counts, 3);
}

// Returns only if two jobs really run at once.
static void meet(void *data, uint32_t index, uint32_t worker) {
    (void)index, (void)worker;
    tally *counts = data;
    counts->arrived++;
    while (counts->arrived < 2) {
    }
}

START_TEST(every_job_runs_once_and_nested_jobs_keep_their_worker) {
    cadre_registry *registry = open_plugins(&(cadre_registry_options){.threads = 5}, NULL);
    tally counts = {.host = cadre_registry_host(registry)};
    counts.host->run_jobs(counts.host, meet, &counts, 2);
    for (int round = 0; round < 500; round++) {
        counts.host->run_jobs(counts.host, count_and_nest, &counts, 64);
    }
    uint32_t nested = 0;
    for (int i = 0; i < 64; i++) {
        ck_assert_uint_eq(counts.by_index[i], 500);
        nested += i < 5 ? counts.by_worker[i] : 0;
    }
    ck_assert_uint_eq(nested, 500 * 64 * 3);
    cadre_registry_destroy(registry);
}

typedef struct germ {
    uint64_t history;
} germ;
static const cadre_field germ_fields[] = {CADRE_FIELD(germ, history)};
static const cadre_layout germ_message = CADRE_LAYOUT("infect", germ, germ_fields);

static void multiply(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_random random = cadre_random_for(tick, batch->ids[i]);
        germ strain = {cadre_random_next(&random)};
        if (strain.history % 20 == 0) {
            cadre_entity child =
                cadre_spawn(tick, (cadre_spawn_desc){.prefab = cadre_name_of("germ"),
                                                     .layout = &germ_message,
                                                     .values = &strain});
            cadre_count(tick, cadre_entity_is_null(child) ? "born" : "given an id", 1);
        } else if (strain.history % 20 == 1) {
            cadre_destroy(tick, batch->ids[i]);
            cadre_count(tick, "died", 1);
        } else if (strain.history % 20 == 2) {
            cadre_send(tick, (cadre_entity){cadre_random_below(&random, 50), 1}, &germ_message,
                       &strain);
        }
    }
    if (*(bool *)tick->self) {
        cadre_detach(tick, batch->ids[0]);
    }
}

// Depends on the order of the messages.
static void infect(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    germ *self = message->state;
    self->history = self->history * 31 + ((const germ *)message->payload)->history;
}

static const cadre_entity_vtable germ_type = {CADRE_ENTITY_TYPE(germ, germ_fields),
                                              .parallel = true, .update = multiply,
                                              .handlers = CADRE_HANDLERS({&germ_message, infect})};
static const cadre_plugin germs = {CADRE_PLUGIN_HEAD("test", "1"), .context_size = sizeof(bool),
                                   .entity_types = CADRE_LIST(&germ_type)};

static test_world open_germs(uint32_t threads) {
    test_world opened = open_world_with(&germs, (cadre_registry_options){.threads = threads}, NULL);
    for (int i = 0; i < 20000; i++) {
        cadre_spawn(EDITOR(opened), (cadre_spawn_desc){.prefab = cadre_name_of("germ")});
    }
    commit(&opened);
    return opened;
}

START_TEST(parallel_type_gives_one_hash_on_any_number_of_threads) {
    test_world one = open_germs(1), five = open_germs(5);
    for (int tick = 0; tick < 20; tick++) {
        run_ticks(&one, 1);
        run_ticks(&five, 1);
        ck_assert(cadre_world_hash(one.world) == cadre_world_hash(five.world));
    }
    int64_t born = cadre_world_counter(five.world, 0)->value;
    int64_t died = cadre_world_counter(five.world, 1)->value;
    ck_assert(born > 15000 && !cadre_world_counter(five.world, 2));
    ck_assert_int_eq(cadre_world_entity_count(five.world), 20000 + born - died);
    close_world(&one);
    close_world(&five);
}

START_TEST(parallel_type_may_not_change_links) {
    test_world opened = open_germs(5);
    *(bool *)opened.context = true;
    assert_refused(cadre_world_update(opened.world, NULL, &error), "in a parallel update");
    close_world(&opened);
}

void add_job_tests(Suite *suite) {
    add_test(suite, every_job_runs_once_and_nested_jobs_keep_their_worker);
    add_test(suite, parallel_type_gives_one_hash_on_any_number_of_threads);
    add_test(suite, parallel_type_may_not_change_links);
}
