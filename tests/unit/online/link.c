// See link.h.
#include "link.h"

#include <stdlib.h>
#include <string.h>

struct parcel {
    parcel *next;
    uint64_t due_ns;
    uint32_t kind, client, size;
    uint8_t message[];
};

static bool is_unlucky(simulated_link *link) {
    return cadre_random_between(&link->random, 0, 1) < link->loss;
}

static void post(simulated_link *link, uint32_t client, bool to_client, uint32_t delivery,
                 uint32_t kind, const void *message, uint32_t size) {
    link_end *connection = &link->ends[client];
    link_end *receiver = to_client ? connection : link->ends;
    receiver->bytes_received += size;
    receiver->messages_received++;
    receiver->largest_received =
        size > receiver->largest_received ? size : receiver->largest_received;
    if (delivery == CADRE_UNRELIABLE && (connection->cut || is_unlucky(link))) {
        return;
    }
    double seconds = link->delay + link->jitter * cadre_random_between(&link->random, -1, 1);
    while (delivery == CADRE_RELIABLE && is_unlucky(link)) {
        seconds += 2 * link->delay;
    }
    uint64_t due_ns = link->now_ns + (uint64_t)(seconds * 1e9);
    if (delivery == CADRE_RELIABLE) {
        uint64_t *last = &connection->last_reliable_ns[to_client];
        *last = due_ns = due_ns > *last ? due_ns : *last;
    }
    parcel **place = &receiver->inbox;
    while (*place && (*place)->due_ns <= due_ns) {
        place = &(*place)->next;
    }
    parcel *posted = malloc(sizeof *posted + size);
    if (!posted) {
        abort();
    }
    *posted = (parcel){*place, due_ns, kind, client, size};
    memcpy(posted->message, message, size);
    *place = posted;
}

static bool next_event(void *self, cadre_transport_event *event) {
    link_end *end = self;
    free(end->lent);
    end->lent = NULL;
    if (end->cut || !end->inbox || end->inbox->due_ns > end->link->now_ns) {
        return false;
    }
    parcel *first = end->lent = end->inbox;
    end->inbox = first->next;
    *event = (cadre_transport_event){sizeof *event, first->kind,    {first->client, 1},
                                     "simulated",   first->message, first->size};
    return true;
}

static void send_message(void *self, cadre_peer peer, uint32_t delivery, const void *message,
                         uint32_t size) {
    link_end *end = self;
    if (!end->link->ends[peer.index].closed) {
        post(end->link, peer.index, end == end->link->ends, delivery, CADRE_PEER_MESSAGE, message,
             size);
    }
}

static void disconnect(void *self, cadre_peer peer) {
    link_end *end = self;
    if (!end->link->ends[peer.index].closed) {
        post(end->link, peer.index, end == end->link->ends, CADRE_RELIABLE, CADRE_PEER_LOST, "", 0);
    }
    end->link->ends[peer.index].closed = true;
}

static void flush(void *self) {
    (void)self;
}

static uint64_t now_ns(void *self) {
    return ((const link_end *)self)->link->now_ns;
}

static cadre_transport open_end(simulated_link *link, uint32_t index) {
    link->ends[index].link = link;
    return (cadre_transport){.size = sizeof(cadre_transport),
                             .self = &link->ends[index],
                             .next_event = next_event,
                             .send = send_message,
                             .flush = flush,
                             .disconnect = disconnect,
                             .now_ns = now_ns};
}

cadre_transport link_server(simulated_link *link) {
    return open_end(link, 0);
}

cadre_transport link_add_client(simulated_link *link) {
    uint32_t client = ++link->client_count;
    post(link, client, false, CADRE_RELIABLE, CADRE_PEER_CONNECTED, "", 0);
    link->ends[client].last_reliable_ns[1] = link->ends[client].last_reliable_ns[0];
    post(link, client, true, CADRE_RELIABLE, CADRE_PEER_CONNECTED, "", 0);
    return open_end(link, client);
}

void link_hold_up(link_end *client, uint64_t seconds) {
    client->last_reliable_ns[1] = client->link->now_ns + seconds * 1000000000;
}

void link_free(simulated_link *link) {
    for (link_end *end = link->ends; end < link->ends + MAX_LINK_ENDS; end++) {
        free(end->lent);
        while (end->inbox) {
            parcel *first = end->inbox;
            end->inbox = first->next;
            free(first);
        }
    }
}
