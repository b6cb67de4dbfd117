"""A game that shows its input in its counters and its position, for the tests of playing."""
import json

from host import HostTest

CAMERA = {"type": "camera", "position": [0, 0, 20], "look_at": [0, 0, 0]}

PILOT = r"""
#include <cadre/plugin.h>
#include <cadre/scene.h>

typedef struct { cadre_controller controller; uint32_t player; uint32_t thoughts; } pilot;
static const cadre_field fields[] = {
    CADRE_FIELD(pilot, controller), CADRE_FIELD(pilot, player), CADRE_FIELD(pilot, thoughts)};

typedef struct { int32_t amount; cadre_vec3 at; } order;
static const cadre_field order_fields[] = {
    CADRE_FIELD(order, amount, .initial = "7", .max = 100), CADRE_FIELD(order, at)};
static const cadre_layout order_layout = CADRE_LAYOUT("order", order, order_fields);

static void spawn(const cadre_tick *tick, const cadre_batch *batch) {
    pilot *pilots = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        pilots[i].controller.players = 1u << pilots[i].player;
    }
    cadre_count(tick, "presses", 0);
    cadre_count(tick, "held", 0);
}

static void think(const cadre_tick *tick, const cadre_batch *batch) {
    pilot *pilots = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        pilots[i].thoughts = pilots[i].thoughts * 31 + (uint32_t)tick->number;
    }
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    pilot *pilots = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        const cadre_controller *input = &pilots[i].controller;
        batch->positions[i].x += cadre_action_value(tick, input, "move") * tick->dt;
        batch->positions[i].y = cadre_action_value(tick, input, "look");
        cadre_count(tick, "presses", cadre_action_presses(tick, input, "fire"));
        cadre_count(tick, "held", (int64_t)cadre_action_value(tick, input, "fire"));
    }
}

static void obey(const cadre_tick *tick, const cadre_message *message) {
    const order *given = message->payload;
    cadre_count(tick, "ordered", given->amount + (int64_t)given->at.z);
    cadre_count(tick, "order_ticks", (int64_t)tick->number);
}

static const cadre_entity_vtable type = {
    CADRE_ENTITY_TYPE(pilot, fields), .tags = CADRE_NAMES(CADRE_CUBE), .think_budget = 1,
    .spawn = spawn, .think = think, .update = update,
    .handlers = CADRE_HANDLERS({&order_layout, obey})};

CADRE_PLUGIN("pilot", "1.0.0", .entity_types = CADRE_LIST(&type),
             .commands = CADRE_LIST(&order_layout),
             .actions = CADRE_ACTIONS({"move", CADRE_ACTION_AXIS, "key:d -key:a"},
                                      {"look", CADRE_ACTION_YAW, "mouse:x"},
                                      {"fire", CADRE_ACTION_BUTTON, "key:space mouse:left"}))
"""


class PilotTest(HostTest):
    def pilot_game(self, *entities, **keys):
        if not (self.folder / "pilot.so").exists():
            self.compile_plugin("pilot", PILOT)
        return self.game(CAMERA, {"type": "pilot", "name": "pilot"}, *entities,
                         plugins=["basics", "pilot"], **keys)

    def script(self, *events):
        return self.write("input.jsonl", "".join(json.dumps(event) + "\n" for event in events))


def action(time, name, value, **more):
    return {"time": time, "action": name, "value": value, **more}


def position(frame, name="pilot"):
    return next(e["position"] for e in frame["views"][0]["drawn"] if e["name"] == name)
