#include "notice.h"

#include <game/clock.h>

#include <stdarg.h>
#include <stdio.h>

void notice_show(host_notice *notice, double seconds, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    va_end(arguments);
    notice->seconds_left = seconds;
    notice->warns = false;
}

void notice_pass_time(host_notice *notice, uint64_t elapsed_ns) {
    notice->seconds_left -= (double)elapsed_ns / CADRE_NS_PER_SECOND;
}
