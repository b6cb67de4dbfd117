// The plugin that the tests of hot reload build again and again. Macros choose what each build is.
#include <cadre/plugin.h>

#include <time.h>

#ifndef BUILD
#define BUILD 1
#endif

// clang-format off
typedef struct unit {
#if defined ARMOURED
    float armor; int32_t ammo; float hp;
#elif defined SWAPPED
    int32_t ammo; float hp;
#elif defined VECTOR
    cadre_vec3 hp; int32_t ammo;
#elif defined UNARMED
    float hp;
#else
    float hp; int32_t ammo;
#endif
    uint32_t age, build;
} unit;
// clang-format on

static const cadre_field fields[] = {
#if defined VECTOR
    CADRE_FIELD(unit, hp),
#elif defined STURDY
    CADRE_FIELD(unit, hp, .initial = "500"),
#else
    CADRE_FIELD(unit, hp, .initial = "100"),
#endif
#ifdef ARMOURED
    CADRE_FIELD(unit, armor, .initial = "5"),
#endif
#ifndef UNARMED
    CADRE_FIELD(unit, ammo),
#endif
    CADRE_FIELD(unit, age),
    CADRE_FIELD(unit, build),
};

typedef struct oracle {
    uint32_t size;
    void *self;
    const char *(*answer)(void);
} oracle;

typedef struct options {
    int32_t volume;
} options;

static const cadre_field option_fields[] = {CADRE_FIELD(options, volume)};
static const cadre_layout options_layout = CADRE_LAYOUT("options", options, option_fields);

typedef struct context {
    options options;
    oracle oracle;
    const cadre_host *host;
    bool has_ticked;
} context;

static bool open_unit(void *self, const cadre_host *host, cadre_error *error) {
    ((context *)self)->host = host;
#ifdef SULKY
    return cadre_fail(error, "not today");
#else
    return true;
#endif
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    context *self = tick->self;
    unit *units = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        units[i].age++;
        units[i].build = BUILD;
    }
    if (!self->has_ticked) {
        cadre_warn(self->host, "build %d ticks at volume %d and hears %s.", BUILD,
                   self->options.volume, self->oracle.answer ? self->oracle.answer() : "nothing");
        self->has_ticked = true;
    }
    // A headless game never waits, and would keep a processor busy for as long as a test does.
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

static const cadre_entity_vtable unit_type = {
    CADRE_ENTITY_TYPE(unit, fields),
    .update = update,
};

#ifndef NAME
#define NAME "unit"
#endif
#ifndef MAJOR
#define MAJOR CADRE_ABI_MAJOR
#endif
#ifndef SIZE
#define SIZE sizeof(cadre_plugin)
#endif
#ifndef ENTRY
#define ENTRY cadre_plugin_entry
#endif

CADRE_EXPORT const cadre_plugin ENTRY = {
    .abi_major = MAJOR,
    .size = SIZE,
    .name = NAME,
    .version = "1.0.0",
    .context_size = sizeof(context),
    .settings = &options_layout,
    .open = open_unit,
#ifdef CURIOUS
    .needs = CADRE_NEEDS(CADRE_NEED(context, oracle, "test.oracle/1")),
#endif
#ifndef TYPELESS
    .entity_types = CADRE_LIST(&unit_type),
#endif
#ifdef BINDINGS
    .actions = CADRE_ACTIONS({"wave", CADRE_ACTION_BUTTON, BINDINGS}),
#endif
};
