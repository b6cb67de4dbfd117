#include <os/call_stack.h>

#include <signal.h>
#include <sys/time.h>
#include <unwind.h>

typedef struct walk {
    uintptr_t *addresses;
    uint32_t count, capacity;
} walk;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *user) {
    walk *self = user;
    if (self->count == self->capacity) {
        return _URC_END_OF_STACK;
    }
    // A caller's address is that of the instruction after its call, unless a signal stopped it.
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
    self->addresses[self->count++] = was_interrupted ? address : address - 1;
    return _URC_NO_REASON;
}

uint32_t cadre_call_stack(uintptr_t *addresses, uint32_t capacity) {
    walk self = {addresses, 0, capacity};
    _Unwind_Backtrace(add_frame, &self);
    return self.count;
}

static void (*interrupting)(void);

static void hear_timer(int number) {
    (void)number;
    interrupting();
}

void cadre_interrupt_work(uint32_t milliseconds, void (*listener)(void)) {
    interrupting = listener;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = hear_timer, .sa_flags = SA_RESTART},
              NULL);
    struct timeval period = {milliseconds / 1000, (suseconds_t)(milliseconds % 1000) * 1000};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}
