// A network within one process, whose time is simulated and whose bad luck is seeded.
#pragma once

#include <cadre/random.h>
#include <cadre/transport.h>

#define MAX_LINK_ENDS 48

typedef struct parcel parcel;
typedef struct simulated_link simulated_link;

typedef struct link_end {
    simulated_link *link;
    parcel *inbox; ///< In the order of arrival.
    parcel *lent;
    bool cut;    ///< Unreliable messages to and from it are lost, and reliable ones held up.
    bool closed; ///< A client's connection.
    uint64_t last_reliable_ns[2];               ///< To the server, and from it.
    uint64_t bytes_received, messages_received; ///< With those that were lost.
    uint32_t largest_received;
} link_end;

/// Set the first four members and zero the rest. End 0 is the server's.
struct simulated_link {
    cadre_random random;
    double delay, jitter; ///< Seconds, one way.
    double loss;
    uint64_t now_ns;
    uint32_t client_count;
    link_end ends[MAX_LINK_ENDS];
};

/// It is listening already.
cadre_transport link_server(simulated_link *link);

/// It is connecting already. Its `self` is its link_end.
cadre_transport link_add_client(simulated_link *link);

/// No more reliable messages reach this client for a while, as behind a large one.
void link_hold_up(link_end *client, uint64_t seconds);

void link_free(simulated_link *link);
