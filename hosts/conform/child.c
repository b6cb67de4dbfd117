// Runs a check in a process of its own, and explains a death.
#include "child.h"

typedef struct task {
    const conform_check *check;
    const conform_trial *trial;
} task;

static void run_task(const void *user) {
    const task *self = user;
    conform_try(self->check, self->trial);
}

void child_explain_death(const conform_trial *trial, const cadre_child_result *child) {
    conform_verdict *verdict = trial->verdict;
    verdict->detail.message[sizeof verdict->detail.message - 1] = '\0';
    if (verdict->outcome >= CONFORM_PASSED && verdict->outcome <= CONFORM_SKIPPED) {
        return;
    }
    cadre_error death;
    if (child->fate == CADRE_CHILD_TIMED_OUT) {
        verdict->death = DEATH_BY_HANG;
        cadre_fail(&death, "it hung: it had not finished after %g s", trial->options->time_limit);
    } else if (child->fate == CADRE_CHILD_CRASHED && verdict->death != DEATH_BY_EXIT) {
        verdict->death = DEATH_BY_CRASH;
        cadre_fail(&death, "it crashed (%s)", child->cause);
    } else {
        verdict->death = verdict->death == DEATH_BY_CRASH ? DEATH_BY_CRASH : DEATH_BY_EXIT;
        cadre_fail(&death, "it ended the process");
    }
    verdict->outcome = CONFORM_FAILED;
    cadre_fail(&verdict->detail, "%s%s%.255s%s%.255s", death.message, *verdict->call ? " in " : "",
               verdict->call, *verdict->activity ? ", while " : "", verdict->activity);
}

bool child_run(const conform_check *check, const conform_trial *trial, cadre_child_result *child,
               cadre_error *error) {
    if (!cadre_child_run(run_task, &(task){check, trial}, trial->options->time_limit, child,
                         error)) {
        return false;
    }
    child_explain_death(trial, child);
    return true;
}
