#include <os/signals.h>

#include <os/time.h>

#include <stdatomic.h>
#include <unistd.h>

/// `timeout` signals both its child and the process group, so one request may arrive twice.
#define ECHO_NS UINT64_C(250000000)

static volatile sig_atomic_t stop_requested, first_signal;
static atomic_uint seconds_to_stop;
static _Atomic uint64_t first_request_ns;
static void (*say_last_words)(void);

static void end_at_once(int number) {
    if (say_last_words) {
        say_last_words();
    }
    signal(number, SIG_DFL);
    raise(number);
    // The first process of a container ignores signals that have no handler.
    _exit(128 + number);
}

static void run_out_of_time(int number) {
    (void)number;
    end_at_once(first_signal);
}

static void request_stop(int number) {
    uint64_t now = cadre_time_ns();
    uint64_t first = 0;
    bool is_first = atomic_compare_exchange_strong(&first_request_ns, &first, now);
    stop_requested = 1;
    if (is_first) {
        first_signal = number;
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = run_out_of_time}, NULL);
        alarm(seconds_to_stop);
    } else if (number != SIGHUP && now > first + ECHO_NS) {
        // A closing terminal and its shell each send a hang-up, and neither means "at once".
        end_at_once(number);
    }
}

const volatile sig_atomic_t *cadre_catch_stop_signals(void (*last_words)(void)) {
    say_last_words = last_words;
    struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hang_up;
    sigaction(SIGHUP, NULL, &hang_up);
    if (hang_up.sa_handler != SIG_IGN) { // As `nohup` leaves it.
        sigaction(SIGHUP, &action, NULL);
    }
    return &stop_requested;
}

bool cadre_stop_was_requested(void) {
    return stop_requested;
}

void cadre_limit_time_to_stop(unsigned seconds) {
    seconds_to_stop = seconds;
    alarm(stop_requested ? seconds : 0);
}

void cadre_ignore_pipe_signal(void) {
    signal(SIGPIPE, SIG_IGN);
}

void cadre_ignore_file_size_signal(void) {
    signal(SIGXFSZ, SIG_IGN);
}
