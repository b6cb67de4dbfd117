// See child.h.
#include "child.h"

typedef struct task {
    const conform_check *check;
    const conform_trial *trial;
} task;

static void run_task(const void *user) {
    const task *self = user;
    conform_try(self->check, self->trial);
}

static void explain_death(conform_verdict *verdict, const cadre_child_result *child,
                          double time_limit) {
    cadre_error death;
    if (child->fate == CADRE_CHILD_TIMED_OUT) {
        cadre_fail(&death, "it hung: it had not finished after %g s", time_limit);
    } else if (child->fate == CADRE_CHILD_CRASHED) {
        cadre_fail(&death, "it crashed (%s)", child->cause);
    } else {
        cadre_fail(&death, "it ended the process, with status %d", child->status);
    }
    verdict->outcome = CONFORM_FAILED;
    cadre_fail(&verdict->detail, "%s%s%.255s%s%.255s", death.message, *verdict->call ? " in " : "",
               verdict->call, *verdict->activity ? ", while " : "", verdict->activity);
}

static const char *remedy_for_death(const conform_check *check, cadre_child_fate fate) {
    if (fate == CADRE_CHILD_EXITED) {
        return "Never call exit. Report a problem with a cadre_error or cadre_reject.";
    }
    if (check->provokes) {
        return check->remedy;
    }
    if (fate == CADRE_CHILD_CRASHED) {
        return "Run this check in a debugger with --debug, which stops where it crashes.";
    }
    return "Run this check in a debugger with --debug, and interrupt it to see what it waits for. "
           "If it is only slow, raise --timeout.";
}

bool child_run(const conform_check *check, const conform_trial *trial, cadre_child_result *child,
               const char **remedy, cadre_error *error) {
    double time_limit = trial->options->time_limit;
    if (!cadre_child_run(run_task, &(task){check, trial}, time_limit, child, error)) {
        return false;
    }
    conform_verdict *verdict = trial->verdict;
    verdict->detail.message[sizeof verdict->detail.message - 1] = '\0';
    if (verdict->outcome < CONFORM_PASSED || verdict->outcome > CONFORM_SKIPPED) {
        explain_death(verdict, child, time_limit);
        *remedy = remedy_for_death(check, child->fate);
    }
    return true;
}
