// Each plugin here is sound until the environment variable FAULT names a way to break it, so that
// one small library serves a whole family of checks.
#pragma once

#include <cadre/plugin.h>

#include <stdlib.h>

static inline bool has_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

/// Begins a function that may spoil the plugin's tables before the host reads them.
#define WHEN_LOADED __attribute__((constructor)) static void
