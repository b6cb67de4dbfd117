// The answers to cadre_search and cadre_search_ray. The spatial plugin only suggests candidates,
// which are tested again and sorted here, so the choice of one never changes a result.
#pragma once

#include <cadre/search.h>

uint32_t query_in_range(void *self, const cadre_tick *tick, const cadre_query *query,
                        cadre_entity *found, uint32_t capacity);
uint32_t query_on_ray(void *self, const cadre_tick *tick, const cadre_query *query,
                      const cadre_ray *ray, cadre_hit *hits, uint32_t capacity);
