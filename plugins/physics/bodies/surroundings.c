#include "surroundings.h"

#include <xxhash.h>

/// Bodies that are within this many metres of each other share a search for solids.
#define CLUSTER_SIZE 32.0f

bool surroundings_triangles(const surroundings *self, cadre_asset level, cadre_box box,
                            triangle_list *found) {
    const cadre_collision *collision = self->collision;
    found->count = 0;
    for (uint32_t count = 64; count != UINT32_MAX && CADRE_RESERVE(self->host, *found, count);) {
        count =
            collision->triangles_in(collision->self, level, &box, found->items, found->capacity);
        if (count <= found->capacity) {
            found->count = count;
            return true;
        }
    }
    return false;
}

static bool add_solids_of_type(surroundings *self, const cadre_tick *tick, cadre_query query) {
    for (uint64_t room = self->solids.count + 64; CADRE_RESERVE(self->host, self->solids, room);
         room *= 4) {
        uint32_t capacity = self->solids.capacity - self->solids.count;
        uint32_t count =
            cadre_search(tick, query, self->solids.items + self->solids.count, capacity);
        if (count < capacity) {
            self->solids.count += count;
            return true;
        }
    }
    return false;
}

// One entity tells whether its type has a body, and then the whole type is passed over.
static bool find_solids_in(surroundings *self, const cadre_tick *tick, const cadre_box *boxes,
                           uint32_t box_count) {
    const cadre_searcher *searcher = self->searcher;
    self->solids.count = 0;
    cadre_query query = {0};
    for (uint32_t i = 0; (query.type = searcher->shaped_type(searcher->self, i)).hash; i++) {
        cadre_entity sample;
        bool is_bodiless = cadre_search(tick, query, &sample, 1) && !cadre_rigid_of(tick, sample);
        for (uint32_t k = 0; is_bodiless && k < box_count; k++) {
            if (!add_solids_of_type(
                    self, tick,
                    (cadre_query){.type = query.type, .box = &boxes[k], .solid = true})) {
                return false;
            }
        }
    }
    cadre_box box = cadre_box_empty();
    for (uint32_t k = 0; k < box_count; k++) {
        box = cadre_box_union(box, boxes[k]);
    }
    const cadre_body_move *moves;
    uint32_t count = searcher->moves(searcher->self, tick, &moves);
    for (uint32_t i = 0; i < count; i++) {
        if (cadre_box_overlaps(moves[i].bounds, box) &&
            !cadre_rigid_of(tick, moves[i].now.entity) &&
            !CADRE_APPEND(self->host, self->solids, moves[i].now.entity)) {
            return false;
        }
    }
    return true;
}

bool surroundings_find_solids(surroundings *self, const cadre_tick *tick, cadre_box box) {
    return find_solids_in(self, tick, &box, 1);
}

// One box around all would take in every solid between two distant bodies.
static bool add_to_clusters(surroundings *self, cadre_box box) {
    if (self->clusters.count) {
        cadre_box *last = &self->clusters.items[self->clusters.count - 1];
        cadre_box both = cadre_box_union(*last, box);
        if (cadre_distance(both.min, both.max) < CLUSTER_SIZE) {
            *last = both;
            return true;
        }
    }
    return CADRE_APPEND(self->host, self->clusters, box);
}

static bool find_solids_near(surroundings *self, const awake_set *awake) {
    self->clusters.count = 0;
    for (uint32_t i = 0; i < awake->bodies.count; i++) {
        const body *each = &awake->bodies.items[i];
        // With room for a body that is struck in this tick.
        float reach = each->outer_radius + 1 + cadre_length(each->velocity) * awake->tick->dt;
        cadre_vec3 centre = place_rounded(each->centre);
        if (awake->colliders->all.items[each->collider].batch &&
            !add_to_clusters(self, box_widened((cadre_box){centre, centre}, reach))) {
            return false;
        }
    }
    return find_solids_in(self, awake->tick, self->clusters.items, self->clusters.count);
}

bool surroundings_add_solids(surroundings *self, awake_set *awake, float gone) {
    const cadre_tick *tick = awake->tick;
    if (!find_solids_near(self, awake)) {
        return false;
    }
    for (uint32_t i = 0; i < self->solids.count; i++) {
        cadre_entity solid = self->solids.items[i];
        cadre_body before;
        cadre_body now;
        if (colliders_find(awake->colliders, solid) == NONE &&
            self->searcher->body_now(self->searcher->self, tick, solid, &now) && now.shape.solid &&
            !awake_add_solid(awake, cadre_body_of(tick, solid, &before) ? &before : &now, &now,
                             gone, self->friction)) {
            return false;
        }
    }
    return true;
}

bool surroundings_describe(surroundings *self, const cadre_tick *tick, cadre_box bounds,
                           uint32_t *support) {
    cadre_box near = box_widened(bounds, SPECULATION);
    self->triangles.count = self->solids.count = 0;
    if ((*support & LEANS_ON_LEVEL &&
         !surroundings_triangles(self, tick->level, near, &self->triangles)) ||
        (*support & LEANS_ON_SOLID && !surroundings_find_solids(self, tick, near))) {
        return false;
    }
    uint64_t hash = 0;
    for (uint32_t i = 0; i < self->triangles.count; i++) {
        hash += XXH3_64bits(&self->triangles.items[i].corners, sizeof(cadre_triangle));
    }
    for (uint32_t i = 0; i < self->solids.count; i++) {
        hash += XXH3_64bits(&self->solids.items[i], sizeof(cadre_entity));
    }
    *support = (uint32_t)(hash << 2) | (*support & (LEANS_ON_LEVEL | LEANS_ON_SOLID));
    return true;
}

static void hash_piece(void *user, uint32_t slot) {
    surroundings *self = user;
    const cadre_standing_piece *standing = self->pieces->standing(self->pieces->self, slot);
    const cadre_piece *piece = &standing->piece;
    cadre_transform transform = {piece->position, piece->rotation, piece->scale};
    uint64_t content =
        standing->geometry && standing->model ? standing->model->content_hash : piece->model.hash;
    uint64_t hash =
        piece->scenery ? 0 : XXH3_64bits_withSeed(&transform, sizeof transform, content);
    self->pieces_hash += hash - self->piece_hashes.items[slot];
    self->piece_hashes.items[slot] = hash;
}

static void ignore_piece(void *user, uint32_t slot) {
    (void)user, (void)slot;
}

bool surroundings_stamp(surroundings *self, const cadre_tick *tick, uint64_t *stamp) {
    const cadre_pieces *pieces = self->pieces;
    if (pieces->changes) {
        uint32_t count =
            pieces->changes(pieces->self, &(uint64_t){self->pieces_seen}, ignore_piece, NULL);
        if (!CADRE_RESERVE(self->host, self->piece_hashes, count)) {
            return false;
        }
        while (self->piece_hashes.count > count) {
            self->pieces_hash -= self->piece_hashes.items[--self->piece_hashes.count];
        }
        while (self->piece_hashes.count < count) {
            self->piece_hashes.items[self->piece_hashes.count++] = 0;
        }
        pieces->changes(pieces->self, &self->pieces_seen, hash_piece, self);
    }
    *stamp = self->pieces_hash + tick->level.hash;
    return true;
}

void surroundings_free(surroundings *self) {
    cadre_free(self->host, self->solids.items);
    cadre_free(self->host, self->clusters.items);
    cadre_free(self->host, self->triangles.items);
    cadre_free(self->host, self->piece_hashes.items);
}
