// Running a function in a child process, and asking what this process holds.
#pragma once

#include <cadre/error.h>

typedef enum cadre_child_fate {
    CADRE_CHILD_EXITED,
    CADRE_CHILD_CRASHED,
    CADRE_CHILD_TIMED_OUT,
} cadre_child_fate;

typedef struct cadre_child_result {
    cadre_child_fate fate;
    int status;        ///< If it exited.
    const char *cause; ///< If it crashed: the system's name for the signal.
    char output[4096]; ///< The end of what it wrote to stdout and stderr.
} cadre_child_result;

/// Calls `body` in a copy of this process, and waits for that to end. The child has no input and
/// leaves no core file, and whatever it starts is ended with it. False if it could not be started.
/// [while the process has one thread]
bool cadre_child_run(void (*body)(const void *user), const void *user, double seconds,
                     cadre_child_result *result, cadre_error *error);

uint32_t cadre_process_open_files(void);
uint32_t cadre_process_threads(void);
