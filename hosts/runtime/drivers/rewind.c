// The driver behind Backspace. Play is live, or rewound and paused, or replaying from a mark.
//
// Scrubbing bypasses the drivers below, which hear of it as a jump. A replayed tick goes through
// them like any other, so a recording holds what was on the screen.
#include "rewind_buffer.h"
#include "rewind_reload.h"

#include <stdlib.h>

/// A tap is one tick. Held, the key scrubs at so many seconds a second, and later faster.
#define TAP_SECONDS 0.25
#define SLOW_SECONDS 2.0
#define SLOW_SPEED 2.0
#define FAST_SPEED 6.0

#define NOTICE_SECONDS 4

typedef enum rewind_mode {
    MODE_LIVE,
    MODE_REWOUND,
    MODE_REPLAYING,
} rewind_mode;

struct cadre_rewind {
    cadre_driver driver;
    cadre_play *play;
    rewind_buffer past;
    rewind_mode mode;
    uint64_t mark;      ///< The tick that was last scrubbed to, from which a replay starts.
    bool expects_jumps; ///< They are its own or a reload's, so the history still holds.
    bool moved_for_reload;

    bool scrubbing, shifted[2], wants_replay;
    double held_seconds;
    double wanted_ticks; ///< Back from the present one; negative to go forward.
    char caption[256];
};

static uint64_t present_tick(const cadre_rewind *self) {
    return cadre_world_header_of(cadre_game_world(self->past.game))->tick;
}

static double direction(const cadre_rewind *self) {
    return self->shifted[0] || self->shifted[1] ? -1 : 1;
}

static void set_mode(cadre_rewind *self, rewind_mode mode) {
    self->mode = mode;
    self->driver.no_live_input = self->driver.no_early_update = mode != MODE_LIVE;
    self->driver.no_early_think = mode != MODE_LIVE; // So that a replay may end at any frame.
    cadre_play_clock(self->play)->paused = mode == MODE_REWOUND;
}

/// This also makes the live controls go on from the world's, whatever was pressed meanwhile.
static bool enter(cadre_rewind *self, rewind_mode mode, cadre_error *error) {
    set_mode(self, mode);
    self->expects_jumps = true;
    bool jumped = cadre_play_jump(self->play, error);
    self->expects_jumps = false;
    return jumped;
}

static bool scrub(cadre_rewind *self, cadre_error *error) {
    double ticks = trunc(self->wanted_ticks);
    self->wanted_ticks -= ticks;
    if (self->past.count == 0) {
        cadre_play_notify(self->play, NOTICE_SECONDS,
                          "nothing to rewind: the world is larger than the memory for its history");
        return true;
    }
    if (self->mode == MODE_LIVE && ticks < 0) {
        return true;
    }
    double wanted = fmax((double)cadre_play_clock(self->play)->tick - ticks, 0);
    if (!rewind_buffer_seek(&self->past, (uint64_t)wanted, error)) {
        return false;
    }
    self->mark = present_tick(self);
    return enter(self, MODE_REWOUND, error);
}

static bool replay(cadre_rewind *self, cadre_error *error) {
    return rewind_buffer_seek(&self->past, self->mark, error) && enter(self, MODE_REPLAYING, error);
}

static void write_caption(cadre_rewind *self) {
    double rate = cadre_play_clock(self->play)->rate;
    double behind = (double)(self->past.newest - present_tick(self)) / rate;
    double marked = (double)(self->past.newest - self->mark) / rate;
    if (self->mode == MODE_REPLAYING) {
        snprintf(self->caption, sizeof self->caption, "Replaying: %.1f s to go\n", behind);
    } else if (self->mode == MODE_REWOUND) {
        snprintf(self->caption, sizeof self->caption,
                 "%s %.1f s\nEnter or a reload replays it; Comma plays on from here\n",
                 behind > 0 || marked == 0 ? "Rewound" : "Replayed", behind > 0 ? behind : marked);
    }
    self->driver.caption = self->mode == MODE_LIVE ? NULL : self->caption;
}

// The driver

static bool hear(cadre_driver *driver, cadre_play *play, const cadre_device_event *event) {
    (void)play;
    cadre_rewind *self = driver->self;
    if (event->kind == CADRE_DEVICE_FOCUS_LOST) {
        self->scrubbing = self->shifted[0] = self->shifted[1] = false;
    }
    if (event->kind != CADRE_DEVICE_CONTROL) {
        return false;
    }
    if (event->control == CADRE_KEY_LEFT_SHIFT || event->control == CADRE_KEY_RIGHT_SHIFT) {
        self->shifted[event->control == CADRE_KEY_RIGHT_SHIFT] = event->value > 0;
    } else if (event->control == CADRE_KEY_BACKSPACE) {
        self->scrubbing = event->value > 0;
        self->held_seconds = 0;
        self->wanted_ticks = trunc(self->wanted_ticks) + (self->scrubbing ? direction(self) : 0);
        return true;
    } else if (self->mode != MODE_LIVE && cadre_is_press(event, CADRE_KEY_ENTER)) {
        self->wants_replay = true;
        return true;
    }
    return false;
}

