// Steps a game through a replay: its updates, its jumps, seeking, and the check of every tick.
#include "state/fingerprint.h"
#include "state/stored_sets.h"
#include "wiring/game_parts.h"
#include <game/playback.h>

#include <inttypes.h>

#define SEEK_SECONDS 10
#define NOTICE_SECONDS 10

static const cadre_replay_step *step_at(const cadre_playback *self, size_t index) {
    return cadre_replay_step_at(self->replay, index);
}

static const cadre_host *host_of(const cadre_playback *self) {
    return cadre_game_host(self->game);
}

static cadre_report warnings_of(const cadre_playback *self) {
    return (cadre_report){.host = host_of(self), .subject = cadre_replay_path(self->replay)};
}

static bool refuse(const cadre_playback *self, cadre_error *error) {
    return cadre_fail(error, "%s: %s", cadre_replay_path(self->replay), error->message);
}

static bool bring_sets(const cadre_playback *self, const cadre_image *image, cadre_report *report,
                       cadre_error *error) {
    return cadre_sets_bring(image, cadre_replay_game_reference(self->replay), self->game, report,
                            error);
}

// Checking

static void diverge(cadre_playback *self, uint64_t tick) {
    self->divergence.found = true;
    self->divergence.earliest_tick = self->agreed_tick + 1;
    self->divergence.tick = tick;
}

static bool compare_with_recorded(cadre_playback *self, cadre_error *error) {
    const cadre_image *recorded = cadre_replay_state(self->replay, self->step, error);
    cadre_image *played = recorded ? cadre_image_capture(self->game, error) : NULL;
    bool compared = played && cadre_image_compare(recorded, played, CADRE_COMPARE_SHARED_FIELDS,
                                                  &self->divergence.comparison, error);
    cadre_image_free(played);
    self->divergence.compared_tick = step_at(self, self->step)->tick;
    return compared;
}

/// The world's hash as the recording's build would have taken it; false if that cannot be told.
static bool hash_as_recorded(const cadre_playback *self, uint64_t expected, uint64_t *hash) {
    *hash = cadre_world_hash(cadre_game_world(self->game));
    // A change to tables that are empty leaves the hash as it was.
    if (!self->migrated || *hash == expected) {
        return true;
    }
    cadre_error ignored;
    cadre_image *image = cadre_image_capture(self->game, &ignored);
    bool known = image && cadre_image_hash_as(image, self->keyframe, hash);
    cadre_image_free(image);
    return known;
}

static bool check_step(cadre_playback *self, cadre_error *error) {
    const cadre_replay_step *step = step_at(self, self->step);
    cadre_divergence *divergence = &self->divergence;
    uint64_t hash;
    if (!divergence->found && self->trusts_hashes && step->has_hash &&
        hash_as_recorded(self, step->hash, &hash)) {
        if (hash == step->hash) {
            self->agreed_tick = step->tick;
            return true;
        }
        diverge(self, step->tick);
    }
    if (self->described || !step->has_state) {
        return true;
    }
    if (!compare_with_recorded(self, error)) {
        return false;
    }
    if (!divergence->found && divergence->comparison.count > 0) {
        diverge(self, step->tick);
    }
    self->agreed_tick = divergence->found ? self->agreed_tick : step->tick;
    self->described = divergence->found;
    return true;
}

/// Assets may be loaded as a game goes on, so the last keyframe knows of the most.
static bool check_fingerprint(const cadre_playback *self, cadre_error *error) {
    size_t last = 0;
    while (step_at(self, last + 1) && !step_at(self, last + 1)->is_jump) {
        last++;
    }
    cadre_image *image = cadre_replay_read_keyframe(
        self->replay, cadre_replay_keyframe_before(self->replay, last), error);
    if (!image) {
        return false;
    }
    cadre_reader fingerprint = cadre_image_fingerprint(image);
    cadre_report changes = warnings_of(self);
    cadre_report assets = self->verifies ? (cadre_report){0} : changes;
    bool checked = bring_sets(self, image, NULL, error) &&
                   cadre_fingerprint_check(self->game, fingerprint, CADRE_FINGERPRINT_ASSETS,
                                           &assets, error) &&
                   (!self->verifies || assets.count == 0 ||
                    cadre_fail(error, "it cannot be verified, since %s", assets.first.message)) &&
                   cadre_fingerprint_check(self->game, fingerprint, cadre_image_rule_parts(image),
                                           &changes, error);
    cadre_image_free(image);
    return checked || refuse(self, error);
}

