// See network.h.
#include "network.h"

#include "files/game_files.h"
#include "files/text_file.h"
#include "text/json_text.h"

#include <stdlib.h>

#define DEFAULT_TRANSPORT "net_enet"
#define PASSWORD_VARIABLE "CADRE_PASSWORD"
#define BLANKS " \t\r\n"

const cli_flag cli_network_flags[] = {
    {"--password", CLI_TEXT, "TEXT",
     .help = "the match's; a shell remembers a flag, so prefer " PASSWORD_VARIABLE " or a file"},
    {"--password-file", CLI_TEXT, "FILE", .help = "its first line is the password"},
    {"--set", CLI_TEXTS, "NAME.FIELD=JSON", .help = "change a field; clients follow the server's"},
    {.name = NULL},
};

/// Blanks around it are not part of it, since editors and shells add them unseen.
static bool keep_password(cli_network *network, const char *text, size_t length, const char *source,
                          cadre_error *error) {
    for (; length > 0 && strchr(BLANKS, *text); length--) {
        text++;
    }
    while (length > 0 && strchr(BLANKS, text[length - 1])) {
        length--;
    }
    if (length == 0 || length >= sizeof network->password) {
        return cadre_fail(error, "%s must be a password of 1 to %zu bytes", source,
                          sizeof network->password - 1);
    }
    memcpy(network->password, text, length);
    network->endpoint.password = network->password;
    return true;
}

static bool read_password_file(cli_network *network, const char *path, cadre_error *error) {
    char *text = cadre_text_file_read(path, error);
    if (!text) {
        return false;
    }
    bool kept = keep_password(network, text, strcspn(text, "\n"), "its first line", error);
    free(text);
    return kept || cadre_fail(error, "%s: %s", path, error->message);
}

/// The text is part of the process's own arguments, which `ps` shows to every user.
static bool take_password_flag(cli_network *network, const char *text, cadre_error *error) {
    size_t length = strlen(text);
    bool kept = keep_password(network, text, length, "--password", error);
    memset((char *)text, 0, length);
    return kept;
}

bool cli_network_read_password(cli_network *network, const cli_arguments *arguments,
                               cadre_error *error) {
    const char *given = cli_text(arguments, "--password");
    const char *path = cli_text(arguments, "--password-file");
    if (given && path) {
        return cadre_fail(error, "--password: it cannot be given with --password-file");
    }
    if (given) {
        return take_password_flag(network, given, error);
    }
    if (path) {
        return read_password_file(network, path, error);
    }
    const char *variable = getenv(PASSWORD_VARIABLE);
    if (variable && !*variable) {
        return cadre_fail(error, PASSWORD_VARIABLE " is empty: give it a password, or unset it");
    }
    return !variable ||
           keep_password(network, variable, strlen(variable), PASSWORD_VARIABLE, error);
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
    playing->game_options.game = playing->play_options.title = game ? game : CADRE_DEFAULT_GAME;
    playing->game_options.sets = cli_texts(playing->arguments, "--set");
    return cli_playing_open_game(playing, error) &&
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
