// Builds the firing range, and plays it.
#include "range.h"

#include <cadre/scene.h>
#include <cadre/stage.h>

cadre_game *game;
cadre_input inputs[CADRE_MAX_PLAYERS];
heard_events heard;

static cadre_view view;

static void requote(char *json) {
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
}

static void write_scratch(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(scratch_path(name).text, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

// Each node stretches a cube that runs from the origin to (1, 1, 1).
static void write_level(void) {
    static const struct {
        float corners[8][3];
        uint8_t indices[36];
    } cube = {
        {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}},
        {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}};
    char level[] =
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1, 2, 3]}], 'nodes': ["
        " {'mesh': 0, 'translation': [-40, -1, -40], 'scale': [80, 1, 80]},"
        " {'mesh': 0, 'translation': [10, 0, 5], 'scale': [10, 3, 0.2]},"
        " {'mesh': 0, 'translation': [-20, 1.3, 3], 'scale': [4, 0.2, 4]},"
        " {'mesh': 0, 'translation': [-12, 0, 1], 'scale': [4, 1.45, 0.4]}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],"
        " 'buffers': [{'uri': 'cube.bin', 'byteLength': 132}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 132}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 8},"
        "  {'bufferView': 0, 'byteOffset': 96, 'componentType': 5121, 'type': 'SCALAR',"
        "   'count': 36}]}";
    requote(level);
    write_scratch("cube.bin", &cube, sizeof cube);
    write_scratch("range.gltf", level, strlen(level));
}

static void hear(const cadre_scene *scene, const cadre_event *event) {
    combat_shot shot;
    if (cadre_event_read(scene, event, &combat_shot_event, &shot)) {
        heard.shots++;
        heard.muzzle = event->position;
        heard.shot_end = shot.end;
    }
    if (cadre_name_is(event->name, "explosion")) {
        heard.explosions++;
        heard.explosion = event->position;
    }
    heard.impacts += cadre_name_is(event->name, "impact");
    heard.hits += cadre_name_is(event->name, "hit");
    heard.deaths += cadre_name_is(event->name, "death");
    heard.steps += cadre_name_is(event->name, "step");
    heard.bounces += cadre_name_is(event->name, "bounce");
    heard.round_ends += cadre_name_is(event->name, "round_end");
}

static void start_view(void) {
    static const cadre_presenter_vtable listener = {.size = sizeof listener, .event = hear};
    cadre_registry *registry = cadre_game_registry(game);
    cadre_stage stage;
    ck_assert(cadre_registry_find(registry, CADRE_STAGE, &stage, sizeof stage));
    ck_assert(cadre_registry_find(registry, CADRE_VIEW, &view, sizeof view));
    static cadre_stage_presenter presenter;
    presenter = (cadre_stage_presenter){sizeof presenter, "listener", &listener, NULL, world()};
    assert_ok(stage.add_presenter(stage.self, &presenter, &error));
    assert_ok(cadre_world_sync(cadre_game_world(game), CADRE_SYNC_JUMP, &error));
}

cadre_game *try_range(const char *entities, cadre_error *error) {
    write_level();
    char text[8192];
    snprintf(text, sizeof text,
             "{'plugins': ['soldier', 'weapons', 'mounted_gun', 'barrel', 'skirmish', '%s'],"
             " 'prefabs': {"
             "  'rifle': {'type': 'rifle', 'model': 'models/rifle.glb'},"
             "  'true_rifle': {'type': 'rifle', 'gun': {'spread': 0, 'bloom_per_shot': 0}},"
             "  'mounted_gun': {'type': 'mounted_gun', 'model': 'models/mounted_gun.glb',"
             "   'gun': {'spread': 0, 'bloom_per_shot': 0}},"
             "  'recruit': {'type': 'soldier', 'model': 'models/soldier_green.glb',"
             "   'team_models': ['', 'models/soldier_tan.glb'],"
             "   'weapon_prefab': 'rifle', 'grenade_prefab': 'grenade'},"
             "  'trooper': {'type': 'recruit', 'weapon_prefab': 'true_rifle'}},"
             " 'entities': [%s]}",
             build_path("tests/unit/skirmish/cart.so").text, entities);
    requote(text);
    test_path folder = source_path("examples/skirmish");
    test_path level = scratch_path("range.gltf");
    test_path home = build_path(".");
    return cadre_game_open(&(cadre_game_options){.game = "range",
                                                 .text = text,
                                                 .folder = folder.text,
                                                 .level = level.text,
                                                 .players = 1,
                                                 .view = true,
                                                 .home = home.text,
                                                 .registry.threads = 1},
                           error);
}

