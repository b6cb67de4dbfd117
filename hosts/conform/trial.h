// One run of one check, as the check sees it. A check passes by returning. It has its process to
// itself, so a failure ends that on the spot, and nothing needs to be freed first.
#pragma once

#include <cadre/input.h>
#include <conform/conform.h>
#include <kernel/library.h>

#include <limits.h>

typedef enum conform_aspect {
    ASPECT_ENTITIES = 1 << 0,  ///< Entity types, or anything else that runs in the tick.
    ASPECT_VIEW_CODE = 1 << 1, ///< Representations, presenters or poses.
    ASPECT_REPRESENTATIONS = 1 << 2,
    ASPECT_SPATIAL = 1 << 3,
    ASPECT_RENDERER = 1 << 4,
    ASPECT_AI = 1 << 5,
    ASPECT_VIEW = 1 << 6, ///< It is the view itself.
    ASPECT_COLLISION = 1 << 7,
    ASPECT_NAVIGATION = 1 << 8,
    ASPECT_ANIMATION = 1 << 9,
    ASPECT_SEARCHER = 1 << 10,
    ASPECT_PIECES = 1 << 11,
    ASPECT_MODEL_READER = 1 << 12,
    ASPECT_AUDIO = 1 << 13,
    ASPECT_PLATFORM = 1 << 14,
    ASPECT_TRANSPORT = 1 << 15,
    ASPECT_TABLES = 1 << 16,
    ASPECT_PUBLISHER = 1 << 17,    ///< Of a shared field.
    ASPECT_PARALLEL = 1 << 18,     ///< One of its types is.
    ASPECT_SIMULATION = 1 << 19,   ///< Some of its code must give the same bits on every machine.
    ASPECT_ANY_PROVIDER = 1 << 20, ///< It provides one of the engine's interfaces.
    ASPECT_RIGID = 1 << 21,

    /// The suites that need the files of sample_files.h.
    ASPECTS_WITH_SAMPLES = ASPECT_COLLISION | ASPECT_NAVIGATION | ASPECT_ANIMATION | ASPECT_PIECES |
                           ASPECT_MODEL_READER | ASPECT_AUDIO | ASPECT_RIGID,
} conform_aspect;

enum {
    MOST_COMPANIONS = 8,
    MOST_OFFERS = 16,
    MOST_TAGS = 8,
    MOST_CALLBACKS = 512,
    MOST_FRAMES = 8,
};

/// The name that stands in for any that a plugin does not know.
#define UNHEARD_OF "unheard of"

typedef enum conform_role {
    ROLE_OTHER,
    ROLE_SIMULATION,
} conform_role;

typedef struct conform_callback {
    char name[128]; ///< "the update of turret"
    conform_role role;
    uint64_t address; ///< As in the library's file.
} conform_callback;

/// Where the library under test is in its code, innermost first, by addresses in its file.
typedef struct conform_place {
    uint32_t count;
    uint64_t addresses[MOST_FRAMES];
} conform_place;

/// An installed type that has a Controller and a shape. Dummies take its tags and its plugin's
/// actions, so that a plugin which looks for such characters finds some.
typedef struct conform_character {
    uint32_t tag_count, action_count;
    char tags[MOST_TAGS][64];
    char action_names[CADRE_MAX_GAME_ACTIONS][64];
    uint32_t action_kinds[CADRE_MAX_GAME_ACTIONS];
} conform_character;

/// What the first check finds out about the plugin under test, for all the others.
typedef struct conform_subject {
    char path[PATH_MAX];
    char folder[PATH_MAX];  ///< That of the game that it would belong to.
    char samples[PATH_MAX]; ///< The folder of sample_files.h, or "".
    char name[256];
    uint32_t aspects;
    uint32_t offer_count, companion_count;
    char offers[MOST_OFFERS][256];
    /// The plugins that supply the types that it shows or spawns.
    char companions[MOST_COMPANIONS][PATH_MAX];
    conform_character character;
    uint32_t callback_count;
    conform_callback callbacks[MOST_CALLBACKS];
} conform_subject;

