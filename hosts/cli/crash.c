// The messages are written in signal handlers, so nothing here allocates, locks or formats.
#include "crash.h"

#include <os/crash.h>
#include <os/terminal.h>

#include <string.h>

enum {
    MAX_DEPTH = 32,
    MAX_LIBRARIES = 64,
};

typedef struct open_span {
    const char *plugin, *span, *type;
} open_span;

/// Only the tick's thread writes it, and never while it has workers running.
static struct {
    open_span spans[MAX_DEPTH];
    uint32_t depth;
    const cadre_registry *registry; ///< Null unless a span of an open game is under way.
    uint64_t tick;                  ///< The world's, as of the last span.
    const cadre_recorder *recorder;
    const char *recording;
} running;

void cli_crash_follow_span(const cadre_game *game, const char *plugin, const char *span,
                           const char *type) {
    if (!span) {
        running.depth -= running.depth > 0;
    } else if (running.depth++ < MAX_DEPTH) {
        running.spans[running.depth - 1] = (open_span){plugin, span, type};
    }
    const cadre_world *world = game ? cadre_game_world(game) : NULL;
    running.registry = game && running.depth > 0 ? cadre_game_registry(game) : NULL;
    running.tick = world ? cadre_world_header_of(world)->tick : 0;
}

void cli_crash_set_recording(const cadre_recorder *recorder, const char *path) {
    running.recording = path;
    running.recorder = recorder;
}

typedef struct line {
    char text[1024];
    size_t length;
} line;

static void add_texts(line *said, const char *const *texts) {
    for (; *texts; texts++) {
        for (const char *next = *texts; *next && said->length + 1 < sizeof said->text; next++) {
            said->text[said->length++] = (char)((uint8_t)*next < ' ' ? '?' : *next);
        }
    }
}

static void add_number(line *said, uint64_t number) {
    if (number >= 10) {
        add_number(said, number / 10);
    }
    add_texts(said, CADRE_NAMES((char[]){(char)('0' + number % 10), 0}));
}

/// The innermost call of an entity type, or else the innermost span of any kind.
static const open_span *find_culprit(void) {
    uint32_t depth = running.depth < MAX_DEPTH ? running.depth : MAX_DEPTH;
    for (uint32_t i = depth; i-- > 0;) {
        if (running.spans[i].type) {
            return &running.spans[i];
        }
    }
    return depth ? &running.spans[depth - 1] : NULL;
}

static void say(line *said) {
    said->text[said->length++] = '\n';
    cadre_stderr_write(said->text, said->length);
}

/// `verb` is what befell the program, such as "crashed".
static line describe_place(const char *verb) {
    line said = {.length = 0};
    const open_span *culprit = find_culprit();
    if (culprit && culprit->type) {
        add_texts(&said, CADRE_NAMES("cadre: plugin ", culprit->plugin, " ", verb, " in the ",
                                     culprit->span, " of type ", culprit->type, " at tick "));
        add_number(&said, running.registry ? running.tick + 1 : 0);
    } else if (culprit) {
        add_texts(&said, CADRE_NAMES("cadre: ", verb, " in \"", culprit->span, "\" after tick "));
        add_number(&said, running.tick);
    } else {
        add_texts(&said, CADRE_NAMES("cadre: ", verb, " outside any frame"));
    }
    return said;
}

static const char *innermost_plugin(void) {
    void *libraries[MAX_LIBRARIES];
    uint32_t count = running.registry ? cadre_libraries_on_stack(libraries, MAX_LIBRARIES) : 0;
    for (uint32_t depth = 0; depth < count; depth++) {
        const cadre_module *module;
        for (uint32_t i = 0; (module = cadre_registry_module(running.registry, i)); i++) {
            if (module->library.object.handle == libraries[depth]) {
                return module->library.plugin.name;
            }
        }
    }
    return NULL;
}

/// No span names a Representation, a presenter or a service that an entity has called.
static void tell_whose_code_ran(void) {
    const char *plugin = innermost_plugin();
    const open_span *culprit = find_culprit();
    if (!plugin || (culprit && culprit->type && strcmp(culprit->plugin, plugin) == 0)) {
        return;
    }
    line said = {.length = 0};
    add_texts(&said, CADRE_NAMES("cadre: the code that was running belongs to plugin ", plugin));
    say(&said);
}

static void tell_of_crash(const char *cause) {
    line said = describe_place("crashed");
    add_texts(&said, CADRE_NAMES(": ", cause));
    if (running.recorder) {
        cadre_recorder_note_crash(running.recorder);
        add_texts(&said, CADRE_NAMES("; the replay ", running.recording, " leads up to it"));
    }
    say(&said);
    tell_whose_code_ran();
}

void cli_crash_catch(void) {
    cadre_catch_crashes(tell_of_crash);
}

void cli_crash_tell_of_forced_stop(void) {
    line said = describe_place("was cut short");
    say(&said);
}