void open_range(const char *entities) {
    assert_ok((game = try_range(entities, &error)));
    memset(inputs, 0, sizeof inputs);
    inputs[0].present = true;
    heard = (heard_events){0};
    start_view();
}

void close_range(void) {
    cadre_game_close(game);
    game = NULL;
}

const cadre_tick *world(void) {
    return cadre_world_editor(cadre_game_world(game));
}

cadre_entity named(const char *name) {
    return cadre_find(world(), name);
}

cadre_entity first_tagged(const char *tag) {
    cadre_entity found = {0, 0};
    cadre_search(world(), (cadre_query){.tag = cadre_name_of(tag)}, &found, 1);
    return found;
}

uint32_t count_tagged(const char *tag) {
    cadre_entity found[1024];
    return cadre_search(world(), (cadre_query){.tag = cadre_name_of(tag)}, found,
                        CADRE_COUNT(found));
}

cadre_vec3 position_of(cadre_entity entity) {
    ck_assert(cadre_exists(world(), entity));
    return cadre_locate(world(), entity).position;
}

float health_of(const char *name) {
    ck_assert(cadre_exists(world(), named(name)));
    return combat_target_of(world(), named(name)).health;
}

int64_t counter(const char *name) {
    const cadre_counter *listed;
    for (uint32_t i = 0; (listed = cadre_world_counter(cadre_game_world(game), i)); i++) {
        if (strcmp(listed->name, name) == 0) {
            return listed->value;
        }
    }
    return 0;
}

static int32_t slot_of(const char *action, uint32_t *kind) {
    int32_t slot = world()->api->action(world(), cadre_name_of(action), kind);
    ck_assert_int_ge(slot, 0);
    return slot;
}

void hold(const char *action, float value) {
    uint32_t kind;
    int32_t slot = slot_of(action, &kind);
    inputs[0].presses[slot] += kind == CADRE_ACTION_BUTTON && value > 0 && !inputs[0].values[slot];
    inputs[0].values[slot] = cadre_action_quantise(kind, value);
}

void tap(const char *action) {
    hold(action, 1);
    hold(action, 0);
}

void look_at(cadre_vec3 point) {
    combat_look look = combat_look_at(world(), named("me"), point);
    hold("look_yaw", look.yaw - combat_sight_of(world(), named("me")).look_origin);
    hold("look_pitch", look.pitch);
}

void run_ticks(int ticks) {
    for (int i = 0; i < ticks; i++) {
        assert_ok(cadre_world_update(cadre_game_world(game), inputs, &error));
        assert_ok(cadre_world_sync(cadre_game_world(game), CADRE_SYNC_STEP, &error));
    }
}

void hurt(cadre_entity victim, float amount, cadre_entity attacker) {
    combat_damage damage = {.amount = amount, .attacker = attacker, .team = COMBAT_NO_TEAM};
    cadre_send(world(), victim, &combat_damage_message, &damage);
    assert_ok(cadre_world_commit(cadre_game_world(game), NULL, &error));
}

cadre_camera camera_of(uint32_t player) {
    cadre_game_view_desc desc = {
        .size = sizeof desc, .player = player, .input = player == 0 ? &inputs[0] : NULL};
    const cadre_game_view_desc *views[] = {&desc};
    cadre_frame_request request = {.size = sizeof request,
                                   .width = 640,
                                   .height = 360,
                                   .blend = 1,
                                   .dt = 1.0f / TICK_RATE,
                                   .view_count = 1,
                                   .views = views};
    const cadre_frame *frame;
    assert_ok((frame = view.compose(view.self, &request, &error)));
    return frame->views[0]->camera;
}

void add_tests(Suite *suite) {
    add_soldier_tests(suite);
    add_weapon_tests(suite);
    add_body_tests(suite);
    add_seat_tests(suite);
    add_match_tests(suite);
    add_camera_tests(suite);
}
