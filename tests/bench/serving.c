// The server's time and traffic in a Skirmish between bots. The link and its clock are simulated,
// so the figures hold on a machine that is too busy to play in real time; sockets and sealing are
// left out of the time.
#include "../unit/online/link.h"
#include "bench.h"

#include <game/client.h>
#include <game/server.h>

enum {
    SECONDS = 20,
    FPS = 30,
    POLLS_PER_FRAME = 3,
    HEADERS = 20 + 8 + 10 + 24, ///< Bytes: IP, UDP, ENet, and the seal.
};

typedef struct bot {
    cadre_game *game;
    cadre_play *play;
    cadre_client *client;
} bot;

typedef struct match {
    const char *team_size;
    uint32_t players;
    simulated_link link;
    cadre_game *game;
    cadre_server *server;
    bot bots[CADRE_MAX_PLAYERS];
    double server_seconds;
} match;

static cadre_game *open_skirmish(const match *self, bool view, cadre_error *error) {
    cadre_game_options options = {.game = "skirmish",
                                  .sets = CADRE_NAMES(self->team_size),
                                  .view = view,
                                  .home = BUILD_FOLDER,
                                  .registry.threads = 1};
    return cadre_game_open(&options, error);
}

static bool add_bot(match *self, bot *added, cadre_error *error) {
    cadre_transport transport = link_add_client(&self->link);
    cadre_play_options playing = {.headless = true, .players = 1};
    cadre_client_options joining = {.bot = true};
    added->game = open_skirmish(self, true, error);
    added->play = added->game ? cadre_play_open(added->game, &playing, error) : NULL;
    added->client =
        added->play ? cadre_client_open(added->play, &transport, &joining, error) : NULL;
    return added->client != NULL;
}

static bool open_match(match *self, cadre_error *error) {
    self->link = (simulated_link){.delay = 0.075, .jitter = 0.02, .loss = 0.1};
    cadre_transport transport = link_server(&self->link);
    cadre_server_options options = {.players = self->players};
    self->game = open_skirmish(self, false, error);
    self->server = self->game ? cadre_server_open(self->game, &transport, &options, error) : NULL;
    bool opened = self->server != NULL;
    for (uint32_t i = 0; opened && i < self->players; i++) {
        opened = add_bot(self, &self->bots[i], error);
    }
    return opened;
}

static void close_match(match *self) {
    for (uint32_t i = 0; i < self->players; i++) {
        cadre_client_close(self->bots[i].client);
        cadre_play_close(self->bots[i].play);
        cadre_game_close(self->bots[i].game);
    }
    cadre_server_close(self->server);
    cadre_game_close(self->game);
    link_free(&self->link);
}

static bool play_to(match *self, uint64_t tick, cadre_error *error) {
    bool played = true;
    while (played && cadre_world_header_of(cadre_game_world(self->game))->tick < tick) {
        double began = bench_cpu_seconds();
        for (uint32_t i = 0; played && i < POLLS_PER_FRAME; i++) {
            self->link.now_ns += CADRE_NS_PER_SECOND / FPS / POLLS_PER_FRAME;
            played = cadre_server_poll(self->server, error);
        }
        self->server_seconds += bench_cpu_seconds() - began;
        for (uint32_t i = 0; played && i < self->players; i++) {
            played = cadre_play_frame(self->bots[i].play, error);
        }
    }
    return played;
}

static double bytes_to(const link_end *end) {
    return (double)(end->bytes_received + HEADERS * end->messages_received);
}

static bool measure(match self, bench_result *result, cadre_error *error) {
    bool measured = open_match(&self, error) && play_to(&self, 1, error);
    const link_end *player = &self.link.ends[1];
    double joining = bytes_to(player);
    self.server_seconds = 0;
    measured = measured && play_to(&self, 1 + SECONDS * CADRE_DEFAULT_TICK_RATE, error) &&
               (cadre_server_count(self.server).repairs == 0 || cadre_fail(error, "a desync"));
    result->cadre = 1e3 * self.server_seconds / SECONDS;
    snprintf(result->note, sizeof result->note,
             "%.0f matches per core; to a player %.0f KB to join, and then %.0f bytes a second",
             1e3 / result->cadre, joining / 1e3, (bytes_to(player) - joining) / SECONDS);
    close_match(&self);
    return measured;
}

static bool run_shipped(bench_result *result, cadre_error *error) {
    return measure((match){"match.team_size=8", .players = 2}, result, error);
}

static bool run_crowded(bench_result *result, cadre_error *error) {
    return measure((match){"match.team_size=80", .players = 2}, result, error);
}

static bool run_full(bench_result *result, cadre_error *error) {
    return measure((match){"match.team_size=8", .players = CADRE_MAX_PLAYERS}, result, error);
}

BENCH_FAMILY({"serve", "ms/s", .run = run_shipped}, {"serve_160", "ms/s", .run = run_crowded},
             {"serve_16_players", "ms/s", .run = run_full})
