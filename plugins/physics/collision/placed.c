// Brings the placed meshes up to date with the pieces, and notes where the world has changed.
#include "placed.h"

static const cadre_host *host_of(const placed_pieces *world) {
    return world->meshes.host;
}

static void note_change(placed_pieces *world, cadre_box box) {
    if (cadre_box_is_valid(box) && !CADRE_APPEND(host_of(world), world->changed, box)) {
        world->failed = true;
    }
}

static bool touches_edge(cadre_box inner, cadre_box outer) {
    return inner.min.x == outer.min.x || inner.min.y == outer.min.y || inner.min.z == outer.min.z ||
           inner.max.x == outer.max.x || inner.max.y == outer.max.y || inner.max.z == outer.max.z;
}

static void lift(placed_pieces *world, uint32_t index) {
    placed_mesh *placed = &world->placed.items[index];
    if (placed->mesh) {
        note_change(world, placed->bounds);
        world->may_have_shrunk |= touches_edge(placed->bounds, world->bounds);
        world->spatial->remove(world->space, &index, 1);
        meshes_release(&world->meshes, placed->mesh);
    }
    placed->mesh = NULL;
    placed->bounds = cadre_box_empty();
}

static void free_chain(placed_pieces *world, uint32_t index) {
    while (index != CADRE_NO_INDEX) {
        uint32_t next = world->placed.items[index].next;
        lift(world, index);
        world->placed.items[index].next = world->first_free;
        world->first_free = index;
        index = next;
    }
}

static placed_mesh placing_of(const cadre_standing_piece *standing, uint32_t slot,
                              shared_mesh *mesh) {
    const cadre_piece *piece = &standing->piece;
    placed_mesh made = {.mesh = mesh, .piece = standing->id, .slot = slot};
    made.to_world =
        cadre_affine_of((cadre_transform){piece->position, piece->rotation, piece->scale});
    made.mirrored = cadre_affine_determinant(&made.to_world) < 0;
    cadre_box box = cadre_affine_box(&made.to_world, mesh->prepared->solid.bounds);
    // The margin covers the rounding of its corners.
    float margin = 1e-4f + 1e-6f * (cadre_length(box.min) + cadre_length(box.max));
    bool somewhere = mesh->prepared->tree.nodes && is_within_world(box.min) &&
                     is_within_world(box.max) &&
                     cadre_affine_invert(&made.to_world, &made.to_local);
    made.bounds = somewhere ? widened(box, margin) : cadre_box_empty();
    return made;
}

static bool is_same_placing(const placed_mesh *a, const placed_mesh *b) {
    return a->mesh == b->mesh && a->piece.key == b->piece.key &&
           cadre_entity_equal(a->piece.owner, b->piece.owner) &&
           memcmp(&a->to_world, &b->to_world, sizeof a->to_world) == 0;
}

static void put(placed_pieces *world, uint32_t index, placed_mesh made) {
    placed_mesh *placed = &world->placed.items[index];
    if (is_same_placing(placed, &made)) {
        meshes_release(&world->meshes, made.mesh);
        return;
    }
    lift(world, index);
    made.next = placed->next;
    *placed = made;
    note_change(world, made.bounds);
    world->bounds = cadre_box_union(world->bounds, made.bounds);
    world->failed |= !world->spatial->place(world->space, &index, &made.bounds, 1);
}

/// There must be room for one more.
static uint32_t take_place(placed_pieces *world) {
    uint32_t index = world->first_free;
    if (index == CADRE_NO_INDEX) {
        index = world->placed.count++;
    } else {
        world->first_free = world->placed.items[index].next;
    }
    world->placed.items[index] = (placed_mesh){.bounds = cadre_box_empty(), .next = CADRE_NO_INDEX};
    return index;
}

static bool make_room(placed_pieces *world, uint32_t slot, uint32_t meshes) {
    world->space = world->space ? world->space : world->spatial->create(world->spatial->self);
    if (!world->space || !CADRE_RESERVE(host_of(world), world->slots, slot + 1) ||
        !CADRE_RESERVE(host_of(world), world->placed, (uint64_t)world->placed.count + meshes)) {
        return false;
    }
    while (world->slots.count <= slot) {
        world->slots.items[world->slots.count++] = CADRE_NO_INDEX;
    }
    return true;
}

static void refresh_slot(void *user, uint32_t slot) {
    placed_pieces *world = user;
    const cadre_standing_piece *piece = world->pieces->standing(world->pieces->self, slot);
    if (!piece || world->failed) {
        return;
    }
    uint32_t count = mesh_count_of(piece);
    if (!make_room(world, slot, count)) {
        world->failed = true;
        return;
    }
    uint32_t *link = &world->slots.items[slot];
    for (uint32_t i = 0; i < count; i++, link = &world->placed.items[*link].next) {
        shared_mesh *mesh = meshes_acquire(&world->meshes, piece, i);
        if (!mesh) {
            world->failed = true;
            return;
        }
        *link = *link == CADRE_NO_INDEX ? take_place(world) : *link;
        put(world, *link, placing_of(piece, slot, mesh));
    }
    free_chain(world, *link);
    *link = CADRE_NO_INDEX;
}

static void measure(placed_pieces *world) {
    world->bounds = cadre_box_empty();
    for (uint32_t i = 0; i < world->placed.count; i++) {
        world->bounds = cadre_box_union(world->bounds, world->placed.items[i].bounds);
    }
    world->may_have_shrunk = false;
}

bool placed_refresh(placed_pieces *world) {
    if (!world->pieces->changes) {
        return true;
    }
    world->changed.count = 0;
    uint32_t slots = world->pieces->changes(world->pieces->self, &world->seen, refresh_slot, world);
    while (world->slots.count > slots) {
        free_chain(world, world->slots.items[--world->slots.count]);
    }
    world->revision++;
    if (world->may_have_shrunk) {
        measure(world);
    }
    if (world->failed || (world->changed.count && !world->spatial->refresh(world->space))) {
        placed_clear(world);
        return false;
    }
    return true;
}

void placed_clear(placed_pieces *world) {
    const cadre_host *host = host_of(world);
    for (uint32_t i = 0; i < world->placed.count; i++) {
        if (world->placed.items[i].mesh) {
            meshes_release(&world->meshes, world->placed.items[i].mesh);
        }
    }
    if (world->space) {
        world->spatial->destroy(world->space);
    }
    cadre_free(host, world->meshes.by_key.items);
    cadre_free(host, world->placed.items);
    cadre_free(host, world->slots.items);
    cadre_free(host, world->changed.items);
    // A gap in the revisions tells whoever follows them that anything may have changed.
    *world = (placed_pieces){.pieces = world->pieces,
                             .spatial = world->spatial,
                             .meshes.host = host,
                             .first_free = CADRE_NO_INDEX,
                             .bounds = cadre_box_empty(),
                             .revision = world->revision + 2};
}
