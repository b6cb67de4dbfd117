#include <os/udp.h>

#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

bool cadre_udp_is_loopback(const char *host) {
    struct addrinfo *found;
    if (getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found) != 0) {
        return false;
    }
    bool loopback = true;
    for (const struct addrinfo *each = found; each; each = each->ai_next) {
        struct sockaddr_in address;
        memcpy(&address, each->ai_addr, sizeof address);
        loopback &= ntohl(address.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    }
    freeaddrinfo(found);
    return loopback;
}

bool cadre_udp_wait(const int *sockets, uint32_t count, uint64_t timeout_ns) {
    struct pollfd watched[CADRE_MAX_AWAITED_SOCKETS];
    for (uint32_t i = 0; i < count; i++) {
        watched[i] = (struct pollfd){.fd = sockets[i], .events = POLLIN};
    }
    return ppoll(watched, count, &(struct timespec){.tv_nsec = (long)timeout_ns}, NULL) > 0;
}

static bool turn_on(int socket, int level, int option) {
    return setsockopt(socket, level, option, &(int){1}, sizeof(int)) == 0;
}

bool cadre_udp_share_port(int socket) {
    return turn_on(socket, SOL_SOCKET, SO_REUSEPORT);
}

bool cadre_udp_note_destinations(int socket) {
    return turn_on(socket, IPPROTO_IP, IP_PKTINFO);
}

bool cadre_udp_take_destination(int socket, uint32_t *address) {
    struct in_pktinfo destination;
    _Alignas(struct cmsghdr) char notes[CMSG_SPACE(sizeof destination)];
    struct msghdr datagram = {.msg_control = notes, .msg_controllen = sizeof notes};
    if (recvmsg(socket, &datagram, MSG_DONTWAIT) < 0 || !CMSG_FIRSTHDR(&datagram)) {
        return false;
    }
    memcpy(&destination, CMSG_DATA(CMSG_FIRSTHDR(&datagram)), sizeof destination);
    *address = destination.ipi_spec_dst.s_addr;
    return true;
}
