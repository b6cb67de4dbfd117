// Asks addr2line where addresses are. It prints a function and then a file, for each inlined call.
#include "source_line.h"

#include <os/program.h>

#include <inttypes.h>

typedef struct reading {
    cadre_error *line;
    char function[256];
    bool expects_file, has_line;
} reading;

static bool is_borrowed_header(const char *file) {
    const char *name = strrchr(file, '/');
    bool is_cadres = name && name - file >= 6 && strncmp(name - 6, "/cadre", 6) == 0;
    return (is_cadres && strstr(name, ".h:")) || strncmp(file, "/usr/", 5) == 0;
}

static void read_line(void *user, char *text) {
    reading *self = user;
    self->expects_file = !self->expects_file;
    if (self->expects_file) {
        snprintf(self->function, sizeof self->function, "%s", text);
        return;
    }
    char *remark = strstr(text, " (discriminator");
    if (remark) {
        *remark = '\0';
    }
    const char *number = strrchr(text, ':');
    bool is_known = number && number[1] >= '1' && number[1] <= '9';
    if (is_known && !self->has_line && !is_borrowed_header(text)) {
        self->has_line = true;
        cadre_fail(self->line, "%s, in %s", text, self->function);
    } else if (!self->line->message[0] && self->function[0] != '?') {
        cadre_fail(self->line, "in %s; compile with -g for the line", self->function);
    }
}

void source_line_of(const char *library, const conform_place *place, cadre_error *line) {
    char numbers[MOST_FRAMES][24];
    const char *arguments[MOST_FRAMES + 5] = {"addr2line", "-fiC", "-e", library};
    for (uint32_t i = 0; i < place->count && i < MOST_FRAMES; i++) {
        snprintf(numbers[i], sizeof *numbers, "%" PRIx64, place->addresses[i]);
        arguments[4 + i] = numbers[i];
    }
    cadre_error ignored;
    line->message[0] = '\0';
    if (place->count) {
        cadre_program_run(arguments, read_line, &(reading){.line = line}, &ignored);
    }
}
