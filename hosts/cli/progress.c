#include "progress.h"

#include "crash.h"

#include <os/terminal.h>
#include <os/time.h>

#include <stdatomic.h>

#define FIRST_LINE_NS UINT64_C(1000000000)
#define NEXT_LINE_NS UINT64_C(100000000)
#define ERASE_LINE "\r\033[K"

static uint64_t next_line_ns;
static atomic_bool line_is_shown;

const volatile sig_atomic_t *cli_catch_signals(void) {
    return cadre_catch_stop_signals(cli_crash_tell_of_forced_stop);
}

static void show_line(const char *work, float done) {
    char percentage[16] = "";
    if (done >= 0) {
        snprintf(percentage, sizeof percentage, ": %.0f%%", (double)(done < 1 ? done : 1) * 100);
    }
    fprintf(stderr, ERASE_LINE "%.60s%s; Ctrl-C stops", work, percentage);
    line_is_shown = true;
}

bool cli_progress(void *user, const char *work, float done) {
    (void)user;
    uint64_t now = cadre_time_ns();
    if (next_line_ns == 0) {
        next_line_ns = now + FIRST_LINE_NS;
    } else if (now >= next_line_ns) {
        next_line_ns = now + NEXT_LINE_NS;
        if (cadre_stderr_is_terminal()) {
            show_line(work, done);
        }
    }
    if (done >= 1) {
        cli_progress_clear();
    }
    return !cadre_stop_was_requested();
}

void cli_progress_clear(void) {
    if (atomic_exchange(&line_is_shown, false)) {
        fputs(ERASE_LINE, stderr);
    }
}
