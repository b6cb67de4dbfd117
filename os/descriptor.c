#include <os/descriptor.h>

#include <poll.h>
#include <stddef.h>
#include <time.h>

#define NS_PER_SECOND UINT64_C(1000000000)

bool cadre_wait_until_readable(int descriptor, uint64_t timeout_ns) {
    struct timespec timeout = {(time_t)(timeout_ns / NS_PER_SECOND),
                               (long)(timeout_ns % NS_PER_SECOND)};
    return ppoll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, &timeout, NULL) > 0;
}
