// See child.h.
#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double child_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/// It leads a process group, so that whatever the plugin starts can be ended with it.
_Noreturn static void be_the_child(const conform_check *check, const conform_trial *trial,
                                   const int pipe_ends[2]) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    close(pipe_ends[0]);
    dup2(pipe_ends[1], STDOUT_FILENO);
    dup2(pipe_ends[1], STDERR_FILENO);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing >= 0) {
        dup2(nothing, STDIN_FILENO);
    }
    conform_try(check, trial);
}

/// Waits briefly for output; false if there was none.
static bool listen_to(struct pollfd *source, int milliseconds, child_output *output) {
    char block[sizeof output->text / 2];
    if (poll(source, 1, milliseconds) <= 0) {
        return false;
    }
    ssize_t length = read(source->fd, block, sizeof block);
    if (length <= 0) {
        source->fd = -1;
        return false;
    }
    size_t room = sizeof output->text - 1 - (size_t)length;
    if (output->length > room) {
        memmove(output->text, output->text + output->length - room, room);
        output->length = room;
    }
    for (ssize_t i = 0; i < length; i++) {
        output->text[output->length++] = block[i] ? block[i] : ' ';
    }
    output->text[output->length] = '\0';
    return true;
}

/// Leaves it unreaped, so that its id still names its group.
static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/// False if the time ran out.
static bool wait_for(pid_t child, int pipe_end, double seconds, child_output *output) {
    struct pollfd source = {pipe_end, POLLIN, 0};
    double deadline = child_seconds() + seconds;
    bool ended;
    while (!(ended = has_ended(child)) && child_seconds() < deadline) {
        listen_to(&source, source.fd < 0 ? 1 : 50, output);
    }
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    // A process that has left the group may write for ever, so this reads no more than a pipeful.
    for (int blocks = 0; blocks < 64 && listen_to(&source, 0, output); blocks++) {
    }
    return ended;
}

static void explain_death(conform_verdict *verdict, bool ended, int status, double time_limit) {
    cadre_error death;
    if (!ended) {
        cadre_fail(&death, "it hung: it had not finished after %g s", time_limit);
    } else if (WIFSIGNALED(status)) {
        cadre_fail(&death, "it crashed (%s)", strsignal(WTERMSIG(status)));
    } else {
        cadre_fail(&death, "it ended the process, with status %d", WEXITSTATUS(status));
    }
    verdict->outcome = CONFORM_FAILED;
    cadre_fail(&verdict->detail, "%s%s%.255s%s%.255s", death.message, *verdict->call ? " in " : "",
               verdict->call, *verdict->activity ? ", while " : "", verdict->activity);
}

static const char *remedy_for_death(const conform_check *check, bool ended, int status) {
    if (ended && !WIFSIGNALED(status)) {
        return "Never call exit. Report a problem with a cadre_error or cadre_reject.";
    }
    if (check->provokes) {
        return NULL;
    }
    return ended ? "Run this check in a debugger with --debug, which stops where it crashes."
                 : "Run this check in a debugger with --debug, and interrupt it to see what it "
                   "waits for. If it is only slow, raise --timeout.";
}

bool child_run(const conform_check *check, const conform_trial *trial, child_output *output,
               cadre_error *error) {
    int pipe_ends[2];
    if (pipe2(pipe_ends, O_CLOEXEC) != 0) {
        return cadre_fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    signal(SIGCHLD, SIG_DFL); // If it were ignored, the child's status would be lost.
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        be_the_child(check, trial, pipe_ends);
    }
    bool started = child > 0 || cadre_fail(error, "cannot start a process: %s", strerror(errno));
    close(pipe_ends[1]);
    if (started) {
        conform_verdict *verdict = trial->verdict;
        double time_limit = trial->options->time_limit;
        int status = 0;
        bool ended = wait_for(child, pipe_ends[0], time_limit, output);
        waitpid(child, &status, 0);
        verdict->detail.message[sizeof verdict->detail.message - 1] = '\0';
        if (verdict->outcome < CONFORM_PASSED || verdict->outcome > CONFORM_SKIPPED) {
            explain_death(verdict, ended, status, time_limit);
            output->remedy = remedy_for_death(check, ended, status);
        }
    }
    close(pipe_ends[0]);
    return started;
}
