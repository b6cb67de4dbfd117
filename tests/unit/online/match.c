// See match.h.
#include "match.h"

#include <game/world.h>

#include <malloc.h>
#include <stdlib.h>

#define SERVER_POLLS_PER_FRAME 3

static void keep_log(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)plugin, (void)severity;
    machine *at = user;
    size_t used = strlen(at->log);
    snprintf(at->log + used, sizeof at->log - used, "%s\n", text);
}

static void *count_memory(void *user, const char *plugin, void *block, uint64_t size) {
    (void)plugin;
    machine *at = user;
    void *moved = NULL;
    if (size && posix_memalign(&moved, 64, size) != 0) {
        return NULL;
    }
    size_t old_size = malloc_usable_size(block);
    if (block && moved) {
        memcpy(moved, block, old_size < size ? old_size : size);
    }
    free(block);
    at->bytes += malloc_usable_size(moved) - old_size;
    at->most_bytes = at->bytes > at->most_bytes ? at->bytes : at->most_bytes;
    return moved;
}

static void open_machine(machine *at, const match_options *options, bool view) {
    char text[4096];
    int size = snprintf(text, sizeof text,
                        "{\"plugins\": [\"basics\", \"tag\"], \"tick_rate\": %u, \"entities\": [",
                        options->tick_rate);
    for (uint32_t i = 0; i < options->runners; i++) {
        size += snprintf(text + size, sizeof text - (size_t)size,
                         "{\"type\": \"runner\", \"name\": \"runner%u\", \"position\": [0, %u, 0],"
                         " \"controller\": {\"players\": %u}},",
                         i, 2 * i, 1u << i);
    }
    snprintf(text + size, sizeof text - (size_t)size,
             "{\"type\": \"camera\", \"position\": [0, 0, 100]}%s]}",
             options->more_entities ? options->more_entities : "");
    test_path home = build_path("");
    test_path folder = build_path("tests/unit/online");
    cadre_game_options game_options = {
        .game = "tag",
        .text = text,
        .folder = folder.text,
        .view = view,
        .home = home.text,
        .registry = {.threads = 1, .user = at, .log = keep_log, .reallocate = count_memory}};
    assert_ok(at->game = cadre_game_open(&game_options, &error));
    at->world = cadre_game_world(at->game);
    at->tag = cadre_registry_named(cadre_game_registry(at->game), "tag")->context;
}

match *match_open(match_options options) {
    match *played = calloc(1, sizeof *played);
    ck_assert_ptr_nonnull(played);
    options.runners = options.runners ? options.runners : 2;
    options.tick_rate = options.tick_rate ? options.tick_rate : 15;
    options.fps = options.fps ? options.fps : 30;
    played->options = options;
    played->link =
        (simulated_link){{7}, options.round_trip / 2, options.jitter, .loss = options.loss};
    open_machine(&played->at, &options, false);
    cadre_transport transport = link_server(&played->link);
    cadre_server_options server_options = {options.players, .ticks = &options.ticks};
    assert_ok(played->server =
                  cadre_server_open(played->at.game, &transport, &server_options, &error));
    return played;
}

void match_close(match *played) {
    for (visitor *one = played->visitors; one < played->visitors + played->visitor_count; one++) {
        cadre_client_close(one->client);
        cadre_play_close(one->play);
        cadre_game_close(one->at.game);
    }
    cadre_server_close(played->server);
    cadre_game_close(played->at.game);
    link_free(&played->link);
    free(played);
}

static bool use_hands(cadre_driver *driver, cadre_play *play, const cadre_input *given,
                      cadre_error *error) {
    (void)given;
    visitor *one = driver->self;
    one->input.present = true;
    one->input.command_count = 0;
    one->hands(tick_of(&one->at) + 1, &one->input);
    cadre_input inputs[CADRE_MAX_PLAYERS] = {0};
    inputs[cadre_client_count(one->client).player] = one->input;
    return cadre_driver_update_below(driver, play, inputs, error);
}

/// As the local controls do.
static void go_on_from_world(cadre_driver *driver, cadre_play *play) {
    (void)play;
    visitor *one = driver->self;
    cadre_world_last_input(one->at.world, cadre_client_count(one->client).player, &one->input);
}

