// The one message that the host shows the player for a while.
#pragma once

#include <cadre/error.h>

typedef struct host_notice {
    char text[1024];
    bool warns;
    double seconds_left;
} host_notice;

CADRE_PRINTF(3) void notice_show(host_notice *notice, double seconds, const char *format, ...);
void notice_pass_time(host_notice *notice, uint64_t elapsed_ns);
