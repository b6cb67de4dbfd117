// Dummies stand in every world, to be seen, referred to and driven. They do nothing.
#pragma once

#include "trial.h"

#define DUMMY_TYPE "conform_dummy"

/// The host's own plugin, which supplies that type, and a carrier for each shared field that the
/// library publishes: a type with that field and a shape. Only an AI should ask for the character's
/// actions, since a game has room for few.
const cadre_plugin *dummy_plugin(const conform_subject *subject, const cadre_library *library,
                                 bool with_actions);

bool dummy_is_carrier(const char *type);
