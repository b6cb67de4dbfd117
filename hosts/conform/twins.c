// Compares twins, and works out why they part.
#include "twins.h"

#include "machine_code.h"
#include "twin_run.h"

#include <game/comparison.h>

#define NEVER UINT32_MAX

typedef struct cause {
    uint32_t variation;
    const char *twin; ///< Goes on from "a run and one".
    const char *remedy;
} cause;

/// In the order in which they are tried, since a later variation may include an earlier one.
static const cause causes[] = {
    {0, "just like it",
     "Something that is new in each run reaches the state, such as the process id, the clock or a "
     "device. Use tick->number and cadre_random_for."},
    {VARY_STACK, "with other junk on the stack",
     "A local variable is read before it is set. Initialise it, as with `= {0}`, and test what a "
     "function returns before using what it should have written."},
    {VARY_HEAP, "with other junk in new memory",
     "Memory from malloc, cadre_reserve or `reallocate` is read before it is written. Clear it, or "
     "use cadre_allocate."},
    {VARY_ADDRESSES, "at other addresses",
     "An address reaches the state or decides an order. Store, hash and sort by ids instead."},
    {VARY_STATICS, "whose static variables are reset, as in a player who joins late,",
     "Move that variable into an entity's fields, or a table. A static may hold only what is the "
     "same whenever it is worked out."},
    {VARY_GAPS_WITH_JUNK, "with junk in the bytes that no field has",
     "Declare the member that is missing from the table, which may be small enough to hide in "
     "padding. Read no item of a list past its count, and no text past its end."},
    {VARY_GAPS_WITH_ZEROS, "with zeros in the bytes that no field has",
     "Declare the member that is missing from the table, which may be small enough to hide in "
     "padding. Read no item of a list past its count, and no text past its end."},
    {VARY_BY_LOADING, "that was saved and loaded",
     "Move what the plugin remembers from its context into an entity's fields, or a table. The "
     "context may hold only what can be worked out from those again."},
    {VARY_BY_ROLLING_BACK, "that was rolled back",
     "The plugin keeps something from ticks that were undone. Drop what its context has derived "
     "from the state in `restored`, or bring it up to date in `refresh`."},
    {VARY_JOB_ORDER, "whose jobs ran in another order",
     "Let each job of `run_jobs` write only its own results, and merge those in the jobs' order."},
    {VARY_THREADS, "on 5 threads",
     "Cut work into pieces of a fixed size, whatever `thread_count` is, and let no two pieces "
     "touch the same memory."},
    {VARY_SIMD, "without SIMD",
     "Have the vector code do the same operations in the same order as the scalar code."},
    {VARY_VIEW, "with a view",
     "View code writes to something that an entity type reads, in the context or in a static. Keep "
     "that in the Representation's or the presenter's own state."},
};

/// The first step at which they differ, or at which the second failed.
static uint32_t parting_of(const twin_run *plain, const twin_run *varied) {
    for (uint32_t step = 0; step < varied->steps && step < plain->steps; step++) {
        if (plain->hashes[step] != varied->hashes[step]) {
            return step;
        }
    }
    return varied->failed ? varied->steps : NEVER;
}

/// The call before the first that began with another state.
static const char *guilty_call(const twin_run *plain, const twin_run *varied) {
    uint32_t same = 0;
    while (same < plain->call_count && same < varied->call_count &&
           plain->calls[same].hash == varied->calls[same].hash &&
           strcmp(plain->calls[same].name, varied->calls[same].name) == 0) {
        same++;
    }
    return same && same < MOST_TRACED_CALLS ? plain->calls[same - 1].name : "";
}

static void add_field(const twin_run *plain, const twin_run *varied, cadre_error *detail) {
    cadre_comparison found = {0};
    cadre_error ignored;
    if (plain->image && varied->image &&
        cadre_image_compare(plain->image, varied->image, CADRE_COMPARE_ALL_FIELDS, &found,
                            &ignored) &&
        found.count) {
        cadre_fail(detail, "%s: %s", detail->message,
                   cadre_difference_describe(&found.items[0]).text);
    }
}

