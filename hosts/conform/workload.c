// A short use of all that a plugin has.
#include "workload.h"

static void digest(workload *self, uint64_t value) {
    self->digest = cadre_random_branch((cadre_random){self->digest}, value).state;
}

/// The square's side depends on the seed, so two worlds' pictures differ under equal handles.
static bool set_up_scene(workload *self, cadre_error *error) {
    cadre_error reason;
    self->scene = test_scene_create(&self->fixture);
    if (!test_scene_start(self->scene, &reason)) {
        if (!self->fixture.options.refused) {
            conform_note("its renderer was not tried, since it does not start: %s", reason.message);
        }
        test_scene_destroy(self->scene);
        self->scene = NULL;
        return true;
    }
    return test_scene_set_sample(self->scene, self->fixture.seed % 2, error);
}

bool workload_begin(workload *self, const conform_trial *trial, fixture_options options,
                    cadre_error *error) {
    uint32_t aspects = trial->subject->aspects;
    *self = (workload){0};
    if (!fixture_try_to_open(&self->fixture, trial, options, error) ||
        !population_fill(&self->fixture, 3, error)) {
        return false;
    }
    if (aspects & ASPECT_SPATIAL && !(self->space = mirrored_space_create(&self->fixture, error))) {
        return false;
    }
    return !(aspects & ASPECT_RENDERER) || set_up_scene(self, error);
}

static bool step_space(workload *self, cadre_error *error) {
    if (!mirrored_space_shuffle(self->space, false, error)) {
        return false;
    }
    for (uint32_t i = 0; i < 6; i++) {
        space_query query = mirrored_space_random_query(self->space, false);
        digest(self, mirrored_space_sum_of_keys(self->space, &query));
    }
    fixture_watch_float_mode(&self->fixture, "in a spatial query");
    return true;
}

/// A picture may have grain, so only which half of it is brighter counts.
static bool step_scene(workload *self, cadre_error *error) {
    bool shoots = self->scene->renderer.capture && self->steps % 4 == 1;
    bool drawn = shoots ? test_scene_try_to_capture(self->scene, error)
                        : test_scene_draw(self->scene, error);
    fixture_watch_float_mode(&self->fixture, "in drawing a frame");
    digest(self, drawn && shoots && test_scene_is_brighter_on_the_right(self->scene));
    return drawn;
}

bool workload_step(workload *self, cadre_error *error) {
    cadre_random random = fixture_random(&self->fixture, "workload", self->steps);
    if (++self->steps % 4 == 0) {
        population_cull(&self->fixture, &random, 5);
    }
    if (!random_play_tick(&self->fixture, error)) {
        return false;
    }
    digest(self, cadre_world_hash(self->fixture.world));
    return (!self->space || step_space(self, error)) && (!self->scene || step_scene(self, error));
}

void workload_end(workload *self) {
    mirrored_space_destroy(self->space);
    test_scene_destroy(self->scene);
    fixture_close(&self->fixture);
}

bool workload_run(workload *self, const conform_trial *trial, fixture_options options,
                  uint32_t steps, cadre_error *error) {
    bool sound = workload_begin(self, trial, options, error);
    while (sound && self->steps < steps) {
        sound = workload_step(self, error);
    }
    workload_end(self);
    return sound;
}