// Moving through the steps

static bool restore(cadre_playback *self, size_t index, cadre_error *error) {
    cadre_image *image = cadre_replay_read_keyframe(self->replay, index, error);
    if (!image) {
        return false;
    }
    bool is_news = !self->keyframe ||
                   cadre_image_layout_hash(self->keyframe) != cadre_image_layout_hash(image);
    cadre_image_free(self->keyframe);
    self->keyframe = image;
    cadre_report report = warnings_of(self);
    cadre_report *news = is_news ? &report : NULL;
    if (!bring_sets(self, image, news, error) ||
        !cadre_image_restore(image, self->game, news, error)) {
        return refuse(self, error);
    }
    cadre_world_renew_representations(cadre_game_world(self->game));
    self->migrated = cadre_image_needs_migration(image, self->game);
    uint64_t hash;
    self->trusts_hashes =
        hash_as_recorded(self, cadre_image_hash(image), &hash) && hash == cadre_image_hash(image);
    if (!self->trusts_hashes && is_news) {
        cadre_report_add(
            &report,
            "its hashes cover more than the state now holds, so only the ticks whose states "
            "were recorded can be checked");
    }
    if (!cadre_sets_apply_given(self->game, news, error)) {
        return refuse(self, error);
    }
    self->step = self->wanted_step = index;
    self->agreed_tick = cadre_image_tick(image);
    self->described = self->divergence.found;
    self->next_jump = index + 1;
    while (step_at(self, self->next_jump) && !step_at(self, self->next_jump)->is_jump) {
        self->next_jump++;
    }
    return true;
}

/// Without `play` the view does not hear of it.
static bool play_update(cadre_playback *self, cadre_play *play, cadre_error *error) {
    const cadre_input *recorded = cadre_replay_inputs(self->replay, self->step + 1, error);
    if (!recorded) {
        return false;
    }
    cadre_input inputs[CADRE_MAX_PLAYERS];
    memcpy(inputs, recorded, sizeof inputs);
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        cadre_error cause;
        if (!cadre_image_migrate_input(self->keyframe, self->game, &inputs[player], &cause)) {
            cadre_report report = warnings_of(self);
            cadre_report_add(&report, "tick %" PRIu64 ": player %u's commands are left out: %s",
                             step_at(self, self->step + 1)->tick, player, cause.message);
            inputs[player].command_count = 0;
        }
    }
    self->wanted_step = ++self->step;
    cadre_world *world = cadre_game_world(self->game);
    bool updated = play ? cadre_driver_update_below(&self->driver, play, inputs, error)
                        : cadre_world_update(world, inputs, error);
    if (!play) {
        cadre_world_drop_events(world);
    }
    return updated && check_step(self, error);
}

static bool seek(cadre_playback *self, size_t index, cadre_error *error) {
    bool sought = restore(self, cadre_replay_keyframe_before(self->replay, index), error);
    while (sought && self->step < index) {
        sought = play_update(self, NULL, error);
    }
    return sought;
}

static bool jump_is_next(const cadre_playback *self) {
    return self->step + 1 == self->next_jump && step_at(self, self->next_jump);
}

static bool make_jumps(cadre_playback *self, cadre_error *error) {
    bool made = true;
    while (made && jump_is_next(self)) {
        made = restore(self, self->next_jump, error);
    }
    return made;
}

static bool is_done_verifying(const cadre_playback *self) {
    return self->verifies && self->described;
}

static void end_with_the_replay(const cadre_playback *self, cadre_play *play) {
    uint64_t updates = 0;
    for (size_t i = self->step + 1; !is_done_verifying(self) && step_at(self, i); i++) {
        updates += !step_at(self, i)->is_jump;
    }
    uint64_t allowed = self->most_updates ? *self->most_updates - self->updates : UINT64_MAX;
    cadre_play_end_after(play, updates < allowed ? updates : allowed);
}

// The driver

