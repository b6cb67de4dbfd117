// What happens to a fixture's world from tick to tick. It depends on nothing but the seed and the
// state, so two worlds that are alike get the same.
#pragma once

#include "population.h"

/// Only entity.endurance goes past these ticks, and plugin.runs goes that far. A crash that needs
/// nothing but time then fails that check, and not one that has another rule.
enum {
    LONGEST_RUN = 5 * CADRE_DEFAULT_TICK_RATE,
    LONGEST_AI_RUN = 22 * CADRE_DEFAULT_TICK_RATE,
};

/// Makes a tick in which two players mash their controls and give commands, and shows it.
bool random_play_tick(fixture *self, cadre_error *error);

/// Fails the check instead.
void random_play_ticks(fixture *self, uint32_t count);

/// Sends some of the entities under test random messages of the kinds that they handle, to arrive
/// in the next tick. The entities that they mention are drawn from `among`.
void random_play_send_messages(fixture *self, const entity_sample *among);

/// Fills the world, and adds entities with random values, which have more to do than defaults.
void random_play_begin_busy(fixture *self);

/// A tick with messages, and now and then a death.
void random_play_busy_tick(fixture *self);

/// Fails the check if any float in the state is a NaN or infinite.
void random_play_expect_finite(const fixture *self);

/// An observer, by which that failure names the callback that is to blame.
void random_play_suspect_numbers(fixture *self, void *user, bool begins);
