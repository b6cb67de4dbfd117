// What `serve` and `join` share: the password, the transport, and their part of the summary.
#pragma once

#include "playing.h"

#include <cadre/transport.h>

#define CLI_DEFAULT_PORT 7350
#define CLI_MAX_PORT 65535

/// --password, --password-file and --set.
extern const cli_flag cli_network_flags[];

/// Zero it first.
typedef struct cli_network {
    cadre_transport transport;
    cadre_endpoint endpoint;
    char password[1024];
} cli_network;

/// Puts it in the endpoint, if there is one, and takes it off the list of processes.
bool cli_network_read_password(cli_network *network, const cli_arguments *arguments,
                               cadre_error *error);

/// Opens the game that the operand names, and loads its transport.
bool cli_network_open(cli_network *network, cli_playing *playing, const char *game,
                      cadre_error *error);

/// Stops the transport, if there is one, and adds its traffic to the summary.
void cli_network_stop(cli_network *network, cli_playing *playing);
