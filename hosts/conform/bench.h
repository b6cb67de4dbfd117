// A bench: the plugin under test, open in a game of its own with all that it needs. A check may
// have several at once.
#pragma once

#include "ledger.h"

#include <cadre/view.h>
#include <game/game.h>

/// The type of the entities that stand by in every world, to be seen, referred to and driven.
#define BENCH_DUMMY "conform_dummy"

/// Every member is optional.
typedef struct bench_options {
    const char *game; ///< Instead of the one that the user named.
    uint64_t variant; ///< Added to the seed.
    uint32_t threads; ///< 0 is 1.
    bool scalar;
    bool server;      ///< Has no view, whatever view code the plugin has.
    bool older_host;  ///< Its tables, and the structs that a renderer gets, are shorter.
    uint8_t junk;     ///< In new memory; 0 is a default that is not 0.
    uint64_t refused; ///< See ledger.h.
    /// Sees the plugin before it is opened.
    void (*alter)(cadre_module *module);
} bench_options;

typedef struct bench {
    const conform_trial *trial;
    bench_options options;
    uint64_t seed;
    bool has_game; ///< Rather than a game made up for the plugin.
    ledger ledger;
    cadre_game *game;
    cadre_world *world;
    const cadre_host *host;
    cadre_module *module;
    cadre_view view; ///< Zero without one.
    cadre_renderer renderer;
    const char *float_mode_changed; ///< When that was first seen; or null.
} bench;

/// Its world is empty. A bench stays where it is until it is closed, which even a failure needs.
bool bench_try_to_open(bench *self, const conform_trial *trial, bench_options options,
                       cadre_error *error);

/// Fails the check instead.
void bench_open(bench *self, const conform_trial *trial, bench_options options);

void bench_close(bench *self);

/// The kernel puts the floating-point mode right at the next tick, so look after every call.
void bench_watch_float_mode(bench *self, const char *when);

/// A stream that depends on nothing but the seed, the purpose and the key.
cadre_random bench_random(const bench *self, const char *purpose, uint64_t key);

/// Syncs the view, if there is one, and composes and checks a frame. `kind` is a
/// cadre_sync_kind, and `inputs` are the players' or null.
bool bench_show(bench *self, uint32_t kind, const cadre_input *inputs, cadre_error *error);

/// The host's own plugin, which supplies BENCH_DUMMY.
const cadre_plugin *bench_dummy_plugin(bool with_combat_actions);
