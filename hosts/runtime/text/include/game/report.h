// Where an operation that goes on regardless names each thing that it found amiss.
#pragma once

#include <cadre/host.h>

/// Zero only counts, and keeps the first line.
typedef struct cadre_report {
    const cadre_host *host; ///< If not null, logs each line as a warning.
    const char *subject;    ///< If not null, begins each line: a file's name, say.
    uint32_t count;
    cadre_error first;
} cadre_report;

/// A null report is ignored.
CADRE_PRINTF(2) void cadre_report_add(cadre_report *report, const char *format, ...);
