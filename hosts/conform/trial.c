// See trial.h.
#include "trial.h"

#include <os/lock.h>

#include <stdlib.h>

/// A process runs one check, whose failure may come from a signal handler or a plugin's callback.
static const conform_trial *running;

#define FORMAT_INTO(buffer, format)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(buffer, sizeof(buffer), format, arguments);                                      \
        va_end(arguments);                                                                         \
    } while (0)

/// Not `exit`: the plugin may be in no state to run its destructors.
_Noreturn static void end(conform_outcome outcome, const cadre_error *detail) {
    // Other threads that fail wait here until the process has gone.
    static cadre_lock ending;
    cadre_lock_take(&ending);
    if (detail) {
        running->verdict->detail = *detail;
    }
    running->verdict->outcome = outcome;
    int status = running->conclude ? running->conclude(running) : 0;
    fflush(stdout);
    _Exit(status);
}

void conform_try(const conform_check *check, const conform_trial *trial) {
    running = trial;
    check->run(trial);
    end(CONFORM_PASSED, NULL);
}

/// Kept out of line so that a debugger can stop here.
__attribute__((noinline)) void conform_fail(const char *format, ...) {
    cadre_error detail;
    FORMAT_INTO(detail.message, format);
    end(CONFORM_FAILED, &detail);
}

void conform_skip(const char *format, ...) {
    cadre_error detail;
    FORMAT_INTO(detail.message, format);
    end(CONFORM_SKIPPED, &detail);
}

void conform_note(const char *format, ...) {
    if (!running->verdict->detail.message[0]) {
        FORMAT_INTO(running->verdict->detail.message, format);
    }
}

void conform_doing(const char *format, ...) {
    FORMAT_INTO(running->verdict->activity, format);
}

void conform_calling(const char *slot, const char *owner) {
    conform_verdict *verdict = running->verdict;
    if (slot) {
        snprintf(verdict->call, sizeof verdict->call, "the %s of %s", slot, owner);
    } else {
        verdict->call[0] = '\0';
    }
}

void *conform_allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size ? size : 1);
    if (!block) {
        conform_fail("out of memory");
    }
    return block;
}

cadre_library conform_load(const conform_trial *trial) {
    cadre_library library;
    cadre_error error;
    conform_doing("loading the library");
    conform_require(cadre_library_open(&library, trial->subject->path, false, &error), &error);
    conform_doing("reading its descriptor");
    return library;
}
