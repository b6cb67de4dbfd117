// What the solids that moved earlier in this tick do to a character. Each is examined in its own
// frame, where it stands still and the character sweeps past it, so no speed lets it pass through.
#include "character.h"
#include "contact.h"

#include <cadre/world.h>

/// A character is no further than this from what it stands on.
#define UNDERFOOT (10 * SKIN)

#define MAX_PUSHES 256

static bool passes_filter(const surroundings *around, const cadre_body *body) {
    if (around->filter.layers && !(around->filter.layers & body->shape.layers)) {
        return false;
    }
    cadre_attachment above = {.parent = body->entity};
    do {
        if (cadre_entity_equal(above.parent, around->filter.ignore)) {
            return false;
        }
    } while (cadre_attachment_of(around->tick, above.parent, &above));
    return true;
}

void find_moved_solids(const surroundings *around, cadre_box box, moved_solids *moved) {
    const cadre_body_move *moves = NULL;
    uint32_t count =
        around->tick ? around->searcher->moves(around->searcher->self, around->tick, &moves) : 0;
    moved->count = 0;
    for (uint32_t i = 0; i < count && moved->count < MAX_MOVED; i++) {
        if (cadre_box_overlaps(box, moves[i].bounds) && passes_filter(around, &moves[i].now)) {
            moved->moves[moved->count++] = &moves[i];
        }
    }
}

static bool stands_on(const character *c, cadre_vec3 feet, const cadre_body *body) {
    cadre_capsule capsule = capsule_at(c, feet);
    const cadre_searcher *searcher = c->around.searcher;
    obstacle thing = {.body = body, .form = searcher->true_form(searcher->self, body->entity)};
    for (; thing.hull < convex_count(thing.form); thing.hull++) {
        contact touch =
            contact_with(&thing, segment_between(capsule.a, capsule.b), (double)c->radius);
        if (fabs(touch.gap) < (double)UNDERFOOT && touch.normal.y > 0.02) {
            return true;
        }
    }
    return false;
}

static cadre_quat turn_between(const cadre_body *before, const cadre_body *now) {
    return cadre_quat_mul(now->rotation, cadre_quat_inverse(before->rotation));
}

/// How far a character would go if the centre of its round foot were fixed to the solid.
static cadre_vec3 carriage(const character *c, cadre_vec3 feet, const cadre_body *before,
                           const cadre_body *now) {
    cadre_vec3 arm = cadre_sub(capsule_at(c, feet).a, before->shape.centre);
    cadre_vec3 swing = cadre_sub(cadre_rotate(turn_between(before, now), arm), arm);
    return cadre_add(cadre_sub(now->shape.centre, before->shape.centre), swing);
}

/// Whatever has moved is dealt with on its own, so only what stood still can stop this.
static void shift(const character *c, cadre_vec3 *feet, cadre_vec3 motion) {
    character among_still = *c;
    among_still.around.without_moved = true;
    slide_freely(&among_still, feet, motion);
}

float ride_foothold(const character *c, const cadre_foothold *foothold, cadre_vec3 *feet) {
    cadre_body now;
    if (!body_now(&c->around, foothold->entity, &now)) {
        return 0;
    }
    cadre_body before = now;
    before.shape.centre = foothold->centre;
    before.rotation = foothold->rotation;
    if (memcmp(&before.shape.centre, &now.shape.centre, sizeof now.shape.centre) == 0 &&
        memcmp(&before.rotation, &now.rotation, sizeof now.rotation) == 0) {
        return 0;
    }
    // The game may have put the character somewhere else since.
    if (!stands_on(c, *feet, &before)) {
        return 0;
    }
    // The platform may have moved in the last tick, after its rider, and so be in no list.
    character rider = *c;
    rider.around.ridden = now.entity;
    shift(&rider, feet, carriage(c, *feet, &before, &now));
    cadre_vec3 ahead = cadre_rotate(turn_between(&before, &now), cadre_vec3_of(0, 0, 1));
    return cadre_atan2(ahead.x, ahead.z);
}

/// Where a character ends up that tries to get from one place to another past a single body. Short
/// slides follow its corners, so that a glancing blow is the same at any tick rate.
static cadre_vec3 slide_past(const character *c, const cadre_body *body, cadre_vec3 from,
                             cadre_vec3 to) {
    character alone = *c;
    alone.around.only = body;
    cadre_vec3 motion = cadre_sub(to, from);
    cadre_hit hit;
    float left = slide_straight(&alone, &from, motion, &hit);
    if (left == 0) {
        return to;
    }
    motion = cadre_scale(motion, left);
    int pushes = (int)cadre_clamp(ceilf(cadre_length(motion) / (c->radius / 4)), 1, MAX_PUSHES);
    for (int i = 0; i < pushes; i++) {
        slide_freely(&alone, &from, cadre_scale(motion, 1 / (float)pushes));
    }
    return from;
}

void yield_to_moved_solids(const character *c, cadre_vec3 start, bool grounded, cadre_entity ridden,
                           cadre_vec3 *feet) {
    const moved_solids *moved = c->around.moved;
    for (uint32_t i = 0; i < moved->count; i++) {
        const cadre_body_move *move = moved->moves[i];
        if (cadre_entity_equal(move->now.entity, ridden)) {
            continue;
        }
        cadre_vec3 carried = cadre_add(start, carriage(c, start, &move->before, &move->now));
        if (grounded && stands_on(c, start, &move->before)) {
            shift(c, feet, cadre_vec3_of(0, carried.y - feet->y, 0));
        }
        shift(c, feet, cadre_sub(slide_past(c, &move->now, carried, *feet), *feet));
    }
}
