// The handler of a fatal signal jumps back to the innermost guarded call on its thread.
#include <os/fault_guard.h>

#include <cadre/base.h>
#include <os/time.h>

#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

static const struct {
    int number;
    const char *meaning;
} fatal_signals[] = {
    {SIGSEGV, "a bad memory access or a stack overflow"}, {SIGBUS, "a bad memory access"},
    {SIGFPE, "an integer division by zero or overflow"},  {SIGILL, "an illegal instruction"},
    {SIGABRT, "an abort or a failed assertion"},
};

enum {
    CHECKS_PER_SECOND = 4,
    IMPATIENT_CHECKS = 2,
};

typedef struct guarded_call {
    void *data;
    cadre_guard_limit limit;
    uint64_t began_ns;
    atomic_uint checks;
    atomic_uint running_jobs;
    const char *_Atomic fault;
} guarded_call;

static struct sigaction earlier[CADRE_COUNT(fatal_signals)], earlier_timer;
static uint32_t times_armed;
static guarded_call *_Atomic innermost;
static _Thread_local sigjmp_buf *way_out;
static _Thread_local bool is_in_job;

static bool may_abandon(const guarded_call *call) {
    return call && way_out && (!call->limit.may_abandon || call->limit.may_abandon(call->data));
}

static void handle_fault(int number, siginfo_t *details, void *context) {
    (void)context;
    uint32_t index = 0;
    while (fatal_signals[index].number != number) {
        index++;
    }
    bool was_sent = details->si_code <= 0;
    guarded_call *call = innermost;
    if (may_abandon(call) && (!was_sent || details->si_pid == getpid())) {
        call->fault = fatal_signals[index].meaning;
        siglongjmp(*way_out, 1);
    }
    // A fault happens again on return, at its own instruction. A signal that was sent does not.
    sigaction(number, &earlier[index], NULL);
    if (was_sent) {
        raise(number);
    }
}

/// The timer counts the processor's time on all threads, so the clock has to agree with it.
static bool has_run_too_long(guarded_call *call) {
    uint32_t allowed = call->limit.seconds * CHECKS_PER_SECOND;
    if (call->limit.is_impatient && call->limit.is_impatient(call->data)) {
        allowed = IMPATIENT_CHECKS;
    }
    uint64_t allowed_ns = allowed * UINT64_C(1000000000) / CHECKS_PER_SECOND;
    return ++call->checks >= allowed && cadre_time_ns() - call->began_ns >= allowed_ns;
}

static void handle_timer(int number) {
    (void)number;
    guarded_call *call = innermost;
    if (!call || call->limit.seconds == 0 || !has_run_too_long(call)) {
        return;
    }
    // A thread that is waiting for jobs has to see them end.
    if (may_abandon(call) && (is_in_job || call->running_jobs == 0)) {
        call->fault = "a loop that does not end";
        siglongjmp(*way_out, 1);
    }
}

// With SA_NODEFER a handler blocks nothing, so its jump has no mask to put back.
void cadre_guard_arm(void) {
    if (times_armed++ > 0) {
        return;
    }
    struct sigaction action = {.sa_sigaction = handle_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (uint32_t i = 0; i < CADRE_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i].number, &action, &earlier[i]);
    }
    action = (struct sigaction){.sa_handler = handle_timer, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(SIGVTALRM, &action, &earlier_timer);
}

void cadre_guard_disarm(void) {
    if (--times_armed > 0) {
        return;
    }
    for (uint32_t i = 0; i < CADRE_COUNT(fatal_signals); i++) {
        sigaction(fatal_signals[i].number, &earlier[i], NULL);
    }
    sigaction(SIGVTALRM, &earlier_timer, NULL);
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

static void set_timer(suseconds_t microseconds) {
    struct timeval period = {.tv_usec = microseconds};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

const char *cadre_guard_call(void (*function)(void *data), void *data, cadre_guard_limit limit) {
    if (times_armed == 0) {
        function(data);
        return NULL;
    }
    guarded_call call = {.data = data, .limit = limit, .began_ns = cadre_time_ns()};
    guarded_call *outer = atomic_exchange(&innermost, &call);
    if (limit.seconds > 0) {
        set_timer(1000000 / CHECKS_PER_SECOND);
    }
    call_with_way_out(function, data);
    innermost = outer;
    if (limit.seconds > 0) {
        set_timer(0);
    }
    return call.fault;
}

typedef struct job_call {
    void (*job)(void *data, uint32_t index, uint32_t worker);
    void *data;
    uint32_t index, worker;
} job_call;

static void run_job(void *data) {
    const job_call *call = data;
    is_in_job = true;
    call->job(call->data, call->index, call->worker);
    is_in_job = false;
}

void cadre_guard_job(void (*job)(void *data, uint32_t index, uint32_t worker), void *data,
                     uint32_t index, uint32_t worker) {
    guarded_call *call = innermost;
    if (!call) {
        job(data, index, worker);
    } else if (!call->fault) {
        call->running_jobs++;
        call_with_way_out(run_job, &(job_call){job, data, index, worker});
        is_in_job = false;
        call->running_jobs--;
    }
}
