// Animations, which become clips.
#include "accessors.h"
#include "steps.h"

#include <inttypes.h>

static float *read_keys(const accessor *source) {
    reader *r = source->place.reader;
    uint64_t count = (uint64_t)source->count * source->width;
    r->key_numbers += count;
    within_limit(&source->place, "count", r->key_numbers, MAX_KEY_NUMBERS, "numbers in clips");
    float *numbers = allocate(&source->place, FOR_MODEL, count, sizeof *numbers);
    return read_floats(source, numbers) ? numbers : NULL;
}

/// Most channels share their times, so `known` keeps them by accessor.
static bool read_times(const item *sampler, const float **known, cadre_channel *channel) {
    accessor input;
    if (!open_accessor(sampler, "input", 1, &input)) {
        return false;
    }
    if (!known[input.place.index]) {
        const float *times = read_keys(&input);
        if (!times) {
            return false;
        }
        for (uint32_t i = 1; i < input.count; i++) {
            if (times[i] < times[i - 1]) {
                return refuse(&input.place, NULL, "time runs backwards at key %" PRIu32, i);
            }
        }
        known[input.place.index] = times;
    }
    channel->times = known[input.place.index];
    channel->key_count = input.count;
    return true;
}

static bool read_values(const item *sampler, cadre_channel *channel) {
    const uint32_t widths[] = {3, 4, 3, 1};
    bool cubic = channel->interpolation == CADRE_INTERPOLATE_CUBIC;
    uint64_t count = (uint64_t)channel->key_count * (cubic ? 3 : 1);
    if (channel->target == CADRE_CHANNEL_WEIGHTS) {
        count *= sampler->reader->nodes[channel->node].weight_count;
    }
    accessor output;
    if (!open_accessor(sampler, "output", widths[channel->target], &output) ||
        !expect_count(&output, count, "the key times")) {
        return false;
    }
    float *values = read_keys(&output);
    if (values && channel->target == CADRE_CHANNEL_ROTATION && !cubic) {
        cadre_quat *rotations = (cadre_quat *)values;
        for (uint32_t i = 0; i < channel->key_count; i++) {
            rotations[i] = cadre_quat_normalize(rotations[i]);
        }
    }
    channel->values = values;
    return values != NULL;
}

/// False for a channel that moves nothing of ours, as one that belongs to an extension.
static bool read_target(const item *source, cadre_channel *channel) {
    item target = member(source, "target");
    channel->node = get_index(&target, "node", "nodes");
    if (channel->node == CADRE_NO_INDEX) {
        return false;
    }
    channel->target =
        get_choice(&target, "path", CADRE_NAMES("translation", "rotation", "scale", "weights"));
    if (!has(&target, "path")) {
        return refuse(&target, "path", "is missing");
    }
    return channel->target != CADRE_CHANNEL_WEIGHTS ||
           source->reader->nodes[channel->node].weight_count > 0;
}

static void read_clip(const item *animation, const float **known_times, cadre_clip *clip) {
    uint32_t count = length_of(animation, "channels");
    cadre_channel *channels = allocate(animation, FOR_MODEL, count, sizeof *channels);
    clip->name = keep_text(animation, get_text(animation, "name", ""));
    clip->channels = channels;
    for (uint32_t i = 0; i < count && !animation->reader->failed; i++) {
        item source = element(animation, "channels", i);
        item sampler = element(animation, "samplers", need_whole(&source, "sampler"));
        if (!sampler.json) {
            record_error(&source, "sampler", "the animation has no such sampler");
        }
        cadre_channel channel = {.interpolation =
                                     get_choice(&sampler, "interpolation",
                                                CADRE_NAMES("LINEAR", "STEP", "CUBICSPLINE"))};
        if (!read_times(&sampler, known_times, &channel)) {
            return;
        }
        clip->duration = cadre_max(clip->duration, channel.times[channel.key_count - 1]);
        if (read_target(&source, &channel) && read_values(&sampler, &channel)) {
            channels[clip->channel_count++] = channel;
        }
    }
}

bool read_clips(reader *r) {
    uint32_t count = entry_count(r, "animations");
    cadre_clip *clips = allocate(&r->root, FOR_MODEL, count, sizeof *clips);
    const float **known_times =
        allocate(&r->root, FOR_STEP, entry_count(r, "accessors"), sizeof *known_times);
    for (uint32_t i = 0; i < count && !r->failed; i++) {
        item animation = entry(r, "animations", i);
        read_clip(&animation, known_times, &clips[i]);
    }
    r->model->clips = clips;
    r->model->clip_count = count;
    end_step(r);
    return !r->failed;
}
