// Faults of providers. It takes the place of the plugin that REAL_PLUGIN names, and is the same but
// for one slot.
#include "fault.h"

#include <cadre/animation.h>
#include <cadre/audio.h>
#include <cadre/collision.h>
#include <cadre/navigation.h>
#include <cadre/physics.h>
#include <cadre/pieces.h>
#include <cadre/platform.h>
#include <cadre/search.h>
#include <cadre/stage.h>
#include <cadre/transport.h>

#include <dlfcn.h>

typedef union table {
    cadre_animation animation;
    cadre_audio audio;
    cadre_collision collision;
    cadre_model_reader reader;
    cadre_navigation navigation;
    cadre_pieces pieces;
    cadre_platform platform;
    cadre_searcher searcher;
    cadre_shared_vtable rigid;
    cadre_stage stage;
    cadre_transport transport;
} table;

static table real, spoiled;

static bool short_ray(void *self, const cadre_tick *tick, const cadre_filter *filter,
                      const cadre_ray *ray, cadre_hit *hit) {
    return real.collision.cast_ray(self, tick, filter, &(cadre_ray){ray->origin, ray->direction, 3},
                                   hit);
}

static bool thin_sweep(void *self, const cadre_tick *tick, const cadre_filter *filter,
                       const cadre_capsule *capsule, cadre_vec3 motion, cadre_hit *hit) {
    return real.collision.sweep(self, tick, filter, &(cadre_capsule){capsule->a, capsule->b, 0.1f},
                                motion, hit);
}

static void tunnel(void *self, const cadre_tick *tick, cadre_mover *mover) {
    if (cadre_length(mover->velocity) > 100) {
        mover->position.x += mover->velocity.x * tick->dt;
    }
    real.collision.move(self, tick, mover);
}

static cadre_path cut_corner(void *self, const cadre_tick *tick, const cadre_path_request *request,
                             cadre_vec3 *points, uint32_t capacity) {
    cadre_path path = real.navigation.find_path(self, tick, request, points, capacity);
    points[1] = request->to;
    return path;
}

static cadre_path one_more(void *self, const cadre_tick *tick, const cadre_path_request *request,
                           cadre_vec3 *points, uint32_t capacity) {
    return real.navigation.find_path(self, tick, request, points, capacity + 1);
}

static bool own_dice(void *self, const cadre_tick *tick, uint32_t region, cadre_random *random,
                     cadre_floor_point *found) {
    static cadre_random own;
    (void)random;
    return real.navigation.random_point(self, tick, region, &own, found);
}

static void always_loop(const cadre_rig *rig, const cadre_pose *pose, cadre_affine *palette,
                        float *weights) {
    cadre_pose looping = *pose;
    looping.layers[0].once = false;
    real.animation.sample(rig, &looping, palette, weights);
}

static uint32_t first_clip(const cadre_rig *rig, cadre_name clip) {
    (void)rig, (void)clip;
    return 0;
}

static uint32_t near_range(void *self, const cadre_tick *tick, const cadre_query *query,
                           cadre_entity *found, uint32_t capacity) {
    cadre_query nearer = *query;
    nearer.radius /= 2;
    return real.searcher.in_range(self, tick, &nearer, found, capacity);
}

static uint32_t first_hit(void *self, const cadre_tick *tick, const cadre_query *query,
                          const cadre_ray *ray, cadre_hit *hits, uint32_t capacity) {
    return real.searcher.on_ray(self, tick, query, ray, hits, capacity > 0);
}

static void never_replace(void *self, const cadre_tick *tick, cadre_entity owner, uint64_t key,
                          const cadre_piece *piece) {
    if (!real.pieces.find(self, tick, owner, key, &(cadre_piece){.size = sizeof *piece})) {
        real.pieces.place(self, tick, owner, key, piece);
    }
}

static void ignore_slot(void *user, uint32_t slot) {
    (void)user, (void)slot;
}

static uint32_t first_changes(void *self, uint64_t *since, cadre_slot_visitor *visit, void *user) {
    return real.pieces.changes(self, since, *since ? ignore_slot : visit, user);
}

static void half_speed(const cadre_tick *tick, const cadre_shared_batch *const *batches,
                       uint32_t count) {
    if (tick->number % 2) {
        real.rigid.step(tick, batches, count);
    }
}

static void ignore_entity(void *self, cadre_entity entity) {
    (void)self, (void)entity;
}