static visitor *add_visitor(match *played, uint32_t players, cadre_client_options options) {
    visitor *one = &played->visitors[played->visitor_count++];
    open_machine(&one->at, &played->options, true);
    cadre_play_options play_options = {.headless = true, .players = players};
    assert_ok(one->play = cadre_play_open(one->at.game, &play_options, &error));
    cadre_transport transport = link_add_client(&played->link);
    one->end = transport.self;
    assert_ok(one->client = cadre_client_open(one->play, &transport, &options, &error));
    return one;
}

visitor *match_join(match *played, hands *chosen, const uint32_t *seat) {
    visitor *one = add_visitor(played, 1, (cadre_client_options){seat, .bot = !chosen});
    one->hands = chosen;
    one->driver = (cadre_driver){
        .self = one, .update = chosen ? use_hands : NULL, .jumped = go_on_from_world};
    cadre_play_add_driver(one->play, &one->driver);
    return one;
}

visitor *match_watch(match *played) {
    return add_visitor(played, 0, (cadre_client_options){0});
}

void match_step(match *played) {
    for (uint32_t i = 0; i < SERVER_POLLS_PER_FRAME; i++) {
        played->link.now_ns += CADRE_NS_PER_SECOND / played->options.fps / SERVER_POLLS_PER_FRAME;
        cadre_error error;
        if (!cadre_server_poll(played->server, &error)) {
            ck_abort_msg("the server: %s", error.message);
        }
    }
    for (visitor *one = played->visitors; one < played->visitors + played->visitor_count; one++) {
        if (one->done || one->frozen) {
            continue;
        }
        cadre_error error;
        if (!cadre_play_frame(one->play, &error)) {
            one->failure = error;
            one->done = true;
        } else if (cadre_play_is_over(one->play)) {
            ck_assert_msg(cadre_client_finish(one->client, &error), "%s", error.message);
            one->done = true;
        }
    }
}

void match_pass(match *played, double seconds) {
    for (uint32_t frame = 0; frame < seconds * played->options.fps; frame++) {
        match_step(played);
    }
}

void match_run_to(match *played, uint64_t server_tick) {
    uint64_t seconds = 30 + server_tick / played->options.tick_rate;
    uint64_t deadline_ns = played->link.now_ns + seconds * CADRE_NS_PER_SECOND;
    while (tick_of(&played->at) < server_tick && played->link.now_ns < deadline_ns) {
        match_step(played);
    }
    ck_assert_msg(tick_of(&played->at) >= server_tick, "it has stalled: %s", played->at.log);
}

void match_finish(match *played) {
    match_run_to(played, played->options.ticks);
    while (!cadre_server_is_over(played->server)) {
        match_step(played);
    }
    for (visitor *one = played->visitors; one < played->visitors + played->visitor_count; one++) {
        if (!one->frozen) {
            ck_assert_str_eq(one->failure.message, "");
            ck_assert(one->done);
            ck_assert_uint_eq(tick_of(&one->at), played->options.ticks);
            ck_assert_uint_eq(cadre_world_hash(one->at.world), cadre_world_hash(played->at.world));
        }
    }
}

void idle_hands(uint64_t tick, cadre_input *input) {
    (void)tick, (void)input;
}

void add_call(cadre_input *input, uint8_t amount) {
    input->commands[input->command_count++] = (cadre_command){cadre_name_of("call"), {amount}};
}

uint64_t tick_of(const machine *at) {
    return cadre_world_header_of(at->world)->tick;
}

uint32_t players_of(const machine *at) {
    return cadre_world_header_of(at->world)->players;
}

int64_t counter_of(const machine *at, const char *name) {
    const cadre_counter *counter;
    for (uint32_t i = 0; (counter = cadre_world_counter(at->world, i)); i++) {
        if (strcmp(counter->name, name) == 0) {
            return counter->value;
        }
    }
    return 0;
}

float x_of(const machine *at, uint32_t runner) {
    char name[32];
    snprintf(name, sizeof name, "runner%u", runner);
    const cadre_tick *editor = cadre_world_editor(at->world);
    return cadre_locate(editor, cadre_find(editor, name)).position.x;
}
