// Waiting on a file descriptor that a library has handed out, such as a display's connection.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// True once a read would not block. A signal ends the wait early.
bool cadre_wait_until_readable(int descriptor, uint64_t timeout_ns);
