// A fixture: the plugin under test, open in a game of its own with all that it needs. A check may
// have several at once.
#pragma once

#include "call_hook.h"
#include "checked_allocator.h"
#include "dummy.h"

#include <cadre/view.h>
#include <game/bytes.h>
#include <game/game.h>

/// Every member is optional.
typedef struct fixture_options {
    const char *game; ///< Instead of the one that the user named.
    uint64_t variant; ///< Added to the seed.
    uint32_t threads; ///< 0 is 1.
    bool scalar;
    bool server;  ///< Has no view, whatever view code the plugin has.
    uint8_t junk; ///< In new memory; 0 is a default that is not 0.
    uint8_t stack_junk;
    bool reverses_jobs; ///< `run_jobs` makes its calls last to first.
    call_hook *hook;
    uint64_t refused; ///< See checked_allocator.h.
    /// Sees the plugin before it is opened.
    void (*alter)(cadre_module *module);
} fixture_options;

typedef struct fixture fixture;

/// Hears each call of the kernel's into any plugin begin and end.
typedef void fixture_observer(fixture *self, void *user, bool begins);

struct fixture {
    const conform_trial *trial;
    fixture_options options;
    uint64_t seed;
    bool has_game; ///< Rather than a game made up for the plugin.
    checked_allocator allocator;
    cadre_game *game;
    cadre_world *world;
    const cadre_host *host;
    cadre_module *module;
    cadre_view view; ///< Zero without one.
    cadre_renderer renderer;
    const char *float_mode_changed; ///< When that was first seen; or null.
    uint32_t span_depth;            ///< Within a call of the kernel's, which is 1.
    fixture_observer *observer;
    void *observer_user;
};

/// Its world is empty. A fixture stays where it is until it is closed, which even a failure needs.
bool fixture_try_to_open(fixture *self, const conform_trial *trial, fixture_options options,
                         cadre_error *error);

/// Fails the check instead.
void fixture_open(fixture *self, const conform_trial *trial, fixture_options options);

void fixture_close(fixture *self);

/// The kernel puts the floating-point mode right at the next tick, so look after every call.
void fixture_watch_float_mode(fixture *self, const char *when);

/// A stream that depends on nothing but the seed, the purpose and the key.
cadre_random fixture_random(const fixture *self, const char *purpose, uint64_t key);

/// Syncs the view, if there is one, and composes and checks a frame. `kind` is a
/// cadre_sync_kind, and `inputs` are the players' or null.
bool fixture_show(fixture *self, uint32_t kind, const cadre_input *inputs, cadre_error *error);

/// The world as a save has it.
cadre_bytes fixture_save(const fixture *self);

/// Frees the save.
void fixture_load(fixture *self, cadre_bytes *save);
