// Writes each span's beginning and end as it happens. The format is an array whose closing bracket
// is optional, so what a killed process leaves still opens.
#include <game/profile.h>

#include <os/output_file.h>
#include <os/time.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct cadre_profile {
    FILE *file;
    uint64_t start_ns;
    char path[];
};

cadre_profile *cadre_profile_open(const char *path, cadre_error *error) {
    size_t path_size = strlen(path) + 1;
    cadre_profile *profile = malloc(sizeof *profile + path_size);
    if (!profile) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    memcpy(profile->path, path, path_size);
    profile->start_ns = cadre_time_ns();
    profile->file = cadre_output_open(path, error);
    if (!profile->file) {
        free(profile);
        return NULL;
    }
    fputs("[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"cadre\"}}",
          profile->file);
    return profile;
}

/// Names are identifiers, so anything that would need an escape is simply replaced.
static void write_name(FILE *file, const char *name) {
    for (; *name; name++) {
        fputc(*name < ' ' || *name > '~' || *name == '"' || *name == '\\' ? '?' : *name, file);
    }
}

static double microseconds_so_far(const cadre_profile *profile) {
    return (double)(cadre_time_ns() - profile->start_ns) / 1000;
}

void cadre_profile_time(cadre_profile *profile, const char *name, uint64_t ns) {
    FILE *file = profile->file;
    flockfile(file);
    fprintf(file, ",\n{\"ph\":\"C\",\"pid\":1,\"ts\":%.3f,\"args\":{\"ms\":%.6f},\"name\":\"",
            microseconds_so_far(profile), (double)ns / 1e6);
    write_name(file, name);
    fputs("\"}", file);
    funlockfile(file);
}

/// Threads count from 1, in the order of their first spans.
static int thread_number(void) {
    static atomic_int count;
    static _Thread_local int number;
    if (number == 0) {
        number = ++count;
    }
    return number;
}

void cadre_profile_span(void *user, const char *plugin, const char *span, const char *type) {
    cadre_profile *profile = user;
    FILE *file = profile->file;
    double microseconds = microseconds_so_far(profile);
    flockfile(file);
    fprintf(file, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%d,\"ts\":%.3f", span ? 'B' : 'E',
            thread_number(), microseconds);
    if (span) {
        fputs(",\"cat\":\"", file);
        write_name(file, plugin ? plugin : "cadre");
        fputs("\",\"name\":\"", file);
        if (plugin) {
            write_name(file, plugin);
            fputs(": ", file);
        }
        write_name(file, span);
        if (type) {
            fputc(' ', file);
            write_name(file, type);
        }
        fputc('"', file);
    }
    fputc('}', file);
    funlockfile(file);
}

bool cadre_profile_close(cadre_profile *profile, cadre_error *error) {
    if (!profile) {
        return true;
    }
    fputs("]\n", profile->file);
    bool written = cadre_output_close(profile->file, profile->path, error);
    free(profile);
    return written;
}
