// Counts and logs the lines of a report.
#include <game/report.h>

void cadre_report_add(cadre_report *report, const char *format, ...) {
    if (!report) {
        return;
    }
    cadre_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    if (report->subject) {
        cadre_fail(&line, "%s: %s", report->subject, line.message);
    }
    if (report->count++ == 0) {
        report->first = line;
    }
    if (report->host) {
        report->host->log(report->host, CADRE_LOG_WARNING, line.message);
    }
}
