// The rules: enough bricks must fall before the clock runs out.
#include "wrecking.h"

static const cadre_field tally_fields[] = {CADRE_FIELD(tally, laid), CADRE_FIELD(tally, fallen)};
const cadre_layout tally_message = CADRE_LAYOUT("tally", tally, tally_fields);

static const cadre_enumerator stages[] = {{"waiting", JOB_WAITING},
                                          {"running", JOB_RUNNING},
                                          {"done", JOB_DONE},
                                          {"failed", JOB_FAILED},
                                          {NULL, 0}};

static const cadre_field fields[] = {
    CADRE_FIELD(job, controller, .initial = "{players: 1}"),
    CADRE_FIELD(job, stage, .enumerators = stages),
    CADRE_FIELD(job, bricks),
    CADRE_FIELD(job, fallen),
    CADRE_FIELD(job, goal, .initial = "0.6", .min = 0.01, .max = 1,
                .doc = "The share of the bricks that must fall"),
    CADRE_FIELD(job, seconds_left, .initial = "90", .max = 3600),
};

static void run_clock(const cadre_tick *tick, cadre_entity entity, job *self) {
    self->seconds_left = cadre_max(self->seconds_left - tick->dt, 0);
    if ((float)self->fallen >= self->goal * (float)self->bricks) {
        self->stage = JOB_DONE;
        cadre_emit(tick, entity, "done");
    } else if (self->seconds_left == 0) {
        self->stage = JOB_FAILED;
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        job *self = (job *)batch->states + i;
        if (self->stage == JOB_RUNNING) {
            run_clock(tick, batch->ids[i], self);
        }
        if (cadre_action_presses(tick, &self->controller, "again")) {
            cadre_change_level(tick, tick->level);
        }
    }
}

static void count(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    job *self = message->state;
    const tally *news = message->payload;
    self->bricks += news->laid;
    self->fallen += news->fallen;
    if (self->stage == JOB_WAITING && self->fallen) {
        self->stage = JOB_RUNNING;
    }
}

const cadre_entity_vtable job_type = {
    CADRE_ENTITY_TYPE(job, fields),
    .doc = "Keeps the score and the time; name it \"job\"",
    .update = update,
    .handlers = CADRE_HANDLERS({&tally_message, count}),
};
