#include <os/process.h>

#include <os/folders.h>
#include <os/time.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/// The child leads a process group, so that whatever it starts can be ended with it.
static void set_up_child(const int pipe_ends[2]) {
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
}

/// Waits briefly for output, and returns false if there was none.
static bool read_output(struct pollfd *source, int milliseconds, cadre_child_result *result) {
    char block[sizeof result->output / 2];
    if (poll(source, 1, milliseconds) <= 0) {
        return false;
    }
    ssize_t length = read(source->fd, block, sizeof block);
    if (length <= 0) {
        source->fd = -1;
        return false;
    }
    char *text = result->output;
    size_t kept = strlen(text), room = sizeof result->output - 1 - (size_t)length;
    if (kept > room) {
        memmove(text, text + kept - room, room);
        kept = room;
    }
    for (ssize_t i = 0; i < length; i++) {
        text[kept++] = block[i] ? block[i] : ' ';
    }
    text[kept] = '\0';
    return true;
}

/// It is left unreaped, so that its id still names its group.
static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static void wait_for(pid_t child, int pipe_end, double seconds, cadre_child_result *result) {
    struct pollfd source = {pipe_end, POLLIN, 0};
    uint64_t start = cadre_time_ns();
    bool ended;
    while (!(ended = has_ended(child)) && (double)(cadre_time_ns() - start) < seconds * 1e9) {
        read_output(&source, source.fd < 0 ? 1 : 50, result);
    }
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    // A process that has left the group may write for ever, so this reads no more than a pipeful.
    for (int blocks = 0; blocks < 64 && read_output(&source, 0, result); blocks++) {
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (!ended) {
        result->fate = CADRE_CHILD_TIMED_OUT;
    } else if (WIFSIGNALED(status)) {
        result->fate = CADRE_CHILD_CRASHED;
        result->cause = strsignal(WTERMSIG(status));
    } else {
        result->status = WEXITSTATUS(status);
    }
}

bool cadre_child_run(void (*body)(const void *user), const void *user, double seconds,
                     cadre_child_result *result, cadre_error *error) {
    *result = (cadre_child_result){.fate = CADRE_CHILD_EXITED};
    int pipe_ends[2];
    if (pipe2(pipe_ends, O_CLOEXEC) != 0) {
        return cadre_fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    signal(SIGCHLD, SIG_DFL); // If it were ignored, the child's status would be lost.
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        set_up_child(pipe_ends);
        body(user);
        _exit(0);
    }
    if (child < 0) {
        cadre_fail(error, "cannot start a process: %s", strerror(errno));
    }
    close(pipe_ends[1]);
    if (child > 0) {
        wait_for(child, pipe_ends[0], seconds, result);
    }
    close(pipe_ends[0]);
    return child > 0;
}

static uint32_t count_entries(const char *folder) {
    cadre_folder_listing listing;
    cadre_folder_list(folder, &listing);
    uint32_t count = listing.count;
    cadre_folder_listing_free(&listing);
    return count;
}

uint32_t cadre_process_open_files(void) {
    return count_entries("/proc/self/fd");
}

uint32_t cadre_process_threads(void) {
    return count_entries("/proc/self/task");
}
