// The handler of a fatal signal jumps back to the innermost guarded call on its thread.
#include <os/fault_guard.h>

#include <cadre/base.h>

#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const struct {
    int number;
    const char *meaning;
} fatal_signals[] = {
    {SIGSEGV, "a bad memory access or a stack overflow"}, {SIGBUS, "a bad memory access"},
    {SIGFPE, "an integer division by zero or overflow"},  {SIGILL, "an illegal instruction"},
    {SIGABRT, "an abort or a failed assertion"},
};

static struct sigaction earlier[CADRE_COUNT(fatal_signals)];
static uint32_t times_armed;
static atomic_uint open_calls;
static const char *_Atomic fault; ///< What has happened within the innermost guarded call.
static _Thread_local sigjmp_buf *way_out;

static void handle(int number, siginfo_t *details, void *context) {
    (void)context;
    uint32_t index = 0;
    while (fatal_signals[index].number != number) {
        index++;
    }
    bool was_sent = details->si_code <= 0;
    if (way_out && (!was_sent || details->si_pid == getpid())) {
        fault = fatal_signals[index].meaning;
        siglongjmp(*way_out, 1);
    }
    // A fault happens again on return, at its own instruction. A signal that was sent does not.
    sigaction(number, &earlier[index], NULL);
    if (was_sent) {
        raise(number);
    }
}

void cadre_guard_arm(void) {
    if (times_armed++ > 0) {
        return;
    }
    // With SA_NODEFER the handler blocks nothing, so the jump has no mask to put back.
    struct sigaction action = {.sa_sigaction = handle,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (uint32_t i = 0; i < CADRE_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i].number, &action, &earlier[i]);
    }
}

void cadre_guard_disarm(void) {
    if (--times_armed > 0) {
        return;
    }
    for (uint32_t i = 0; i < CADRE_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i].number, &earlier[i], NULL);
    }
}

static void call_with_way_out(void (*function)(void *data), void *data) {
    sigjmp_buf *outer = way_out;
    sigjmp_buf here;
    if (sigsetjmp(here, 0) == 0) {
        way_out = &here;
        function(data);
    }
    way_out = outer;
}

const char *cadre_guard_call(void (*function)(void *data), void *data) {
    if (times_armed == 0) {
        function(data);
        return NULL;
    }
    const char *outer_fault = atomic_exchange(&fault, NULL);
    open_calls++;
    call_with_way_out(function, data);
    open_calls--;
    return atomic_exchange(&fault, outer_fault);
}

typedef struct job_call {
    void (*job)(void *data, uint32_t index, uint32_t worker);
    void *data;
    uint32_t index, worker;
} job_call;

static void run_job(void *data) {
    const job_call *call = data;
    call->job(call->data, call->index, call->worker);
}

void cadre_guard_job(void (*job)(void *data, uint32_t index, uint32_t worker), void *data,
                     uint32_t index, uint32_t worker) {
    if (open_calls == 0) {
        job(data, index, worker);
    } else {
        call_with_way_out(run_job, &(job_call){job, data, index, worker});
    }
}
