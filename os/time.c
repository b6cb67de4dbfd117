#include <os/time.h>

#include <time.h>

#define NS_PER_SECOND UINT64_C(1000000000)

uint64_t cadre_time_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void cadre_sleep_until(uint64_t ns) {
    struct timespec then = {(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &then, NULL);
}
