// Dummies stand in every world, to be seen, referred to and driven. They do nothing.
#pragma once

#include "trial.h"

#define DUMMY_TYPE "conform_dummy"

/// The host's own plugin, which supplies that type. Only an AI should ask for the character's
/// actions, since a game has room for few.
const cadre_plugin *dummy_plugin(const conform_subject *subject, bool with_actions);
