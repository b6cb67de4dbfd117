// The ordinary mistakes of gameplay code. A hive gathers honey, and its bees are parallel.
#include "fault.h"

typedef struct {
    const cadre_host *host;
    uint32_t scratch;
    uint64_t last_tick;
    uint32_t cached; ///< Derived from the tick's number.
} context;

typedef struct {
    cadre_controller controller;
    uint64_t comb;
    uint32_t honey;
    int32_t flowers;
    CADRE_LIST_OF(uint32_t, 4) visits;
    uint32_t spare[4];
    char motto[8];
} hive;

static const cadre_field hive_fields[] = {
    CADRE_FIELD(hive, controller), CADRE_FIELD(hive, comb),        CADRE_FIELD(hive, honey),
    CADRE_FIELD(hive, flowers),    CADRE_LIST_FIELD(hive, visits), CADRE_ARRAY_FIELD(hive, spare),
    CADRE_TEXT_FIELD(hive, motto),
};

typedef struct {
    cadre_entity queen;
    uint32_t age;
} bee;

static const cadre_field bee_fields[] = {CADRE_FIELD(bee, queen), CADRE_FIELD(bee, age)};

typedef struct {
    uint32_t amount;
} gift;

static const cadre_field gift_fields[] = {CADRE_FIELD(gift, amount)};
static const cadre_layout gift_message = CADRE_LAYOUT("gift", gift, gift_fields);

/// The fault's name is looked up once, so that a long run is quick.
static const char *fault = "";

WHEN_LOADED read_fault(void) {
    fault = getenv("FAULT") ? getenv("FAULT") : "";
}

static bool is(const char *name) {
    return *fault == *name && strcmp(fault, name) == 0;
}

/// The compiler cannot tell that this leaves the number alone.
__attribute__((noinline)) static void find_nothing(uint32_t *number) {
    __asm__ volatile("" : : "r"(number) : "memory");
}

__attribute__((noinline)) static uint32_t from_a_local(void) {
    uint32_t found[64];
    find_nothing(found);
    return found[0]; // NOLINT(clang-analyzer-core.uninitialized.UndefReturn)
}

static uint32_t from_the_heap(bool frees) {
    uint32_t *block = malloc(sizeof *block);
    find_nothing(block);
    uint32_t found = block && frees ? *block : 0; // NOLINT(clang-analyzer-core.*)
    if (frees) {
        free(block);
    }
    return found; // NOLINT(clang-analyzer-unix.Malloc)
}

/// No fault: it is the same whenever it is built.
static uint32_t from_a_lazy_table(uint32_t index) {
    static uint32_t squares[4];
    if (!squares[1]) {
        for (uint32_t i = 0; i < CADRE_COUNT(squares); i++) {
            squares[i] = i * i;
        }
    }
    return squares[index % CADRE_COUNT(squares)];
}

static uint32_t from_statics(const cadre_tick *tick) {
    static uint32_t first_tick, late_calls;
    static _Thread_local uint32_t own_calls;
    if (is("latches")) {
        first_tick = first_tick ? first_tick : (uint32_t)tick->number;
    }
    late_calls += is("counts_late") && tick->number > 600;
    own_calls += is("counts_in_thread");
    return first_tick + late_calls + own_calls;
}

static void add_job(void *data, uint32_t index, uint32_t worker) {
    (void)worker;
    __atomic_store_n((uint32_t *)data, index, __ATOMIC_RELAXED);
}

static uint32_t from_the_context(const cadre_tick *tick) {
    context *own = tick->self;
    uint32_t last_job = 0;
    if (is("last_job_wins")) {
        own->host->run_jobs(own->host, add_job, &last_job, 3);
    }
    if (tick->number > own->last_tick) {
        own->last_tick = tick->number;
        own->cached = (uint32_t)tick->number;
    }
    return own->cached + last_job;
}

static void ask_for_things(const cadre_tick *tick, cadre_entity id, hive *self) {
    self->honey +=
        cadre_action_presses(tick, &self->controller, is("misspells_action") ? "bzz" : "buzz");
    if (is("misspells_prefab")) {
        cadre_spawn(tick, (cadre_spawn_desc){.prefab = cadre_name_of("wasp")});
    }
    cadre_layout copy = gift_message;
    cadre_send(tick, id, is("sends_local_layout") ? &copy : &gift_message, &(gift){1});
}

static void keep_records(hive *self) {
    if (self->visits.count < CADRE_COUNT(self->visits.items) || is("overfills_list")) {
        ((uint32_t *)&self->visits)[1 + self->visits.count++] = 1;
    }
    if (is("overfills_text")) {
        memset(self->motto, 'z', sizeof self->motto);
    }
    if (is("keeps_address")) {
        self->comb = (uintptr_t)&gift_message;
    }
    for (volatile int32_t left = self->flowers; is("spins") && left < 0;) {
    }
}

static void update_hives(const cadre_tick *tick, const cadre_batch *batch) {
    hive *hives = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        hive *self = &hives[i];
        self->honey += from_a_lazy_table(self->honey) + from_statics(tick) + from_the_context(tick);
        self->honey += is("reads_local") ? from_a_local() : 0;
        self->honey += is("reads_heap") || is("leaks") ? from_the_heap(!is("leaks")) : 0;
        self->honey += is("reads_before") ? hives[(int32_t)i - 1].honey : 0;
        ask_for_things(tick, batch->ids[i], self);
        keep_records(self);
    }
}

static void think(const cadre_tick *tick, const cadre_batch *batch) {
    if (is("destroys_in_think") && batch->count) {
        cadre_destroy(tick, batch->ids[0]);
    }
}

static void take_gift(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    static uint32_t gifts;
    gifts += is("counts_messages");
    ((hive *)message->state)->honey += gifts;
}

static void update_bees(const cadre_tick *tick, const cadre_batch *batch) {
    bee *bees = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        const bee *queen = is("reads_neighbour") ? cadre_state(tick, bees[i].queen, "bee") : NULL;
        bees[i].age += queen ? queen->age : 1;
        if (is("shares_scratch")) {
            ((context *)tick->self)->scratch = bees[i].age;
        }
    }
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((context *)self)->host = host;
    return true;
}

static void restored(void *self) {
    if (!is("keeps_cache")) {
        ((context *)self)->last_tick = 0;
    }
}

static const cadre_entity_vtable hive_type = {
    CADRE_ENTITY_TYPE(hive, hive_fields), .think = think, .update = update_hives,
    .handlers = CADRE_HANDLERS({&gift_message, take_gift})};

static const cadre_entity_vtable bee_type = {CADRE_ENTITY_TYPE(bee, bee_fields), .parallel = true,
                                             .update = update_bees};

CADRE_PLUGIN("mistakes", "1.0.0", .context_size = sizeof(context), .open = open_plugin,
             .restored = restored, .entity_types = CADRE_LIST(&hive_type, &bee_type),
             .actions = CADRE_ACTIONS({"buzz", CADRE_ACTION_BUTTON, "key:space"}))
