// See exercise.h.
#include "exercise.h"

static void digest(exercise *self, uint64_t value) {
    self->digest = cadre_random_branch((cadre_random){self->digest}, value).state;
}

/// The square's side depends on the seed, so two worlds' pictures differ under equal handles.
static bool set_up_studio(exercise *self, cadre_error *error) {
    cadre_error reason;
    self->studio = studio_create(&self->bench);
    if (!studio_start(self->studio, &reason)) {
        if (!self->bench.options.refused) {
            conform_note("its renderer was not tried, since it does not start: %s", reason.message);
        }
        studio_destroy(self->studio);
        self->studio = NULL;
        return true;
    }
    return studio_set_sample_scene(self->studio, self->bench.seed % 2, error);
}

bool exercise_begin(exercise *self, const conform_trial *trial, bench_options options,
                    cadre_error *error) {
    uint32_t aspects = trial->subject->aspects;
    *self = (exercise){0};
    if (!bench_try_to_open(&self->bench, trial, options, error) ||
        !population_settle(&self->bench, 3, error)) {
        return false;
    }
    if (aspects & ASPECT_SPATIAL && !(self->space = model_space_create(&self->bench, error))) {
        return false;
    }
    return !(aspects & ASPECT_RENDERER) || set_up_studio(self, error);
}

static bool step_space(exercise *self, cadre_error *error) {
    if (!model_space_shuffle(self->space, false, error)) {
        return false;
    }
    for (uint32_t i = 0; i < 6; i++) {
        space_query query = model_space_random_query(self->space, false);
        digest(self, model_space_sum_of_keys(self->space, &query));
    }
    bench_watch_float_mode(&self->bench, "in a spatial query");
    return true;
}

/// A picture may have grain, so only which half of it is brighter counts.
static bool step_studio(exercise *self, cadre_error *error) {
    bool shoots = self->studio->renderer.capture && self->steps % 4 == 1;
    bool drawn =
        shoots ? studio_try_to_shoot(self->studio, error) : studio_draw(self->studio, error);
    bench_watch_float_mode(&self->bench, "in drawing a frame");
    digest(self, drawn && shoots && studio_is_brighter_on_the_right(self->studio));
    return drawn;
}

bool exercise_step(exercise *self, cadre_error *error) {
    cadre_random random = bench_random(&self->bench, "exercise", self->steps);
    if (++self->steps % 4 == 0) {
        population_cull(&self->bench, &random, 5);
    }
    if (!script_tick(&self->bench, error)) {
        return false;
    }
    digest(self, cadre_world_hash(self->bench.world));
    return (!self->space || step_space(self, error)) && (!self->studio || step_studio(self, error));
}

void exercise_end(exercise *self) {
    model_space_destroy(self->space);
    studio_destroy(self->studio);
    bench_close(&self->bench);
}

bool exercise_run(exercise *self, const conform_trial *trial, bench_options options, uint32_t steps,
                  cadre_error *error) {
    bool sound = exercise_begin(self, trial, options, error);
    while (sound && self->steps < steps) {
        sound = exercise_step(self, error);
    }
    exercise_end(self);
    return sound;
}
