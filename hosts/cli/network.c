// See network.h.
#include "network.h"

#include <errno.h>
#include <stdlib.h>

#define DEFAULT_TRANSPORT "net_enet"
#define PASSWORD_VARIABLE "CADRE_PASSWORD"

const cli_flag cli_network_flags[] = {
    {"--password", CLI_TEXT, "TEXT",
     .help = "the match's; other users can see a flag, so prefer " PASSWORD_VARIABLE " or a file"},
    {"--password-file", CLI_TEXT, "FILE", .help = "its first line is the password"},
    {"--set", CLI_TEXTS, "NAME.FIELD=JSON", .help = "change a field; the same at both ends"},
    {.name = NULL},
};

static bool read_password_file(cli_network *network, const char *path, cadre_error *error) {
    FILE *file = fopen(path, "r");
    if (!file) {
        return cadre_fail(error, "%s: %s", path, strerror(errno));
    }
    char *password = network->password;
    size_t size = fread(password, 1, sizeof network->password - 1, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    password[size] = '\0';
    size_t length = strcspn(password, "\r\n");
    password[length] = '\0';
    network->endpoint.password = password;
    if (cause) {
        return cadre_fail(error, "%s: %s", path, strerror(cause));
    }
    return (length > 0 && length < sizeof network->password - 1) ||
           cadre_fail(error, "%s: its first line must be a password of 1 to %zu bytes", path,
                      sizeof network->password - 2);
}

static bool read_password(cli_network *network, const cli_arguments *arguments,
                          cadre_error *error) {
    const char *given = cli_text(arguments, "--password");
    const char *path = cli_text(arguments, "--password-file");
    if (given && path) {
        return cadre_fail(error, "--password: it cannot be given with --password-file");
    }
    network->endpoint.password = given ? given : getenv(PASSWORD_VARIABLE);
    if (path) {
        return read_password_file(network, path, error);
    }
    return !network->endpoint.password || *network->endpoint.password ||
           cadre_fail(error, PASSWORD_VARIABLE " is empty: give it a password, or unset it");
}

static bool load_transport(cadre_game *game, cadre_transport *transport, cadre_error *error) {
    const char *chosen = cadre_game_provider(game, CADRE_TRANSPORT);
    const char *plugin = chosen ? chosen : DEFAULT_TRANSPORT;
    const cadre_module *module = cadre_game_load_plugin(game, plugin, error);
    return module && (cadre_module_find(module, CADRE_TRANSPORT, transport, sizeof *transport) ||
                      cadre_fail(error, "%s does not provide " CADRE_TRANSPORT, plugin));
}

bool cli_network_open(cli_network *network, cli_playing *playing, const char *game,
                      cadre_error *error) {
    network->endpoint.size = sizeof network->endpoint;
    playing->game_options.game = playing->play_options.title = game ? game : "skirmish";
    playing->game_options.sets = cli_texts(playing->arguments, "--set");
    return read_password(network, playing->arguments, error) &&
           cli_playing_open_game(playing, error) &&
           load_transport(playing->game, &network->transport, error);
}

void cli_network_stop(cli_network *network, cli_playing *playing) {
    const cadre_transport *transport = &network->transport;
    if (transport->stop) {
        transport->stop(transport->self);
        cadre_traffic traffic = {.size = sizeof traffic};
        transport->count(transport->self, &traffic);
        cli_playing_add_figure(playing, "bytes_sent", traffic.bytes_sent);
        cli_playing_add_figure(playing, "bytes_received", traffic.bytes_received);
    }
}