static bool hear(cadre_driver *driver, cadre_play *play, const cadre_device_event *event) {
    cadre_playback *self = driver->self;
    size_t stride = (size_t)SEEK_SECONDS * cadre_play_clock(play)->rate;
    if (cadre_is_press(event, CADRE_KEY_HOME)) {
        self->wanted_step = 0;
    } else if (cadre_is_press(event, CADRE_KEY_LEFT)) {
        self->wanted_step -= self->wanted_step < stride ? self->wanted_step : stride;
    } else if (cadre_is_press(event, CADRE_KEY_RIGHT)) {
        // The last step would end the game before it could be seen.
        for (; stride > 0 && step_at(self, self->wanted_step + 2); stride--) {
            self->wanted_step++;
        }
    } else {
        return false;
    }
    return true;
}

static void write_caption(cadre_playback *self) {
    snprintf(self->caption, sizeof self->caption, "Replay: tick %" PRIu64 " of %" PRIu64 "%s\n",
             step_at(self, self->step)->tick, step_at(self, self->next_jump - 1)->tick,
             self->divergence.found ? ", diverged" : "");
}

static bool begin_frame(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    cadre_playback *self = driver->self;
    bool seeks = self->wanted_step != self->step;
    if (seeks || jump_is_next(self)) {
        if ((seeks && !seek(self, self->wanted_step, error)) || !make_jumps(self, error) ||
            !cadre_play_jump(play, error)) {
            return false;
        }
        end_with_the_replay(self, play);
    }
    write_caption(self);
    return true;
}

static uint32_t advance(cadre_driver *driver, cadre_play *play, uint64_t elapsed_ns,
                        uint64_t most_updates) {
    const cadre_playback *self = driver->self;
    uint64_t before_jump = self->next_jump - self->step - 1;
    return cadre_clock_advance(cadre_play_clock(play), elapsed_ns,
                               before_jump < most_updates ? before_jump : most_updates);
}

static void tell_of_divergence(const cadre_playback *self, cadre_play *play) {
    cadre_report report = warnings_of(self);
    cadre_report_add(&report, "the game has left the recording by tick %" PRIu64 "; see --verify",
                     self->divergence.tick);
    if (play) {
        cadre_play_notify(play, NOTICE_SECONDS, "%s", report.first.message);
        cadre_play_stress_notice(play);
    }
}

static bool update(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                   cadre_error *error) {
    (void)inputs;
    cadre_playback *self = driver->self;
    self->updates++;
    bool had_diverged = self->divergence.found;
    if (!play_update(self, play, error)) {
        return false;
    }
    write_caption(self);
    if (is_done_verifying(self)) {
        cadre_play_end_after(play, 0);
    } else if (!self->verifies && !had_diverged && self->divergence.found) {
        tell_of_divergence(self, play);
    }
    return true;
}

bool cadre_playback_open(cadre_playback *playback, const uint64_t *tick, cadre_error *error) {
    size_t index = 0;
    if (tick && !cadre_replay_find_tick(playback->replay, *tick, &index)) {
        cadre_fail(error, "it has no tick %" PRIu64 ": it runs from %" PRIu64 " to %" PRIu64, *tick,
                   step_at(playback, 0)->tick, step_at(playback, index - 1)->tick);
        return refuse(playback, error);
    }
    if (!check_fingerprint(playback, error) || !seek(playback, index, error)) {
        return false;
    }
    if (playback->divergence.found && !playback->verifies) {
        tell_of_divergence(playback, NULL);
    }
    return true;
}

void cadre_playback_start(cadre_playback *playback, cadre_play *play) {
    playback->driver = (cadre_driver){
        .self = playback,
        .keys = "Left   back ten seconds\nRight   on ten seconds\nHome   from the start\n",
        .caption = playback->caption,
        .no_early_update = true,
        .no_live_input = true,
        .hear = hear,
        .begin_frame = begin_frame,
        .advance = advance,
        .update = update,
    };
    cadre_play_add_driver(play, &playback->driver);
    end_with_the_replay(playback, play);
}

bool cadre_playback_finish(cadre_playback *playback, cadre_error *error) {
    bool stopped = playback->most_updates && playback->updates == *playback->most_updates;
    return stopped || is_done_verifying(playback) || make_jumps(playback, error);
}

void cadre_playback_close(cadre_playback *playback) {
    cadre_image_free(playback->keyframe);
    playback->keyframe = NULL;
}
