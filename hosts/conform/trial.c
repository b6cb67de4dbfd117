// How a check ends, and what it leaves behind about where that happened.
#include "trial.h"

#include <os/call_stack.h>
#include <os/crash.h>
#include <os/library_memory.h>
#include <os/lock.h>

#include <stdatomic.h>
#include <stdlib.h>

/// A process runs one check, whose failure may come from a signal handler or a plugin's callback.
static const conform_trial *running;

#define WORK_BETWEEN_LOOKS_MS 250

static cadre_library_memory followed;
static _Thread_local bool is_first_thread;
static bool is_in_child;
static atomic_bool is_calling_subject;
static atomic_uint looks_at_this_call;

static struct {
    cadre_lock lock;
    cadre_error words;
    const char *remedy;
    char call[256];
    conform_place place;
} suspect;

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
    int status = running->conclude && !is_in_child ? running->conclude(running) : 0;
    fflush(stdout);
    _Exit(status);
}

void conform_follow(const cadre_library *library) {
    followed = cadre_library_memory_of(&library->object);
}

conform_place conform_here(void) {
    uintptr_t stack[64];
    conform_place place = {0};
    uint32_t depth = cadre_call_stack(stack, CADRE_COUNT(stack));
    for (uint32_t i = 0; i < depth && place.count < MOST_FRAMES; i++) {
        if (stack[i] >= followed.code && stack[i] < followed.code_end) {
            place.addresses[place.count++] = stack[i] - followed.base;
        }
    }
    return place;
}

static void hear_crash(const char *cause) {
    running->verdict->place = conform_here();
    running->verdict->death = strstr(cause, "exit") ? DEATH_BY_EXIT : DEATH_BY_CRASH;
}

/// One call that never returns is cut off long before the whole check would be.
static void look_for_a_hang(void) {
    conform_verdict *verdict = running->verdict;
    double seconds = looks_at_this_call++ * (WORK_BETWEEN_LOOKS_MS / 1000.0);
    verdict->place = seconds > 0 ? conform_here() : (conform_place){0};
    if (verdict->call[0] && seconds >= fmax(2, running->options->time_limit / 6)) {
        verdict->death = DEATH_BY_HANG;
        conform_fail("it hung: it had not returned after %g s in %s%s%s", seconds, verdict->call,
                     *verdict->activity ? ", while " : "", verdict->activity);
    }
}

static void watch_for_death(void) {
    cadre_catch_crashes(hear_crash);
    if (!running->options->in_process) {
        cadre_interrupt_work(WORK_BETWEEN_LOOKS_MS, look_for_a_hang);
    }
}

void conform_try(const conform_check *check, const conform_trial *trial) {
    running = trial;
    is_first_thread = true;
    watch_for_death();
    check->run(trial);
    end(CONFORM_PASSED, NULL);
}

void conform_go_on_in_child(void) {
    is_in_child = true;
    watch_for_death();
}

bool conform_is_first_thread(void) {
    return is_first_thread;
}

void conform_blame(const char *call, const conform_place *place) {
    conform_verdict *verdict = running->verdict;
    snprintf(verdict->call, sizeof verdict->call, "%s", call);
    verdict->place = place ? *place : (conform_place){0};
    verdict->is_blamed = true;
}

void conform_suspect(const char *words, const char *remedy) {
    cadre_lock_take(&suspect.lock);
    if (strcmp(suspect.words.message, words) != 0) {
        cadre_fail(&suspect.words, "%s", words);
        suspect.remedy = remedy;
        suspect.place = conform_here();
        memcpy(suspect.call, running->verdict->call, sizeof suspect.call);
    }
    cadre_lock_release(&suspect.lock);
}

/// Kept out of line so that a debugger can stop here.
__attribute__((noinline)) _Noreturn static void conform_failed(const char *remedy,
                                                               const cadre_error *detail) {
    conform_verdict *verdict = running->verdict;
    if (suspect.words.message[0] && strstr(detail->message, suspect.words.message)) {
        conform_blame(suspect.call, &suspect.place);
        remedy = suspect.remedy ? suspect.remedy : remedy;
    }
    if (!verdict->is_blamed) {
        verdict->place = conform_here();
    }
    if (remedy && !verdict->remedy[0]) {
        snprintf(verdict->remedy, sizeof verdict->remedy, "%s", remedy);
    }
    end(CONFORM_FAILED, detail);
}

void conform_fail(const char *format, ...) {
    cadre_error detail;
    FORMAT_INTO(detail.message, format);
    conform_failed(NULL, &detail);
}

void conform_fail_with(const char *remedy, const char *format, ...) {
    cadre_error detail;
    FORMAT_INTO(detail.message, format);
    conform_failed(remedy, &detail);
}

void conform_fail_again(const char *remedy, const char *detail) {
    running->verdict->is_blamed = true;
    conform_fail_with(remedy, "%s", detail);
}

void conform_forget_failure(void) {
    memset(running->verdict, 0, offsetof(conform_verdict, identified));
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
    looks_at_this_call = 0;
    if (slot) {
        snprintf(verdict->call, sizeof verdict->call, "the %s of %s", slot, owner);
    } else {
        verdict->call[0] = '\0';
    }
}

void conform_set_calling_subject(bool is_calling) {
    is_calling_subject = is_calling;
}

bool conform_is_calling_subject(void) {
    return is_calling_subject;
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
    conform_follow(&library);
    conform_doing("reading its descriptor");
    return library;
}
