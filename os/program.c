#include <os/program.h>

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/// Returns an errno, or 0.
static int start(const char *const *arguments, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int cause = posix_spawnp(child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void read_lines(int input, cadre_line_visitor *visit, void *user) {
    FILE *file = fdopen(input, "r");
    if (!file) {
        close(input);
        return;
    }
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\n")] = '\0';
        visit(user, line);
    }
    free(line);
    fclose(file);
}

bool cadre_program_run(const char *const *arguments, cadre_line_visitor *visit, void *user,
                       cadre_error *error) {
    int ends[2], status = 0;
    pid_t child;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return cadre_fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    int cause = start(arguments, ends[1], &child);
    close(ends[1]);
    read_lines(ends[0], visit, user);
    if (cause) {
        return cadre_fail(error, "cannot run %s: %s", arguments[0], strerror(cause));
    }
    waitpid(child, &status, 0);
    return status == 0 || cadre_fail(error, "%s has failed", arguments[0]);
}
