#include <os/crash.h>

#include <cadre/base.h>

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_FRAMES = 64,
    MAX_THREADS = 256,
    SIGNAL_STACK_SIZE = 1 << 16,
};

static const struct {
    int number;
    const char *cause;
} fatal_signals[] = {
    {SIGSEGV, "a bad memory access or a stack overflow"}, {SIGBUS, "a bad memory access"},
    {SIGFPE, "an integer division by zero or overflow"},  {SIGILL, "an illegal instruction"},
    {SIGABRT, "an abort or a failed assertion"},
};

static cadre_crash_listener *listening;
static struct sigaction earlier_actions[CADRE_COUNT(fatal_signals)];
static atomic_bool has_crashed, has_told;
static pid_t must_not_exit; ///< A child that this process forks still may.

static void tell_once(const char *cause) {
    if (!atomic_exchange(&has_crashed, true)) {
        listening(cause);
        atomic_store(&has_told, true);
    }
    // Another thread that crashes must not end the program before the first has spoken.
    while (!atomic_load(&has_told)) {
    }
}

static void handle_signal(int number, siginfo_t *details, void *context) {
    (void)context;
    uint32_t index = 0;
    while (fatal_signals[index].number != number) {
        index++;
    }
    tell_once(fatal_signals[index].cause);
    // A fault happens again on return, at its own instruction. A signal that was sent does not.
    sigaction(number, &earlier_actions[index], NULL);
    if (details->si_code <= 0) {
        raise(number);
    }
}

static void catch_signals(void) {
    static char memory[SIGNAL_STACK_SIZE];
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE) {
        sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL);
    }
    // With every signal blocked, a crash in the handler itself ends the program at once.
    struct sigaction action = {.sa_sigaction = handle_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (uint32_t i = 0; i < CADRE_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i].number, &action, &earlier_actions[i]);
    }
}

static void handle_exit(void) {
    if (must_not_exit == getpid()) {
        tell_once("a call of exit");
        abort();
    }
}

void cadre_catch_crashes(cadre_crash_listener *listener) {
    if (!listening) {
        backtrace(&(void *){NULL}, 1); // The first call loads the unwinder, which allocates.
        catch_signals();
    }
    listening = listener;
    must_not_exit = getpid();
    // Each thread that exits uses up a handler, and one that found none would end the program.
    for (uint32_t i = 0; i < MAX_THREADS; i++) {
        atexit(handle_exit);
        at_quick_exit(handle_exit);
    }
}

void cadre_allow_exit(void) {
    must_not_exit = 0;
}

uint32_t cadre_libraries_on_stack(void **handles, uint32_t capacity) {
    void *frames[MAX_FRAMES];
    int frame_count = backtrace(frames, MAX_FRAMES);
    uint32_t count = 0;
    for (int i = 0; i < frame_count && count < capacity; i++) {
        Dl_info found;
        // In glibc, a library's handle is its link map.
        count += dladdr1(frames[i], &found, &handles[count], RTLD_DL_LINKMAP) != 0;
    }
    return count;
}
