// After a type's update, compares its solids with those of the last commit.
#include "moves.h"

#include "index.h"

/// A body that turns may reach anywhere within its longest diagonal.
static cadre_box bounds_between(const cadre_body *before, const cadre_body *now) {
    if (memcmp(&before->rotation, &now->rotation, sizeof now->rotation) == 0) {
        return cadre_box_union(cadre_body_bounds(before), cadre_body_bounds(now));
    }
    float reach = cadre_length(cadre_vec3_max(before->shape.half, now->shape.half));
    cadre_vec3 half = {reach, reach, reach};
    return cadre_box_union(cadre_box_around(before->shape.centre, half),
                           cadre_box_around(now->shape.centre, half));
}

/// A step may move a type's entities again after their update.
static void forget_moves(shape_index *index, const shapes_of_type *type) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < index->moves.count; i++) {
        shape_place place = index->places.items[index->moves.items[i].now.entity.index];
        if (&index->types.items[place.type] != type) {
            index->moves.items[kept++] = index->moves.items[i];
        }
    }
    index->moves.count = kept;
}

static bool find_moves(shape_index *index, const shapes_of_type *type) {
    forget_moves(index, type);
    for (uint32_t row = 0; row < type->bodies.count; row++) {
        const cadre_body *before = &type->bodies.items[row];
        if (!before->shape.solid) {
            continue;
        }
        cadre_body now;
        index_make_body(type, row, &now);
        bool moved =
            memcmp(&before->shape.centre, &now.shape.centre, sizeof now.shape.centre) != 0 ||
            memcmp(&before->rotation, &now.rotation, sizeof now.rotation) != 0;
        if (moved && now.shape.solid &&
            !CADRE_APPEND(index->host, index->moves,
                          (cadre_body_move){*before, now, bounds_between(before, &now)})) {
            return false;
        }
    }
    return true;
}

bool moves_note_update(void *self, cadre_name name, bool running) {
    shape_index *index = self;
    for (uint32_t i = 0; i < index->types.count; i++) {
        shapes_of_type *type = &index->types.items[i];
        if (type->type.hash == name.hash) {
            type->busy = running;
            return running || find_moves(index, type);
        }
    }
    return true;
}

bool moves_body_now(void *self, const cadre_tick *tick, cadre_entity entity, cadre_body *body) {
    const shape_index *index = self;
    const cadre_body *committed = index_body(self, entity);
    if (!committed) {
        return false;
    }
    shape_place place = index->places.items[entity.index];
    const shapes_of_type *type = &index->types.items[place.type];
    if (tick->phase != CADRE_PHASE_UPDATE || type->busy) {
        *body = *committed;
        return true;
    }
    index_make_body(type, place.row, body);
    return !cadre_entity_is_null(body->entity);
}

uint32_t moves_list(void *self, const cadre_tick *tick, const cadre_body_move **moves) {
    const shape_index *index = self;
    *moves = index->moves.items;
    return tick->phase == CADRE_PHASE_UPDATE ? index->moves.count : 0;
}