static void blame_use_of(const machine_code *code, const code_symbol *variable, const char *call) {
    for (size_t i = 0; i < code->instruction_count; i++) {
        const code_instruction *each = &code->instructions[i];
        if (each->target - variable->address < variable->size && each->function &&
            each->function->reached_from) {
            conform_blame(call, &(conform_place){1, {each->address}});
            return;
        }
    }
}

/// Names the variables in which the plain run ends with other bytes than these. False for none.
static bool name_statics(const machine_code *code, const twin_run *plain, const uint8_t *others,
                         const char *call, cadre_error *detail) {
    const code_symbol *last = NULL;
    for (size_t at = 0; at < plain->statics_size; at++) {
        const code_symbol *variable = machine_code_symbol_at(code, plain->statics_address + at);
        if (plain->statics[at] == others[at] || !variable || variable == last) {
            continue;
        }
        // A compiler numbers the statics of functions, as in "calls.0".
        cadre_fail(detail, "%s%s`%.*s`", detail->message, last ? ", " : "; it depends on ",
                   (int)strcspn(variable->name, "."), variable->name);
        if (!last) {
            blame_use_of(code, variable, call);
        }
        last = variable;
    }
    return last != NULL;
}

/// A table that is built on first use ends the same in both runs, so it is named only as a last
/// guess.
static void add_statics(const conform_trial *trial, const twin_run *plain, const twin_run *varied,
                        const char *call, cadre_error *detail) {
    machine_code code;
    cadre_error ignored;
    if (machine_code_read(trial, &code, &ignored) &&
        !name_statics(&code, plain, varied->statics, call, detail)) {
        name_statics(&code, plain, plain->opened_statics, call, detail);
    }
}

/// Runs both again, up to the step at which they part, and traces that.
_Noreturn static void fail_for(twin_plan plan, const cause *found, uint32_t step) {
    cadre_error detail;
    plan.ticks = step;
    plan.is_traced = true;
    const twin_run *varied = twin_run_of(plan);
    if (varied->failed) {
        cadre_fail(&detail, "in a run %s %s", found->twin, plan.trial->verdict->detail.message);
        conform_fail_again(found->remedy, detail.message);
    }
    plan.variations = 0;
    const twin_run *plain = twin_run_of(plan);
    const char *call = guilty_call(plain, varied);
    cadre_fail(&detail, "a run and one %s differ at tick %u", found->twin, step);
    add_field(plain, varied, &detail);
    conform_blame(call, NULL);
    if (found->variation == VARY_STATICS) {
        add_statics(plan.trial, plain, varied, call, &detail);
    }
    conform_fail_with(found->remedy, "%s", detail.message);
}

/// Tries each variation alone, as far as the step at which all of them together made a difference.
_Noreturn static void find_cause(twin_plan plan, const twin_run *plain, uint32_t step) {
    uint32_t all = plan.variations;
    plan.ticks = step;
    for (const cause *tried = causes; tried < causes + CADRE_COUNT(causes); tried++) {
        if ((tried->variation & all) != tried->variation) {
            continue;
        }
        conform_forget_failure();
        plan.variations = tried->variation;
        uint32_t parting = tried->variation == all ? step : parting_of(plain, twin_run_of(plan));
        if (parting != NEVER) {
            conform_forget_failure();
            fail_for(plan, tried, parting);
        }
    }
    plan.variations = all;
    fail_for(plan, &(cause){all, "with several things varied", NULL}, step);
}

void twins_expect_same(const conform_trial *trial, const scenario *played, uint32_t variations) {
    twin_plan plan = {trial, played, .ticks = played->ticks, .period = 1,
                      .is_timed = played->seconds > 0};
    const twin_run *plain = twin_run_of(plan);
    if (plain->failed) {
        conform_fail_again(NULL, trial->verdict->detail.message);
    }
    plan.is_timed = false;
    plan.ticks = plain->steps - 1;
    // It is odd, so that what alternates from tick to tick is met both ways.
    plan.period = (plan.ticks / played->interruptions + 2) | 1;
    plan.variations = variations;
    uint32_t step = parting_of(plain, twin_run_of(plan));
    if (step != NEVER) {
        find_cause(plan, plain, step);
    }
}

const scenario busy_scenario = {fixture_open, random_play_begin_busy, random_play_busy_tick,
                                .ticks = 40, .interruptions = 4};
