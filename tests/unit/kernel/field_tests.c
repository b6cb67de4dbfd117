// Field tables: every kind, what registration refuses, and what the hash ignores.
#include "kernel_tests.h"

typedef struct part {
    uint8_t flag;
    float weight;
} part;

static const cadre_field part_fields[] = {
    CADRE_FIELD(part, flag),
    CADRE_FIELD(part, weight, .initial = "2.5"),
};
static const cadre_layout part_layout = CADRE_LAYOUT("part", part, part_fields);

typedef enum mood {
    CALM,
    ANGRY = 7
} mood;

typedef struct everything {
    bool on;
    int16_t small;
    uint64_t large;
    float single;
    double precise;
    mood temper;
    cadre_vec3 direction;
    cadre_quat turn;
    cadre_entity friend;
    cadre_name label;
    cadre_asset file;
    char motto[9];
    part whole;
    int8_t pair[2];
    CADRE_LIST_OF(part, 3) parts;
    cadre_shape shape;
    cadre_track track;
    cadre_controller controller;
} everything;

static const cadre_field everything_fields[] = {
    CADRE_FIELD(everything, on, .initial = "true"),
    CADRE_FIELD(everything, small, .initial = "-300"),
    CADRE_FIELD(everything, large, .initial = "18446744073709551615"),
    CADRE_FIELD(everything, single, .initial = "0.1"),
    CADRE_FIELD(everything, precise, .initial = "0.1"),
    CADRE_FIELD(everything, temper, .initial = "angry",
                .enumerators = CADRE_ENUM({"calm", CALM}, {"angry", ANGRY})),
    CADRE_FIELD(everything, direction, .initial = "[1, 2, 3]"),
    CADRE_FIELD(everything, turn),
    CADRE_FIELD(everything, friend),
    CADRE_FIELD(everything, label, .initial = "big, red"),
    CADRE_FIELD(everything, file, .initial = "models/a.glb"),
    CADRE_TEXT_FIELD(everything, motto, .initial = "go on"),
    CADRE_FIELD(everything, whole, .layout = &part_layout),
    CADRE_ARRAY_FIELD(everything, pair, .initial = "[-1, 1]"),
    CADRE_LIST_FIELD(everything, parts, .layout = &part_layout, .initial = "[{flag: 4}, {}]"),
    CADRE_FIELD(everything, shape, .initial = "{form: capsule, half: [1, 2, 1], solid: true}"),
    CADRE_FIELD(everything, track),
    CADRE_FIELD(everything, controller),
};
static const cadre_entity_vtable everything_type = {
    CADRE_ENTITY_TYPE(everything, everything_fields)};

START_TEST(every_kind_starts_with_its_initial_value) {
    test_world opened = OPEN_WORLD(.entity_types = CADRE_LIST(&everything_type));
    const everything *all = state_of(&opened, add_entity(&opened, "everything", ORIGIN));
    ck_assert(all->on && all->small == -300 && all->large == UINT64_MAX);
    ck_assert(all->single == 0.1f && all->precise == 0.1 && all->temper == ANGRY);
    ck_assert(all->direction.z == 3 && all->turn.w == 1 && cadre_entity_is_null(all->friend));
    const cadre_host *host = cadre_registry_host(opened.registry);
    ck_assert_str_eq(host->spell(host, all->label), "big, red");
    ck_assert(all->file.hash == cadre_name_of("models/a.glb").hash);
    ck_assert_str_eq(all->motto, "go on");
    ck_assert(all->whole.weight == 2.5f && all->pair[0] == -1 && all->pair[1] == 1);
    ck_assert(all->parts.count == 2 && all->parts.items[0].flag == 4);
    ck_assert(all->parts.items[0].weight == 2.5f && all->parts.items[1].weight == 2.5f);
    ck_assert(all->shape.form == CADRE_FORM_CAPSULE && all->shape.solid && all->shape.half.y == 2);
    close_world(&opened);
}

START_TEST(hash_ignores_padding_unused_items_and_the_spelling_of_nan) {
    test_world opened = OPEN_WORLD(.entity_types = CADRE_LIST(&everything_type));
    for (int i = 0; i < 70; i++) {
        add_entity(&opened, "everything", ORIGIN);
    }
    everything *all = state_of(&opened, add_entity(&opened, "everything", ORIGIN));
    all->single = NAN;
    all->precise = NAN;
    uint64_t hash = cadre_world_hash(opened.world);
    ((uint8_t *)all)[1] = ((uint8_t *)&all->parts.items[0])[2] = 0xff;
    memcpy(&all->single, &(uint32_t){0xffc01234}, sizeof all->single);
    all->precise = -all->precise;
    all->motto[7] = 'x';
    all->parts.items[2].flag = 9;
    all->controller.actions[5].value = 1; // No plugin declares this action.
    ck_assert(cadre_world_hash(opened.world) == hash);
    assert_refused(cadre_world_check_finite(opened.world, &error),
                   "everything (70:1): single: not a number");
    all->single = 0;
    all->precise = 0;
    all->parts.items[0].weight = INFINITY;
    assert_refused(cadre_world_check_finite(opened.world, &error), "parts[0].weight: infinite");
    close_world(&opened);
}

