// Carries each fade's mix of older clips from tick to tick, and writes it out as layers.
#include "poses/fades.h"

#include <cadre/math.h>

static float old_share(const cadre_track *track) {
    return cadre_clamp(track->fade_left / track->fade_length, 0, 1);
}

static mixed_clip old_clip_of(const cadre_track *track, float share) {
    return (mixed_clip){track->old_clip, track->old_time, share, track->old_once};
}

static void inherit(remembered_fade *self, const remembered_fade *last, double played,
                    float share) {
    self->count = last->count;
    for (uint32_t i = 0; i < last->count; i++) {
        self->leaving[i] = last->leaving[i];
        self->leaving[i].time += played;
        self->leaving[i].share *= share;
    }
}

/// False if `last` is another track's.
static bool carry_on(remembered_fade *self, const remembered_fade *last) {
    const cadre_track *now = &self->track, *before = &last->track;
    if (self->mask.hash != last->mask.hash) {
        return false;
    }
    if (now->clip.hash == before->clip.hash && now->old_clip.hash == before->old_clip.hash) {
        inherit(self, last, now->old_time - before->old_time, 1);
        return true;
    }
    if (now->old_clip.hash != before->clip.hash) {
        return false;
    }
    inherit(self, last, now->old_time - before->time, old_share(before));
    self->leaving[self->count++] = old_clip_of(now, 1 - old_share(before));
    return true;
}

/// Its share goes to the same clip at another time if there is one, and otherwise to them all.
static void drop_faintest(remembered_fade *self) {
    mixed_clip *faintest = self->leaving;
    for (uint32_t i = 1; i < self->count; i++) {
        faintest = self->leaving[i].share < faintest->share ? &self->leaving[i] : faintest;
    }
    mixed_clip dropped = *faintest;
    *faintest = self->leaving[--self->count];
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->leaving[i].clip.hash == dropped.clip.hash) {
            self->leaving[i].share += dropped.share;
            return;
        }
    }
    for (uint32_t i = 0; i < self->count; i++) {
        self->leaving[i].share /= 1 - dropped.share;
    }
}

/// A layer covers those before it, so its weight is its share of all the shares so far.
static void add_layers(const remembered_fade *self, cadre_pose *pose) {
    const cadre_track *track = &self->track;
    float old = old_share(track);
    float total = track->clip.hash ? 0 : 1 - old;
    for (uint32_t i = 0; i < self->count; i++) {
        total += self->leaving[i].clip.hash ? 0 : self->leaving[i].share * old;
    }
    for (uint32_t i = 0; i < self->count; i++) {
        mixed_clip one = self->leaving[i];
        if (one.clip.hash && one.share * old > 0) {
            total += one.share * old;
            cadre_pose_add_layer(pose, (cadre_layer){one.clip, self->mask, one.time,
                                                     one.share * old / total, one.once});
        }
    }
    cadre_pose_add_layer(pose,
                         (cadre_layer){track->clip, self->mask, track->time, 1 - old, track->once});
}

static void replace_layers(remembered_fade *self, const cadre_fade *fade, cadre_pose *pose) {
    uint32_t above = pose->layer_count - fade->end_layer;
    while (self->count > 1 && fade->first_layer + self->count + 1 + above > CADRE_MAX_LAYERS) {
        drop_faintest(self);
    }
    bool fits = fade->first_layer + self->count + 1 + above <= CADRE_MAX_LAYERS;
    if (!fits || (self->count == 1 && self->leaving[0].clip.hash == self->track.old_clip.hash)) {
        return;
    }
    cadre_layer upper[CADRE_MAX_LAYERS];
    memcpy(upper, pose->layers + fade->end_layer, above * sizeof *upper);
    pose->layer_count = fade->first_layer;
    add_layers(self, pose);
    memcpy(pose->layers + pose->layer_count, upper, above * sizeof *upper);
    pose->layer_count += above;
}

void fades_continue(const cadre_host *host, fade_table *table, uint64_t step, fade_range *own,
                    cadre_pose *pose) {
    if (table->step != step) {
        table->step = step;
        table->by_parity[step % 2].count = 0;
    }
    fade_range last = own->step + 1 == step ? *own : (fade_range){0};
    *own = (fade_range){step, table->by_parity[step % 2].count, 0};
    // The topmost comes first, so that the places of those below it stay true.
    uint32_t count = pose->fade_count < CADRE_MAX_LAYERS ? pose->fade_count : CADRE_MAX_LAYERS;
    while (count-- > 0) {
        const cadre_fade *fade = &pose->fades[count];
        if (fade->first_layer > fade->end_layer || fade->end_layer > pose->layer_count ||
            pose->layer_count > CADRE_MAX_LAYERS) {
            continue;
        }
        remembered_fade now = {fade->track, fade->mask, 1, {old_clip_of(&fade->track, 1)}};
        for (uint32_t i = 0; i < last.count; i++) {
            if (carry_on(&now, &table->by_parity[(step - 1) % 2].items[last.first + i])) {
                break;
            }
        }
        replace_layers(&now, fade, pose);
        own->count += CADRE_APPEND(host, table->by_parity[step % 2], now);
    }
}

void fades_free(const cadre_host *host, fade_table *table) {
    cadre_free(host, table->by_parity[0].items);
    cadre_free(host, table->by_parity[1].items);
}
