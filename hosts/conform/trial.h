// One run of one check, as the check sees it. A check passes by returning. It has its process to
// itself, so a failure ends that on the spot, and nothing needs to be freed first.
#pragma once

#include <cadre/input.h>
#include <conform/conform.h>
#include <kernel/library.h>

#include <limits.h>

typedef enum conform_aspect {
    ASPECT_ENTITIES = 1 << 0,
    ASPECT_VIEW_CODE = 1 << 1, ///< Representations, presenters or poses.
    ASPECT_REPRESENTATIONS = 1 << 2,
    ASPECT_SPATIAL = 1 << 3,
    ASPECT_RENDERER = 1 << 4,
    ASPECT_AI = 1 << 5,
    ASPECT_VIEW = 1 << 6, ///< It is the view itself.
} conform_aspect;

enum {
    MOST_COMPANIONS = 8,
    MOST_OFFERS = 16,
    MOST_TAGS = 8,
};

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
    char folder[PATH_MAX]; ///< That of the game that it would belong to.
    char name[256];
    uint32_t aspects;
    uint32_t offer_count, companion_count;
    char offers[MOST_OFFERS][256];
    /// The plugins that supply the types that it shows or spawns.
    char companions[MOST_COMPANIONS][PATH_MAX];
    conform_character character;
} conform_subject;

/// What a check leaves for the process that started it.
typedef struct conform_verdict {
    conform_outcome outcome; ///< 0 until the check ends in order.
    cadre_error detail;
    char activity[256];
    char call[256];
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

/// For a check that this machine or this plugin gives nothing to work on.
CADRE_PRINTF(1) _Noreturn void conform_skip(const char *format, ...);

/// Says what a check that goes on had to leave out. The first note is kept.
CADRE_PRINTF(1) void conform_note(const char *format, ...);

/// Says what is going on, as in "closing the plugin", in case the process dies of it.
CADRE_PRINTF(1) void conform_doing(const char *format, ...);

/// The same for a call into a plugin, such as the "update" of a type; a null `slot` ends it.
void conform_calling(const char *slot, const char *owner);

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
extern const conform_check entity_checks[];
extern const conform_check batch_checks[];
extern const conform_check determinism_checks[];
extern const conform_check representation_checks[];
extern const conform_check spatial_checks[];
extern const conform_check renderer_checks[];
extern const conform_check picture_checks[];
extern const conform_check ai_checks[];

/// The first check, which fills in the verdict's `identified`.
void conform_identify(const conform_trial *trial);