typedef enum conform_death {
    DEATH_NONE,
    DEATH_BY_CRASH,
    DEATH_BY_HANG,
    DEATH_BY_EXIT,
} conform_death;

/// What a check leaves for the process that started it.
typedef struct conform_verdict {
    conform_outcome outcome; ///< 0 until the check ends in order.
    cadre_error detail;
    char activity[256];
    char call[256];
    char remedy[512]; ///< For this very fault; or "" for the check's own.
    conform_place place;
    bool is_blamed; ///< `call` and `place` have been settled.
    conform_death death;
    conform_subject identified;
} conform_verdict;

struct conform_trial {
    const conform_options *options;
    const conform_subject *subject;
    conform_verdict *verdict;
    /// If not null, is called last of all, and returns the process's exit status.
    int (*conclude)(const conform_trial *trial);
};

/// Runs a check, and ends the process.
_Noreturn void conform_try(const conform_check *check, const conform_trial *trial);

// All that follows is legal on any thread while a check runs.

CADRE_PRINTF(1) _Noreturn void conform_fail(const char *format, ...);

/// The same, for a fault that has a remedy of its own.
CADRE_PRINTF(2) _Noreturn void conform_fail_with(const char *remedy, const char *format, ...);

/// Fails at the place where a child process did. A remedy that the child gave goes before this one.
_Noreturn void conform_fail_again(const char *remedy, const char *detail);

/// Drops a child's failure, to go on.
void conform_forget_failure(void);

/// For a child that a check has started, whose failure then ends only that child.
void conform_go_on_in_child(void);

/// Says which callback and place the next failure is about, if not those that are running. Without
/// a place it is the callback's start.
void conform_blame(const char *call, const conform_place *place);

/// Has a later failure blamed on what is running now, if it has these words. The remedy may be
/// null.
void conform_suspect(const char *words, const char *remedy);

/// Says where the library under test has been loaded.
void conform_follow(const cadre_library *library);

conform_place conform_here(void);
bool conform_is_first_thread(void);

/// For a check that this machine or this plugin gives nothing to work on.
CADRE_PRINTF(1) _Noreturn void conform_skip(const char *format, ...);

/// Says what a check that goes on had to leave out. The first note is kept.
CADRE_PRINTF(1) void conform_note(const char *format, ...);

/// Says what is going on, as in "closing the plugin", in case the process dies of it.
CADRE_PRINTF(1) void conform_doing(const char *format, ...);

/// The same for a call into a plugin, such as the "update" of a type; a null `slot` ends it.
void conform_calling(const char *slot, const char *owner);

/// Whether the kernel is in a callback of the plugin under test.
void conform_set_calling_subject(bool is_calling);
bool conform_is_calling_subject(void);

static inline void conform_require(bool succeeded, const cadre_error *error) {
    if (!succeeded) {
        conform_fail("%s", error->message);
    }
}

/// Zeroed memory, or the check fails.
void *conform_allocate(size_t count, size_t size);

/// Loads the plugin under test without opening it.
cadre_library conform_load(const conform_trial *trial);

// The checks, in lists that end with a null name.

extern const conform_check descriptor_checks[];
extern const conform_check field_checks[];
extern const conform_check lifetime_checks[];
extern const conform_check opening_checks[];
extern const conform_check endurance_checks[];
extern const conform_check entity_checks[];
extern const conform_check batch_checks[];
extern const conform_check determinism_checks[];
extern const conform_check representation_checks[];
extern const conform_check spatial_checks[];
extern const conform_check renderer_checks[];
extern const conform_check picture_checks[];
extern const conform_check ai_checks[];
extern const conform_check code_checks[];
extern const conform_check thread_checks[];
extern const conform_check table_checks[];
extern const conform_check collision_checks[];
extern const conform_check navigation_checks[];
extern const conform_check animation_checks[];
extern const conform_check searcher_checks[];
extern const conform_check pieces_checks[];
extern const conform_check rigid_checks[];
extern const conform_check view_checks[];
extern const conform_check model_checks[];
extern const conform_check audio_checks[];
extern const conform_check platform_checks[];
extern const conform_check transport_checks[];

/// The first check, which fills in the verdict's `identified`.
void conform_identify(const conform_trial *trial);
