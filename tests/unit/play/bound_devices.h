// Live input with a shooter's usual actions, for the tests of devices and of the platform.
#pragma once

#include "dead_zone.h"
#include "devices.h"
#include "harness.h"

enum {
    FIRE,
    MOVE,
    YAW,
    PITCH,
};

static inline void bind_action(devices *live, uint32_t slot, uint32_t kind, const char *text) {
    live->table.actions[slot].kind = kind;
    assert_ok(bindings_parse(&live->table.actions[slot], text, &error));
}

static inline devices bound_devices(uint32_t players) {
    devices live = {.table = {.count = 4, .dead_zone = STICK_DEAD_ZONE}, .player_count = players};
    bind_action(&live, FIRE, CADRE_ACTION_BUTTON,
                "key:space mouse:wheel_up pad:a pad:right_trigger");
    bind_action(&live, MOVE, CADRE_ACTION_AXIS, "key:w -key:s pad:left_y");
    bind_action(&live, YAW, CADRE_ACTION_YAW, "mouse:x pad:right_x");
    bind_action(&live, PITCH, CADRE_ACTION_PITCH, "mouse:y pad:right_y");
    return live;
}
