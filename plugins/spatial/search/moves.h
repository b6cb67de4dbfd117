// Where shapes have got to since the last commit.
#pragma once

#include <cadre/search.h>

bool moves_note_update(void *self, cadre_name type, bool running);
bool moves_body_now(void *self, const cadre_tick *tick, cadre_entity entity, cadre_body *body);
uint32_t moves_list(void *self, const cadre_tick *tick, const cadre_body_move **moves);
