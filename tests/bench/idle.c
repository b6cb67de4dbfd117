// A world in which little happens: what did not change should cost nearly nothing.
#include "bench.h"

#include <cadre/tables.h>
#include <game/world.h>

#include <stdlib.h>
#include <xxhash.h>
#ifdef HAVE_XXH3_DISPATCH
#include <xxh_x86dispatch.h> // Gives the peer its AVX2 code.
#endif

enum {
    SOLIDS = 10000,
    CHUNKS = 16384, // Of 4 KiB each.
    CHANGED = CHUNKS / 100,
};

typedef struct solid {
    cadre_shape shape;
} solid;

typedef struct chunk {
    uint8_t voxels[4096];
} chunk;

static const cadre_field solid_fields[] = {
    CADRE_FIELD(solid, shape, .initial = "{form: box, half: [1, 1, 1], solid: true}")};
static const cadre_entity_vtable solid_type = {CADRE_ENTITY_TYPE(solid, solid_fields)};
static const cadre_field chunk_fields[] = {CADRE_ARRAY_FIELD(chunk, voxels)};
static const cadre_table_desc chunks = {CADRE_TABLE("chunks", chunk, chunk_fields)};
static const cadre_plugin voxels = {
    CADRE_PLUGIN_HEAD("voxels", "1"), .context_size = sizeof(cadre_tables),
    .needs = CADRE_NEEDS({CADRE_TABLES, 0, sizeof(cadre_tables), false}),
    .entity_types = CADRE_LIST(&solid_type), .tables = CADRE_LIST(&chunks)};

typedef struct scene {
    cadre_world *world;
    const cadre_tables *tables;
    cadre_snapshot earlier, later;
    uint64_t earlier_hash, later_hash, peer_hash;
    uint32_t round;
    uint8_t *state, *copy;
    size_t size;
    cadre_error error;
    bool failed;
} scene;

static void change_one_run(void *data) {
    scene *self = data;
    uint32_t first = self->round++ * 997 % (CHUNKS - CHANGED);
    for (uint32_t key = first; key < first + CHANGED; key++) {
        chunk *row =
            self->tables->put(cadre_world_editor(self->world), &chunks, CADRE_NO_OWNER, key);
        memset(row->voxels, 1 + (int)(self->round % 200), sizeof row->voxels);
    }
}

// The restore goes back to before the change, so it has that run to copy too.
static void keep_and_go_back(void *data) {
    scene *self = data;
    self->failed |= !cadre_world_snapshot(self->world, &self->later, &self->error);
    self->later_hash = cadre_world_hash(self->world);
    self->failed |= !cadre_world_restore(self->world, &self->earlier, &self->error);
}

static void copy_and_hash_all(void *data) {
    scene *self = data;
    memcpy(self->copy, self->state, self->size);
    self->peer_hash = XXH3_64bits(self->state, self->size);
    memcpy(self->state, self->copy, self->size);
}

static bool went_back(void *data, cadre_error *error) {
    scene *self = data;
    if (self->failed) {
        return cadre_fail(error, "%s", self->error.message);
    }
    return (cadre_world_hash(self->world) == self->earlier_hash &&
            self->later_hash != self->earlier_hash) ||
           cadre_fail(error, "the hash missed the change, or the restore did");
}

static bool fill(scene *self, cadre_error *error) {
    const cadre_tick *editor = cadre_world_editor(self->world);
    for (uint32_t i = 0; i < SOLIDS; i++) {
        uint32_t row = i / 100;
        cadre_spawn(editor,
                    (cadre_spawn_desc){.prefab = cadre_name_of("solid"),
                                       .position = {(float)(i % 100) * 4, 0, (float)row * 4}});
    }
    for (uint32_t key = 0; key < CHUNKS; key++) {
        self->tables->put(editor, &chunks, CADRE_NO_OWNER, key);
    }
    if (!cadre_world_commit(self->world, NULL, error)) {
        return false;
    }
    self->earlier_hash = cadre_world_hash(self->world);
    self->size = CHUNKS * sizeof(chunk) +
                 (size_t)SOLIDS * cadre_table_row_size(cadre_world_table(self->world, 0));
    self->state = memset(bench_allocate(self->size, 1), 1, self->size);
    self->copy = bench_allocate(self->size, 1);
    return cadre_world_snapshot(self->world, &self->earlier, error);
}

static bool run_idle(bench_result *result, cadre_error *error) {
    cadre_registry *registry =
        bench_open_plugins(NULL, &voxels, CADRE_NAMES("spatial_bvh", "shape_search"), error);
    if (!registry) {
        return false;
    }
    scene self = {cadre_world_open(registry, &(cadre_world_header){0}, error),
                  .tables = cadre_registry_named(registry, voxels.name)->context};
    bench_race race = {&self, change_one_run, keep_and_go_back, copy_and_hash_all,
                       .check = went_back};
    bool measured = self.world && fill(&self, error) && bench_run(&race, result, error);
    cadre_snapshot_free(&self.earlier);
    cadre_snapshot_free(&self.later);
    cadre_world_destroy(self.world);
    cadre_registry_destroy(registry);
    free(self.state);
    free(self.copy);
    return measured;
}

BENCH_FAMILY({"idle", "ms", "two memcpy and XXH3", 10, 50, run_idle})
