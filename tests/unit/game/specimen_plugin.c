// Entity types with a field of every kind, in a plugin with settings, an action and a need.
#include "oracle.h"

#include <cadre/plugin.h>

typedef struct stop {
    cadre_entity guard;
    float wait;
    int32_t side;
} stop;

static const cadre_field stop_fields[] = {
    CADRE_FIELD(stop, guard),
    CADRE_FIELD(stop, wait, .initial = "2"),
    CADRE_FIELD(stop, side, .initial = "-1"),
};
static const cadre_layout stop_layout = CADRE_LAYOUT("stop", stop, stop_fields);

typedef struct specimen {
    bool flag;
    int8_t i8;
    uint8_t stance;
    uint8_t percent;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    double f64;
    float f32;
    float share;
    cadre_vec2 v2;
    cadre_vec4 v4;
    cadre_quat aim;
    cadre_entity target;
    cadre_name word, ammunition, hand;
    cadre_asset sound;
    char label[8];
    int16_t pair[2];
    int32_t answer;
    stop home;
    CADRE_LIST_OF(stop, 3) route;
    cadre_track track;
} specimen;

static const cadre_field fields[] = {
    CADRE_FIELD(specimen, flag),
    CADRE_FIELD(specimen, i8),
    CADRE_FIELD(specimen, stance, .enumerators = CADRE_ENUM({"standing", 0}, {"prone", 4})),
    CADRE_FIELD(specimen, percent, .max = 100, .renamed_from = "ratio"),
    CADRE_FIELD(specimen, u32),
    CADRE_FIELD(specimen, i64),
    CADRE_FIELD(specimen, u64),
    CADRE_FIELD(specimen, f64),
    CADRE_FIELD(specimen, f32, .initial = "40"),
    CADRE_FIELD(specimen, share, .initial = "0.5", .min = 0.1f, .max = 0.9f),
    CADRE_FIELD(specimen, v2),
    CADRE_FIELD(specimen, v4),
    CADRE_FIELD(specimen, aim),
    CADRE_FIELD(specimen, target),
    CADRE_FIELD(specimen, word),
    CADRE_FIELD(specimen, ammunition, .refers_to = CADRE_REFERS_TO_PREFAB),
    CADRE_FIELD(specimen, hand, .initial = "Hand", .refers_to = CADRE_REFERS_TO_JOINT),
    CADRE_FIELD(specimen, sound),
    CADRE_TEXT_FIELD(specimen, label),
    CADRE_ARRAY_FIELD(specimen, pair),
    CADRE_FIELD(specimen, answer),
    CADRE_FIELD(specimen, home, .layout = &stop_layout),
    CADRE_LIST_FIELD(specimen, route, .layout = &stop_layout),
    CADRE_FIELD(specimen, track),
};

typedef struct bell {
    cadre_asset sound;
} bell;

static const cadre_field bell_fields[] = {CADRE_FIELD(bell, sound, .initial = "bell.wav")};

typedef struct settings {
    cadre_asset music;
    int32_t bonus;
    int32_t factor;
} settings;

static const cadre_field settings_fields[] = {
    CADRE_FIELD(settings, music),
    CADRE_FIELD(settings, bonus),
    CADRE_FIELD(settings, factor, .initial = "1"),
};
static const cadre_layout settings_layout = CADRE_LAYOUT("settings", settings, settings_fields);

typedef struct context {
    settings settings;
    test_oracle oracle;
} context;

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    const context *self = tick->self;
    specimen *specimens = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        specimens[i].answer = self->oracle.answer * self->settings.factor + self->settings.bonus;
        if (specimens[i].u32 == 14) {
            cadre_spawn(tick, (cadre_spawn_desc){.prefab = specimens[i].ammunition,
                                                 .name = specimens[i].word});
        }
        if (specimens[i].u32 == 13) {
            cadre_reject(tick, batch->ids[i], "u32", "it is unlucky");
        }
    }
}

static const cadre_entity_vtable specimen_type = {CADRE_ENTITY_TYPE(specimen, fields),
                                                  .spawn = spawn};
static const cadre_entity_vtable bell_type = {CADRE_ENTITY_TYPE(bell, bell_fields)};
static const cadre_entity_vtable marker_type = {CADRE_STATELESS_TYPE("marker")};

CADRE_PLUGIN("specimen", "1.0.0", .context_size = sizeof(context), .settings = &settings_layout,
             .needs = CADRE_NEEDS(CADRE_NEED(context, oracle, TEST_ORACLE)),
             .entity_types = CADRE_LIST(&specimen_type, &bell_type, &marker_type),
             .actions = CADRE_ACTIONS({"fire", CADRE_ACTION_BUTTON, "key:space"},
                                      {"use", CADRE_ACTION_BUTTON, "key:e"}))
