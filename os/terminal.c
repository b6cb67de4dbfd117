#include <os/terminal.h>

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

bool cadre_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

void cadre_stderr_write(const char *text, size_t length) {
    ssize_t written = write(STDERR_FILENO, text, length);
    (void)written; // There is nowhere left to report a failure.
}

int cadre_stderr_mute(void) {
    fflush(stderr);
    int real = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    int nowhere = real < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    return real;
}

void cadre_stderr_restore(int muted) {
    if (muted >= 0) {
        fflush(stderr);
        dup2(muted, STDERR_FILENO);
        close(muted);
    }
}
