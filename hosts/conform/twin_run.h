// One twin's run, in a process of its own.
#pragma once

#include "twins.h"

enum {
    MOST_TRACED_CALLS = 2048,
    MOST_STATICS_SIZE = 1 << 20, ///< Any beyond are not named.
};

/// The state's hash just before a call, by which to tell which call made two runs part.
typedef struct traced_call {
    char name[sizeof((conform_callback *)0)->name];
    uint64_t hash;
} traced_call;

/// It lies in memory that is shared with the twin's process. Step 0 sets the world up.
typedef struct twin_run {
    uint32_t steps; ///< Those that were completed.
    uint64_t hashes[MOST_TWIN_TICKS + 1];
    bool failed; ///< The verdict then says why.

    // These are of the last step, if it was traced.
    uint32_t call_count;
    traced_call calls[MOST_TRACED_CALLS];
    cadre_image *image;
    uint64_t statics_address; ///< As in the library's file.
    size_t statics_size;
    uint8_t statics[MOST_STATICS_SIZE];
    uint8_t opened_statics[MOST_STATICS_SIZE]; ///< As they were after `open`.
} twin_run;

typedef struct twin_plan {
    const conform_trial *trial;
    const scenario *played;
    uint32_t variations;
    uint32_t ticks;
    uint32_t period; ///< Ticks between interruptions.
    bool is_timed, is_traced;
} twin_plan;

/// Runs it, and waits for it. The result lasts as long as the process.
const twin_run *twin_run_of(twin_plan plan);