static bool begin_frame(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    cadre_rewind *self = driver->self;
    bool sound = fabs(self->wanted_ticks) < 1 || scrub(self, error);
    if (sound && self->wants_replay) {
        sound = replay(self, error);
    } else if (sound && self->mode == MODE_REWOUND && !cadre_play_clock(play)->paused) {
        sound = enter(self, MODE_LIVE, error);
    } else if (sound && self->mode == MODE_REPLAYING && present_tick(self) == self->past.newest) {
        sound = enter(self, MODE_REWOUND, error);
    }
    self->wants_replay = false;
    write_caption(self);
    return sound;
}

static uint32_t advance(cadre_driver *driver, cadre_play *play, uint64_t elapsed_ns,
                        uint64_t most_updates) {
    cadre_rewind *self = driver->self;
    cadre_clock *clock = cadre_play_clock(play);
    if (self->scrubbing) {
        double seconds = fmin((double)elapsed_ns / CADRE_NS_PER_SECOND, TAP_SECONDS);
        double speed = self->held_seconds < TAP_SECONDS    ? 0
                       : self->held_seconds < SLOW_SECONDS ? SLOW_SPEED
                                                           : FAST_SPEED;
        self->wanted_ticks += direction(self) * speed * seconds * clock->rate;
        self->held_seconds += seconds;
    }
    uint64_t left = self->mode == MODE_REPLAYING ? self->past.newest - clock->tick : UINT64_MAX;
    return cadre_clock_advance(clock, elapsed_ns, left < most_updates ? left : most_updates);
}

static bool update(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                   cadre_error *error) {
    cadre_rewind *self = driver->self;
    bool repeats = self->mode != MODE_LIVE && present_tick(self) < self->past.newest;
    cadre_input remembered[CADRE_MAX_PLAYERS];
    if (repeats) {
        rewind_buffer_inputs(&self->past, present_tick(self) + 1, remembered);
    }
    if (!cadre_driver_update_below(driver, play, repeats ? remembered : inputs, error)) {
        return false;
    }
    if (repeats) {
        rewind_buffer_repeat_tick(&self->past);
    } else {
        rewind_buffer_add_tick(&self->past, inputs);
    }
    return true;
}

/// What was loaded has another past.
static void jumped(cadre_driver *driver, cadre_play *play) {
    (void)play;
    cadre_rewind *self = driver->self;
    if (self->expects_jumps) {
        return;
    }
    rewind_buffer_restart(&self->past);
    if (self->mode != MODE_LIVE) {
        set_mode(self, MODE_LIVE);
        write_caption(self);
    }
}

// Reloads

bool rewind_before_reload(cadre_rewind *rewind, cadre_error *error) {
    rewind->expects_jumps = true;
    rewind->moved_for_reload = rewind->mode != MODE_LIVE && present_tick(rewind) != rewind->mark;
    if (rewind->moved_for_reload && !rewind_buffer_seek(&rewind->past, rewind->mark, error)) {
        return false;
    }
    return rewind_buffer_prepare_reload(&rewind->past, error);
}

bool rewind_after_reload(cadre_rewind *rewind, const cadre_image *before, cadre_error *error) {
    rewind->expects_jumps = false;
    if (!before) {
        return !rewind->moved_for_reload || enter(rewind, MODE_REWOUND, error);
    }
    rewind_buffer_follow_reload(&rewind->past, before);
    if (rewind->mode != MODE_LIVE) {
        set_mode(rewind, MODE_REPLAYING);
    }
    return true;
}

// Opening and closing

cadre_rewind *cadre_rewind_start(cadre_play *play, cadre_rewind_options options,
                                 cadre_error *error) {
    cadre_rewind *self = calloc(1, sizeof *self);
    if (!self) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    options.seconds = options.seconds ? options.seconds : CADRE_DEFAULT_REWIND_SECONDS;
    options.most_bytes = options.most_bytes ? options.most_bytes : CADRE_DEFAULT_REWIND_BYTES;
    if (!rewind_buffer_open(&self->past, cadre_play_game(play), options, error)) {
        cadre_rewind_close(self);
        return NULL;
    }
    self->play = play;
    self->driver = (cadre_driver){
        .self = self,
        .keys = "Backspace   rewind; with Shift, forward\nEnter   replay what was rewound\n",
        .hear = hear,
        .begin_frame = begin_frame,
        .advance = advance,
        .update = update,
        .jumped = jumped,
    };
    cadre_play_add_driver(play, &self->driver);
    return self;
}

void cadre_rewind_close(cadre_rewind *rewind) {
    if (rewind) {
        rewind_buffer_close(&rewind->past);
        free(rewind);
    }
}

cadre_driver *cadre_rewind_driver(cadre_rewind *rewind) {
    return &rewind->driver;
}

cadre_rewind_reach cadre_rewind_reach_of(const cadre_rewind *rewind) {
    const rewind_buffer *past = &rewind->past;
    return (cadre_rewind_reach){rewind_buffer_oldest(past), past->newest,
                                rewind_buffer_bytes(past)};
}
