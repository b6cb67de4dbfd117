// The SDL platform, on SDL's dummy display and with its virtual joysticks.
#include "bound_devices.h"

#include <SDL.h>
#include <stdlib.h>

typedef struct bench {
    cadre_registry *registry;
    cadre_platform platform;
    devices live;
} bench;

static void open_bench(bench *at, uint32_t players) {
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1", 1);
    // Pads that happen to be plugged into this machine would take the players' places.
    setenv(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x0000/0x0000", 1);
    at->registry = open_plugins(NULL, CADRE_NAMES("platform_sdl"));
    at->live = bound_devices(players);
    ck_assert(
        cadre_registry_find(at->registry, CADRE_PLATFORM, &at->platform, sizeof at->platform));
    cadre_window_desc desc = {.size = sizeof desc, .width = 320, .height = 200, .title = "test"};
    assert_ok(at->platform.open_window(at->platform.self, &desc, &error));
}

static void pump(bench *at) {
    // SDL ends each poll where its queue ended before the devices were read.
    for (int round = 0; round < 2; round++) {
        for (cadre_device_event event = {.size = sizeof event};
             at->platform.next_event(at->platform.self, &event);) {
            devices_hear(&at->live, &event);
        }
    }
}

static SDL_Joystick *plug_in(bench *at) {
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    ck_assert_msg(index >= 0, "%s", SDL_GetError());
    SDL_Joystick *joystick = SDL_JoystickOpen(index);
    pump(at);
    return joystick;
}

static void unplug(bench *at, SDL_Joystick *joystick) {
    for (int index = 0; index < SDL_NumJoysticks(); index++) {
        if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(joystick)) {
            SDL_JoystickDetachVirtual(index);
        }
    }
    SDL_JoystickClose(joystick);
    pump(at);
}

START_TEST(a_pad_unplugged_while_firing_goes_neutral_and_returns_to_its_player) {
    bench at;
    open_bench(&at, 3);
    SDL_Joystick *first = plug_in(&at);
    SDL_Joystick *second = plug_in(&at);
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    SDL_JoystickSetVirtualAxis(second, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    pump(&at);
    ck_assert_int_eq(devices_take(&at.live, 1).values[FIRE], CADRE_ACTION_FULL);
    ck_assert_int_eq(devices_take(&at.live, 2).values[FIRE], 0);

    unplug(&at, first);
    ck_assert_int_eq(devices_take(&at.live, 1).values[FIRE], 0);
    ck_assert_int_eq(devices_take(&at.live, 1).values[MOVE], 0);
    ck_assert_int_eq(devices_take(&at.live, 2).values[MOVE], CADRE_ACTION_FULL);

    first = plug_in(&at);
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    pump(&at);
    ck_assert_uint_eq(devices_take(&at.live, 1).presses[FIRE], 2);
    ck_assert_uint_eq(devices_take(&at.live, 0).presses[FIRE], 0);
    ck_assert_uint_eq(devices_take(&at.live, 2).presses[FIRE], 0);
    unplug(&at, first);
    unplug(&at, second);
    cadre_registry_destroy(at.registry);
}
END_TEST

START_TEST(the_wheel_taps_once_a_notch_and_the_mouse_rises_upwards) {
    bench at;
    open_bench(&at, 1);
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = 3}});
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -1}});
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 30, .y = 40, .yrel = -9}});
    pump(&at);
    cadre_input input = devices_take(&at.live, 0);
    ck_assert_uint_eq(input.presses[FIRE], 3);
    ck_assert_int_eq(input.values[FIRE], 0);
    ck_assert_int_gt(input.values[PITCH], 0);
    cadre_window_state state = {.size = sizeof state};
    at.platform.describe_window(at.platform.self, &state);
    ck_assert(state.width == 320 && state.height == 200);
    ck_assert(state.cursor.x == 30 && state.cursor.y == 40);
    cadre_registry_destroy(at.registry);
}
END_TEST

START_TEST(typed_text_arrives_once_it_is_accepted) {
    bench at;
    open_bench(&at, 1);
    ck_assert(!SDL_IsTextInputActive());
    at.platform.accept_text(at.platform.self, true);
    ck_assert(SDL_IsTextInputActive());
    pump(&at);
    SDL_PushEvent(&(SDL_Event){.text = {.type = SDL_TEXTINPUT, .text = "\xC3\xA9"}});
    cadre_device_event event = {.size = sizeof event};
    ck_assert(at.platform.next_event(at.platform.self, &event));
    ck_assert_uint_eq(event.kind, CADRE_DEVICE_TEXT);
    ck_assert_str_eq(event.text, "\xC3\xA9");
    cadre_registry_destroy(at.registry);
}
END_TEST

static cadre_window_state measure(bench *at) {
    cadre_window_state state = {.size = sizeof state};
    pump(at);
    at->platform.describe_window(at->platform.self, &state);
    return state;
}

START_TEST(a_window_that_replaces_a_full_screen_has_the_size_from_before_it) {
    bench at;
    open_bench(&at, 1);
    at.platform.set_fullscreen(at.platform.self, true);
    cadre_window_state full = measure(&at);
    ck_assert_uint_gt(full.width, 320);
    cadre_window_desc desc = {
        .size = sizeof desc, .width = full.width, .height = full.height, .title = "test"};
    assert_ok(at.platform.open_window(at.platform.self, &desc, &error));
    ck_assert_uint_eq(measure(&at).width, 320);
    ck_assert_uint_eq(measure(&at).height, 200);
    cadre_registry_destroy(at.registry);
}
END_TEST

void add_tests(Suite *suite) {
    add_test(suite, a_window_that_replaces_a_full_screen_has_the_size_from_before_it);
    add_test(suite, a_pad_unplugged_while_firing_goes_neutral_and_returns_to_its_player);
    add_test(suite, the_wheel_taps_once_a_notch_and_the_mouse_rises_upwards);
    add_test(suite, typed_text_arrives_once_it_is_accepted);
}
