// Inputs in few bytes: each is written as its changes from an earlier one that the reader has too.
// A tick in which nobody changes anything takes one byte.
#pragma once

#include <cadre/input.h>
#include <game/bytes.h>

/// One player's. Start from an all-zero `before`; its commands never count. An absent player is
/// read back as all zero.
void cadre_put_input(cadre_bytes *bytes, const cadre_input *before, const cadre_input *input);

/// Turns `before` into the next input. The bytes are untrusted.
void cadre_take_input(cadre_reader *reader, cadre_input *before);

// The same for a whole tick: each array has CADRE_MAX_PLAYERS elements.

void cadre_put_inputs(cadre_bytes *bytes, const cadre_input *before, const cadre_input *inputs);
void cadre_take_inputs(cadre_reader *reader, cadre_input *before);

/// Leaves out the unused room for commands, which is most of an input.
void cadre_copy_inputs(cadre_input *copies, const cadre_input *inputs);

/// Whether they have the same effect on a tick.
bool cadre_input_equal(const cadre_input *a, const cadre_input *b);
