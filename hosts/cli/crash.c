// The handlers of fatal signals and of `exit`. Until the replay is safe and the message is out,
// they call nothing that allocates, locks or formats.
#include "crash.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_DEPTH = 32,
    MAX_FRAMES = 64,
    SIGNAL_STACK_SIZE = 1 << 16,
};

static const struct {
    int number;
    const char *meaning;
} fatal_signals[] = {
    {SIGSEGV, "a bad memory access or a stack overflow"}, {SIGBUS, "a bad memory access"},
    {SIGFPE, "an integer division by zero or overflow"},  {SIGILL, "an illegal instruction"},
    {SIGABRT, "an abort or a failed assertion"},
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
    struct sigaction earlier[CADRE_COUNT(fatal_signals)];
    atomic_bool crashed, told;
    pid_t must_not_exit; ///< Not a child that it forks. 0 once `main` is done.
} scene;

void cli_crash_follow_span(const cadre_game *game, const char *plugin, const char *span,
                           const char *type) {
    if (!span) {
        scene.depth -= scene.depth > 0;
    } else if (scene.depth++ < MAX_DEPTH) {
        scene.spans[scene.depth - 1] = (open_span){plugin, span, type};
    }
    const cadre_world *world = game ? cadre_game_world(game) : NULL;
    scene.registry = game && scene.depth > 0 ? cadre_game_registry(game) : NULL;
    scene.tick = world ? cadre_world_header_of(world)->tick : 0;
}

void cli_crash_set_recording(const cadre_recorder *recorder, const char *path) {
    scene.recording = path;
    scene.recorder = recorder;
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
    uint32_t depth = scene.depth < MAX_DEPTH ? scene.depth : MAX_DEPTH;
    for (uint32_t i = depth; i-- > 0;) {
        if (scene.spans[i].type) {
            return &scene.spans[i];
        }
    }
    return depth ? &scene.spans[depth - 1] : NULL;
}

static void say(line *said) {
    said->text[said->length++] = '\n';
    ssize_t written = write(STDERR_FILENO, said->text, said->length);
    (void)written;
}

static void tell(const char *meaning) {
    line said = {.length = 0};
    const open_span *culprit = find_culprit();
    if (culprit && culprit->type) {
        add_texts(&said, CADRE_NAMES("cadre: plugin ", culprit->plugin, " crashed in the ",
                                     culprit->span, " of type ", culprit->type, " at tick "));
        add_number(&said, scene.registry ? scene.tick + 1 : 0);
    } else if (culprit) {
        add_texts(&said, CADRE_NAMES("cadre: crashed in \"", culprit->span, "\" after tick "));
        add_number(&said, scene.tick);
    } else {
        add_texts(&said, CADRE_NAMES("cadre: crashed outside any frame"));
    }
    add_texts(&said, CADRE_NAMES(": ", meaning));
    if (scene.recorder) {
        cadre_recorder_note_crash(scene.recorder);
        add_texts(&said, CADRE_NAMES("; the replay ", scene.recording, " leads up to it"));
    }
    say(&said);
}

/// In glibc, a library's handle is its link map.
static const char *plugin_at(const void *address) {
    Dl_info found;
    void *library = NULL;
    dladdr1(address, &found, &library, RTLD_DL_LINKMAP);
    const cadre_module *module;
    for (uint32_t i = 0; library && (module = cadre_registry_module(scene.registry, i)); i++) {
        if (module->library.object.handle == library) {
            return module->library.plugin.name;
        }
    }
    return NULL;
}

/// No span names a Representation, a presenter or a service that an entity has called.
static void tell_whose_code_ran(void) {
    void *frames[MAX_FRAMES];
    int count = scene.registry ? backtrace(frames, MAX_FRAMES) : 0;
    const char *plugin = NULL;
    for (int i = 0; !plugin && i < count; i++) {
        plugin = plugin_at(frames[i]);
    }
    const open_span *culprit = find_culprit();
    if (plugin && !(culprit && culprit->type && strcmp(culprit->plugin, plugin) == 0)) {
        line said = {.length = 0};
        add_texts(&said,
                  CADRE_NAMES("cadre: the code that was running belongs to plugin ", plugin));
        say(&said);
    }
}

static void tell_once(const char *meaning) {
    if (!atomic_exchange(&scene.crashed, true)) {
        tell(meaning);
        tell_whose_code_ran();
        atomic_store(&scene.told, true);
    }
    // Another worker that crashes must not end the program before the first has spoken.
    while (!atomic_load(&scene.told)) {
    }
}

static void handle(int number, siginfo_t *details, void *context) {
    (void)context;
    uint32_t index = 0;
    while (fatal_signals[index].number != number) {
        index++;
    }
    tell_once(fatal_signals[index].meaning);
    // A fault happens again on return, at its own instruction. A signal that was sent does not.
    sigaction(number, &scene.earlier[index], NULL);
    if (details->si_code <= 0) {
        raise(number);
    }
}

void cli_crash_catch(void) {
    static char memory[SIGNAL_STACK_SIZE];
    backtrace(&(void *){NULL}, 1); // The first call loads the unwinder.
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE) {
        sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL);
    }
    // With every signal blocked, a crash in the handler itself ends the program at once.
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (uint32_t i = 0; i < CADRE_COUNT(fatal_signals); i++) {
        struct sigaction earlier;
        sigaction(fatal_signals[i].number, &action, &earlier);
        if (earlier.sa_sigaction != handle) {
            scene.earlier[i] = earlier;
        }
    }
}

static _Noreturn void leave_by(const char *function, int status) {
    if (scene.must_not_exit == getpid()) {
        tell_once("a call of exit");
        abort();
    }
    void *symbol = dlsym(RTLD_NEXT, function);
    void (*real)(int);
    memcpy(&real, &symbol, sizeof real);
    real(status);
    abort();
}

// These stand in for the C library's, whose list of handlers is corrupted when several workers
// exit at once.
__attribute__((visibility("default"))) void exit(int status) {
    leave_by("exit", status);
}

__attribute__((visibility("default"))) void quick_exit(int status) {
    leave_by("quick_exit", status);
}

void cli_crash_forbid_exit(void) {
    scene.must_not_exit = getpid();
}

void cli_crash_allow_exit(void) {
    scene.must_not_exit = 0;
}
