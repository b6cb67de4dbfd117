// From the start of the host to the end of Skirmish's first frame, and of the process.
#include "bench.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct launch {
    char *renderer;
    bool failed;
} launch;

static void run_host(void *data) {
    launch *self = data;
    char *program = BUILD_FOLDER "/cadre";
    char *words[] = {program, "run",        "skirmish",     "--headless", "--ticks",
                     "0",     "--renderer", self->renderer, NULL};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = 0;
    self->failed = posix_spawn(&child, program, &quiet, NULL, words, environ) != 0 ||
                   waitpid(child, &status, 0) != child || status != 0;
    posix_spawn_file_actions_destroy(&quiet);
}

static bool ran(void *data, cadre_error *error) {
    return !((const launch *)data)->failed || cadre_fail(error, "the host did not run Skirmish");
}

static bool run_with(char *renderer, bench_result *result, cadre_error *error) {
    launch self = {.renderer = renderer};
    bench_race race = {&self, .ours = run_host, .check = ran, .rounds = 5, .wall_clock = true};
    return bench_run(&race, result, error);
}

static bool run_null(bench_result *result, cadre_error *error) {
    return run_with("null", result, error);
}

static bool run_vulkan(bench_result *result, cadre_error *error) {
    return run_with("vulkan", result, error);
}

BENCH_FAMILY({"start", "ms", .run = run_null}, {"start_vulkan", "ms", .run = run_vulkan})
