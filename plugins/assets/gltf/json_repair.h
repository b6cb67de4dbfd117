// Rewrites the few kinds of valid JSON that Jansson refuses. Exporters put them in `extras`.
#pragma once

#include "reader.h"

/// A number that is too large for 64 bits becomes a string of the same digits. An escaped zero
/// character, or half of a surrogate pair, becomes U+FFFD. The copy lasts until the step ends.
bool repair_json(const item *place, bytes json, bytes *repaired);
