// cadre join: plays or watches a match that `cadre serve` runs.
#include "network.h"

#include <game/client.h>

#include <ctype.h>
#include <stdlib.h>

static const cli_flag join_flags[] = {
    {"--player", CLI_INTEGER, "N", "take this seat, as when coming back (the first free one)",
     .max = CADRE_MAX_PLAYERS - 1},
    {"--spectate", CLI_SWITCH, .help = "watch, and take no seat"},
    {"--bot", CLI_SWITCH, .help = "let a seeded bot work the game's actions and commands"},
    {"--input", CLI_TEXT, "FILE", .help = "scripted input, as JSON Lines, for its player 0"},
    {"--ticks", CLI_INTEGER, "N", .help = "leave after N updates"},
    {.name = NULL},
};

typedef struct host_name {
    char text[256];
} host_name;

static bool read_address(const char *address, host_name *host, cadre_endpoint *endpoint,
                         cadre_error *error) {
    size_t length = strcspn(address, ":");
    const char *rest = address + length;
    unsigned long port = CLI_DEFAULT_PORT;
    if (*rest && isdigit((unsigned char)rest[1])) {
        char *end;
        port = strtoul(rest + 1, &end, 10);
        rest = end;
    }
    if (length == 0 || length >= sizeof host->text || *rest || port == 0 || port > CLI_MAX_PORT) {
        return cadre_fail(error, "expected HOST:PORT, such as 127.0.0.1:%d, not \"%s\"",
                          CLI_DEFAULT_PORT, address);
    }
    snprintf(host->text, sizeof host->text, "%.*s", (int)length, address);
    endpoint->host = host->text;
    endpoint->port = (uint32_t)port;
    return true;
}

static bool choose_role(cli_playing *playing, cadre_error *error) {
    const cli_arguments *arguments = playing->arguments;
    bool spectates = cli_has(arguments, "--spectate");
    for (const char *const *flag = CADRE_NAMES("--player", "--bot", "--input"); *flag; flag++) {
        if (spectates && cli_has(arguments, *flag)) {
            return cadre_fail(error, "%s: it cannot be given with --spectate", *flag);
        }
    }
    playing->play_options.players = !spectates;
    playing->play_options.script = cli_text(arguments, "--input");
    return !cli_has(arguments, "--bot") || !cli_has(arguments, "--input") ||
           cadre_fail(error, "--input: it cannot be given with --bot");
}

static void add_figures(cli_playing *playing, cadre_client_statistics counted) {
    if (counted.player != CADRE_NO_PLAYER) {
        cli_playing_add_figure(playing, "player", counted.player);
    }
    cli_playing_add_figure(playing, "rollbacks", counted.rollbacks);
    cli_playing_add_figure(playing, "ticks_rerun", counted.ticks_rerun);
    cli_playing_add_figure(playing, "repairs", counted.repairs);
    cli_playing_add_figure(playing, "stalls", counted.stalls);
    cli_playing_add_figure(playing, "ping_ms", (uint64_t)(counted.ping * 1000));
}

static bool play_match(cli_playing *playing, const cadre_transport *transport, cadre_error *error) {
    const cli_arguments *arguments = playing->arguments;
    uint32_t player = (uint32_t)cli_integer(arguments, "--player", 0);
    cadre_client_options options = {.player = cli_has(arguments, "--player") ? &player : NULL,
                                    .bot = cli_has(arguments, "--bot")};
    cadre_client *client = cadre_client_open(playing->play, transport, &options, error);
    if (!client) {
        return false;
    }
    bool played = cadre_play_run(playing->play, error) && cadre_client_finish(client, error);
    add_figures(playing, cadre_client_count(client));
    cadre_client_close(client);
    return played || cadre_fail(error, "%s: %s", cli_operand(arguments, 0), error->message);
}

static cli_status join(const cli_arguments *arguments, cadre_error *error) {
    cli_playing playing;
    cli_network network = {0};
    host_name host;
    bool played = cli_playing_prepare(&playing, arguments, error) &&
                  cli_network_read_password(&network, arguments, error) &&
                  read_address(cli_operand(arguments, 0), &host, &network.endpoint, error) &&
                  choose_role(&playing, error) &&
                  cli_network_open(&network, &playing, cli_operand(arguments, 1), error) &&
                  cli_playing_start(&playing, error) &&
                  network.transport.connect(network.transport.self, &network.endpoint, error) &&
                  play_match(&playing, &network.transport, error);
    cli_network_stop(&network, &playing);
    return cli_playing_end(&playing, played, error);
}

const cli_command cli_join_command = {
    .name = "join",
    .operands = "HOST:PORT [GAME]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Plays or watches an online match in real time, until its server ends it.",
    .example = "cadre join 127.0.0.1:7350 skirmish",
    .flags = CLI_FLAG_TABLES(join_flags, cli_network_flags, cli_display_flags, cli_report_flags),
    .run = join,
};
