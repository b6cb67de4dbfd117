// A platform, which opens a small window for a moment.
#include "guarded_memory.h"
#include "provider.h"

#include <cadre/platform.h>

#define INTERFACE CADRE_PLATFORM

enum {
    MOST_EVENTS = 10000
};

/// A caller that was built with older headers has a shorter struct, which ends before `cursor`.
static void expect_described(const cadre_platform *platform) {
    cadre_window_state state = {.size = offsetof(cadre_window_state, cursor)};
    cadre_window_state *shorter = guarded_lend(&state, state.size);
    CALL(*platform, describe_window, platform->self, shorter);
    memcpy(&state, shorter, state.size);
    EXPECT(state.width && state.height && state.refresh_rate >= 0,
           "a new window is %u by %u pixels, at %g Hz", state.width, state.height,
           (double)state.refresh_rate);
}

static void expect_sound_events(const cadre_platform *platform) {
    cadre_device_event event = {.size = sizeof event};
    for (uint32_t count = 0; CALL(*platform, next_event, platform->self, &event); count++) {
        EXPECT(count < MOST_EVENTS, "its events never run out");
        EXPECT(event.kind && event.control < CADRE_CONTROL_COUNT && isfinite(event.value) &&
                   memchr(event.text, 0, sizeof event.text),
               "it gives an event of kind %u for control %u that makes no sense", event.kind,
               event.control);
    }
}

static void check_window(const conform_trial *trial) {
    fixture self;
    cadre_platform platform;
    provider_open(&self, trial, INTERFACE, &platform, sizeof platform);
    guarded_set_message("it writes past the `size` of a struct that its caller gives it");
    const cadre_window_desc desc = {sizeof desc, CADRE_WINDOW_PLAIN, 160, 120, .title = "conform"};
    // The second replaces the first, and the third comes after a close.
    for (uint32_t round = 0; round < 3; round++) {
        cadre_error error = {""};
        if (!CALL(platform, open_window, platform.self, &desc, &error)) {
            EXPECT(error.message[0], "it opens no window, and does not say why");
            EXPECT(round == 0, "it cannot open a window a second time: %s", error.message);
            conform_skip("it opens no window here: %s", error.message);
        }
        expect_sound_events(&platform);
        expect_described(&platform);
        if (round > 0) {
            CALL(platform, close_window, platform.self);
        }
    }
    fixture_close(&self);
}

const conform_check platform_checks[] = {
    {"platform.window",
     "A window opens again and again, is described within the caller's size, and has sound events.",
     "Say why a window cannot open, forget the old one in `close_window`, and write no more of a "
     "struct than its `size`.",
     ASPECT_PLATFORM, CADRE_NAMES("plugin.runs"), .run = check_window},
    {0},
};
