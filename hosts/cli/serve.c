// cadre serve: the dedicated server of one match.
#include "network.h"
#include "output.h"
#include "saving.h"

#include <game/server.h>
#include <os/udp.h>

static const cli_flag serve_flags[] = {
    {"--port", CLI_INTEGER, "P", "the UDP port (7350); 0 picks a free one", .max = CLI_MAX_PORT},
    {"--bind", CLI_TEXT, "ADDRESS", .help = "where to listen (127.0.0.1); 0.0.0.0 is everywhere"},
    {"--no-password", CLI_SWITCH, .help = "let anyone on other machines join"},
    {"--players", CLI_INTEGER, "N", "start when N have joined (1); more may join later",
     .max = CADRE_MAX_PLAYERS},
    {"--ticks", CLI_INTEGER, "N", .help = "end the match after N updates"},
    {"--seed", CLI_INTEGER, "N", .help = "instead of the game's"},
    {"--load", CLI_TEXT, "FILE", .help = "start from a save"},
    {"--save", CLI_TEXT, "FILE", .help = "save at the end"},
    {"--record", CLI_TEXT, "FILE", .help = "write a replay"},
    {"--record-states", CLI_SWITCH, .help = "keep every tick's state in it, for diff to name"},
    {"--threads", CLI_INTEGER, "N", "for parallel work (one for each processor)", 1, 256, NULL},
    {"--profile", CLI_TEXT, "FILE", .help = "write a timeline that Perfetto opens"},
    {"--json", CLI_SWITCH, .help = "print the summary as JSON"},
    {.name = NULL},
};

static bool open_game(cli_playing *playing, cli_network *network, uint32_t players,
                      cadre_error *error) {
    const cli_arguments *arguments = playing->arguments;
    uint64_t seed = cli_integer(arguments, "--seed", 0);
    cadre_game_options *options = &playing->game_options;
    options->view = options->sound = false;
    options->players = (1u << players) - 1;
    options->seed = cli_has(arguments, "--seed") ? &seed : NULL;
    bool opened = cli_network_open(network, playing, options->game, error);
    options->seed = NULL;
    return opened;
}

static bool choose_endpoint(cli_network *network, const cli_arguments *arguments,
                            cadre_error *error) {
    if (!cli_network_read_password(network, arguments, error)) {
        return false;
    }
    cadre_endpoint *endpoint = &network->endpoint;
    endpoint->host = cli_has(arguments, "--bind") ? cli_text(arguments, "--bind") : "127.0.0.1";
    endpoint->port = (uint32_t)cli_integer(arguments, "--port", CLI_DEFAULT_PORT);
    bool admits_anyone = cli_has(arguments, "--no-password");
    if (admits_anyone && endpoint->password) {
        return cadre_fail(error, "--no-password: it cannot be given with a password, whether from "
                                 "a flag or from CADRE_PASSWORD");
    }
    if (!admits_anyone && !endpoint->password && !cadre_udp_is_loopback(endpoint->host)) {
        return cadre_fail(
            error,
            "--bind %s: this is not a loopback address, so give a password with "
            "--password-file or CADRE_PASSWORD, or let anyone join with --no-password",
            endpoint->host);
    }
    return true;
}

static bool start_listening(cli_network *network, cadre_error *error) {
    return network->transport.listen(network->transport.self, &network->endpoint, error);
}

static void announce(const cli_network *network, uint32_t players) {
    cadre_traffic traffic = {.size = sizeof traffic};
    network->transport.count(network->transport.self, &traffic);
    cli_report("listening on %s:%u, %s password, for %u %s", network->endpoint.host, traffic.port,
               network->endpoint.password ? "with a" : "with no", players,
               players == 1 ? "player" : "players");
}

/// The server itself withdraws the recording.
static void keep_older_files(cli_saving *saving) {
    saving->skips_save = true;
    for (const char *const *flag = CADRE_NAMES("--save", "--record"); *flag; flag++) {
        const char *path = cli_text(saving->playing->arguments, *flag);
        if (path) {
            cli_report("%s: not written, since the match never started", path);
        }
    }
}

static uint64_t tick_of(const cadre_game *game) {
    return cadre_world_header_of(cadre_game_world(game))->tick;
}

static bool serve_match(cli_saving *saving, const cli_network *network, uint32_t players,
                        cadre_error *error) {
    cli_playing *playing = saving->playing;
    cadre_server_options options = {players, playing->play_options.ticks, saving->recorder};
    cadre_server *server = cadre_server_open(playing->game, &network->transport, &options, error);
    if (!server) {
        return false;
    }
    announce(network, players);
    uint64_t first_tick = tick_of(playing->game);
    bool served = cadre_server_run(server, playing->play_options.stop, error);
    if (served && tick_of(playing->game) == first_tick) {
        keep_older_files(saving);
    }
    cadre_server_statistics counted = cadre_server_count(server);
    cli_playing_add_figure(playing, "joins", counted.joins);
    cli_playing_add_figure(playing, "repairs", counted.repairs);
    cli_playing_add_figure(playing, "late_inputs", counted.late_inputs);
    cadre_server_close(server);
    return served;
}

static cli_status serve(const cli_arguments *arguments, cadre_error *error) {
    cli_playing playing;
    cli_saving saving = {.playing = &playing};
    cli_network network = {0};
    uint32_t players = (uint32_t)cli_integer(arguments, "--players", 1);
    bool prepared = cli_playing_prepare(&playing, arguments, error) &&
                    choose_endpoint(&network, arguments, error) &&
                    cli_saving_prepare(&saving, error);
    playing.play_options.players = players > 0; // The replay shows the first player's view.
    bool served = prepared && open_game(&playing, &network, players, error) &&
                  cli_saving_load(&saving, error) && start_listening(&network, error) &&
                  cli_saving_record(&saving, error) &&
                  serve_match(&saving, &network, players, error);
    cli_network_stop(&network, &playing);
    return cli_saving_end(&saving, served, error);
}

const cli_command cli_serve_command = {
    .name = "serve",
    .operands = "[GAME]",
    .max_operands = 1,
    .summary = "Serves one online match of a game, with no window and no renderer.",
    .example = "cadre serve skirmish --port 7350 --players 2 --record match.replay",
    .flags = CLI_FLAG_TABLES(serve_flags, cli_network_flags),
    .run = serve,
};