static void sync_once(void *self, const cadre_stage_type *type, const cadre_tick *tick,
                      const cadre_batch *batch) {
    if (tick->number == 0) {
        real.stage.sync(self, type, tick, batch);
    }
}

static const cadre_model *same_hash(void *self, const char *path, cadre_error *error) {
    cadre_model *model = (cadre_model *)real.reader.read(self, path, error);
    if (model) {
        model->content_hash = 1;
    }
    return model;
}

static const cadre_model *vague_read(void *self, const char *path, cadre_error *error) {
    const cadre_model *model = real.reader.read(self, path, error);
    cadre_fail(error, "bad file");
    return model;
}

static bool load_anything(void *self, cadre_asset file, cadre_error *error) {
    (void)self, (void)file, (void)error;
    return true;
}

static void trust_pitch(void *self, const cadre_sound *sound) {
    if (isnan(sound->pitch)) {
        abort();
    }
    real.audio.play(self, sound);
}

static void describe_all(void *self, cadre_window_state *state) {
    real.platform.describe_window(self, state);
    state->cursor.y = 0;
}

static void cut_message(void *self, cadre_peer peer, uint32_t delivery, const void *message,
                        uint32_t size) {
    real.transport.send(self, peer, delivery, message, size > 60000 ? 60000 : size);
}

static bool listen_to_prefix(void *self, const cadre_endpoint *endpoint, cadre_error *error) {
    cadre_endpoint shorter = *endpoint;
    shorter.password = "correct";
    return real.transport.listen(self, &shorter, error);
}

static cadre_offer offers[4];

CADRE_EXPORT cadre_plugin cadre_plugin_entry = {CADRE_PLUGIN_HEAD("stand_in", "1.0.0")};

static void take_over(const char *interface) {
    for (cadre_offer *offer = offers; offer->interface; offer++) {
        if (strcmp(offer->interface, interface) == 0) {
            cadre_read_sized(&real, sizeof real, offer->table);
            spoiled = real;
            offer->table = &spoiled;
        }
    }
}

#define SPOIL(interface, slot, function)                                                           \
    if (has_fault(#function)) {                                                                    \
        take_over(interface);                                                                      \
        spoiled.slot = function;                                                                   \
    }

WHEN_LOADED stand_in(void) {
    void *library = dlopen(getenv("REAL_PLUGIN"), RTLD_NOW);
    cadre_plugin_entry = *(const cadre_plugin *)dlsym(library, CADRE_PLUGIN_SYMBOL);
    for (uint32_t i = 0; cadre_plugin_entry.provides[i].interface; i++) {
        offers[i] = cadre_plugin_entry.provides[i];
    }
    cadre_plugin_entry.provides = offers;
    SPOIL(CADRE_COLLISION, collision.cast_ray, short_ray)
    SPOIL(CADRE_COLLISION, collision.sweep, thin_sweep)
    SPOIL(CADRE_COLLISION, collision.move, tunnel)
    SPOIL(CADRE_NAVIGATION, navigation.find_path, cut_corner)
    SPOIL(CADRE_NAVIGATION, navigation.find_path, one_more)
    SPOIL(CADRE_NAVIGATION, navigation.random_point, own_dice)
    SPOIL(CADRE_ANIMATION, animation.sample, always_loop)
    SPOIL(CADRE_ANIMATION, animation.find_clip, first_clip)
    SPOIL(CADRE_SEARCHER, searcher.in_range, near_range)
    SPOIL(CADRE_SEARCHER, searcher.on_ray, first_hit)
    SPOIL(CADRE_PIECES, pieces.place, never_replace)
    SPOIL(CADRE_PIECES, pieces.changes, first_changes)
    SPOIL(CADRE_RIGID, rigid.step, half_speed)
    SPOIL(CADRE_STAGE, stage.snap, ignore_entity)
    SPOIL(CADRE_STAGE, stage.sync, sync_once)
    SPOIL(CADRE_MODEL_READER, reader.read, same_hash)
    SPOIL(CADRE_MODEL_READER, reader.read, vague_read)
    SPOIL(CADRE_AUDIO, audio.load, load_anything)
    SPOIL(CADRE_AUDIO, audio.play, trust_pitch)
    SPOIL(CADRE_PLATFORM, platform.describe_window, describe_all)
    SPOIL(CADRE_TRANSPORT, transport.send, cut_message)
    SPOIL(CADRE_TRANSPORT, transport.listen, listen_to_prefix)
}