START_TEST(hash_ignores_them_in_plain_structs_too_at_either_vector_width) {
    const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(part, part_fields)};
    test_world opened = open_world_with(TEST_PLUGIN(.entity_types = CADRE_LIST(&type)),
                                        (cadre_registry_options){.scalar = _i}, NULL);
    for (int i = 0; i < 300; i++) {
        part *last = state_of(&opened, add_entity(&opened, "part", ORIGIN));
        uint64_t clean = cadre_world_hash(opened.world);
        ((uint8_t *)last)[3] = 1;
        ck_assert(cadre_world_hash(opened.world) == clean);
        memset(last, 0, sizeof *last);
        last->weight = NAN;
        uint64_t with_nan = cadre_world_hash(opened.world);
        memcpy(&last->weight, &(uint32_t){0x7f800001}, sizeof last->weight);
        ck_assert(cadre_world_hash(opened.world) == with_nan);
        last->weight = INFINITY;
        ck_assert(cadre_world_hash(opened.world) != with_nan);
    }
    close_world(&opened);
}

START_TEST(hash_covers_every_declared_field) {
    test_world opened = OPEN_WORLD(.entity_types = CADRE_LIST(&everything_type));
    uint8_t *bytes = state_of(&opened, add_entity(&opened, "everything", ORIGIN));
    uint64_t hash = cadre_world_hash(opened.world);
    for (uint32_t i = 0; i < CADRE_COUNT(everything_fields); i++) {
        uint8_t *first = bytes + cadre_field_offset(&everything_fields[i], 0);
        *first ^= 1;
        ck_assert_msg(cadre_world_hash(opened.world) != hash, "%s", everything_fields[i].name);
        *first ^= 1;
    }
    close_world(&opened);
}

typedef struct trio {
    float first, second, position;
    void *pointer;
} trio;

START_TEST(unsound_table_is_refused_by_field) {
    const cadre_field a = CADRE_FIELD(trio, first), b = CADRE_FIELD(trio, second);
    const cadre_field alias = {sizeof a, CADRE_KIND_U32, "alias", .element_size = 4};
    const struct {
        cadre_field fields[3];
        uint32_t count, size;
        const char *message;
    } cases[] = {
        {{a}, 1, 8, "plugin test: type trio: 4 bytes after first are not declared"},
        {{b}, 1, 8, "4 bytes at its start"},
        {{a, a}, 2, 8, "first is declared twice"},
        {{a, alias}, 2, 4, "first and alias overlap"},
        {{a, b}, 2, 4, "field second: it is misaligned, aligned to over 64, or outside"},
        {{a, b, CADRE_FIELD(trio, position)}, 3, 12, "field position: every entity has"},
        {{CADRE_FIELD(trio, pointer)}, 1, sizeof(trio), "no pointers"},
        {{CADRE_FIELD(trio, first, .initial = "1,5")}, 1, 4, "\"1,5\" is no float"},
        {{CADRE_FIELD(trio, first, .initial = "1e99")}, 1, 4, "field first: initial value"},
    };
    for (uint32_t i = 0; i < CADRE_COUNT(cases); i++) {
        const cadre_entity_vtable type = {
            sizeof type, .state = {"trio", cases[i].fields, cases[i].count, cases[i].size}};
        const cadre_plugin *plugin = TEST_PLUGIN(.entity_types = CADRE_LIST(&type));
        cadre_registry *registry = load_plugins(NULL, NULL);
        assert_ok(cadre_registry_add(registry, plugin, &error) &&
                  cadre_registry_open(registry, &error));
        assert_refused(cadre_world_open(registry, &(cadre_world_header){0}, &error),
                       cases[i].message);
        cadre_registry_destroy(registry);
    }
}

START_TEST(numbers_convert_to_the_nearest_and_say_when_they_change) {
    uint8_t byte;
    int64_t wide;
    float single;
    ck_assert(cadre_number_set(CADRE_KIND_U8, &byte, 255) && byte == 255);
    ck_assert(!cadre_number_set(CADRE_KIND_U8, &byte, 256) && byte == 255);
    ck_assert(!cadre_number_set(CADRE_KIND_U8, &byte, -1) && byte == 0);
    ck_assert(!cadre_number_set(CADRE_KIND_U8, &byte, 1.75) && byte == 2);
    ck_assert(!cadre_number_set(CADRE_KIND_I64, &wide, NAN) && wide == 0);
    ck_assert(cadre_number_set(CADRE_KIND_I64, &wide, INT64_MAX - 1) && wide == INT64_MAX - 1);
    ck_assert(!cadre_number_set(CADRE_KIND_F32, &single, 1e300) && single == FLT_MAX);
}

void add_field_tests(Suite *suite) {
    add_test(suite, every_kind_starts_with_its_initial_value);
    add_test(suite, hash_ignores_padding_unused_items_and_the_spelling_of_nan);
    add_loop_test(suite, hash_ignores_them_in_plain_structs_too_at_either_vector_width, 2);
    add_test(suite, hash_covers_every_declared_field);
    add_test(suite, unsound_table_is_refused_by_field);
    add_test(suite, numbers_convert_to_the_nearest_and_say_when_they_change);
}
