"""The pointer, widgets, commands and session, through the example in docs/menus.md."""
import json
import math
import re
import shutil

from fake_devices import (BACKSPACE, COMMA, CONTROL, ESCAPE, KEY_1, LEFT_BUTTON, PAD_A, PAD_ADDED,
                          PAD_DOWN, PAD_START, SPACE, TEXT, DevicesTest, click, event, move, tap)
from host import SOURCE, slot
from pilot import PILOT

# Its hot key opens and closes a menu, in which time stands still.
BAG = r"""
#include <cadre/plugin.h>
#include <cadre/widgets.h>

static void draw(const cadre_scene *scene, void *state) {
    bool *is_open = state;
    *is_open ^= cadre_live_pressed(scene, "bag");
    if (*is_open) {
        cadre_ui_modal(scene, (cadre_vec4){0});
        cadre_session_ask(scene, CADRE_SESSION_PAUSE, NULL);
    }
}
static const cadre_presenter_vtable presenter = {
    .size = sizeof presenter, .state_size = sizeof(bool), .draw = draw};
CADRE_PLUGIN("bag", "1.0.0", .presenters = CADRE_LIST(&presenter),
             .actions = CADRE_ACTIONS({"bag", CADRE_ACTION_BUTTON, "key:1"}))
"""

CODE = dict(re.findall(r"```(\w+)\n(.*?)```", (SOURCE / "docs/menus.md").read_text(), re.S)[:2])
MIDDLE = 640, 360
NAME, SAVE, LOAD, QUIT = ((640, 300 + 40 * row) for row in range(4))


def above(x):
    """The pixel of (x, 0, 0), for the example's camera and its field of view of one radian."""
    return 640 + x / math.hypot(10, 10) / math.tan(0.5) * 360, 360


def typed(text):
    return "".join(event(TEXT, text=letter) for letter in text)


class Example(DevicesTest):
    built = {}

    def open(self, *flags, pilot=False):
        game = json.loads(CODE["json"])
        if pilot:
            game["plugins"] += ["pilot"]
            game["entities"] += [{"type": "pilot"}]
        for name, code, warnings in ("flags", CODE["c"], "-Wall"), ("pilot", PILOT, "-w"):
            if name not in self.built:
                self.built[name] = self.compile_plugin(name, code, warnings, "-Werror").read_bytes()
            self.write(f"{name}.so", self.built[name])
        shutil.copy(SOURCE / "examples/crowd/ground.glb", self.folder)
        self.write_game(game)
        self.start("run", ".", "--save", "end.save", *flags)

    def flags(self, file="end.save"):
        return [round(flag["position"][0], 2) for flag in self.saved("prop", file)]

    def test_a_ghost_follows_the_cursor_and_a_click_becomes_a_command_that_replays(self):
        self.open("--record", "clicks.replay")
        self.assertEqual(self.do(move(above(3)))["blended"],
                         [{"x": 3, "z": 0, "width": 1, "tint": [0, 1, 0, 0.5]}])
        self.do(click(above(-2)))
        self.wait(2)
        self.end()
        self.assertEqual(self.flags(), [-2])
        self.assertEqual(self.ask("replay", "clicks.replay", "--verify")["hash"],
                         self.ask("dump", "end.save")["hash"])

    def test_clicks_within_one_frame_and_a_pause_all_arrive_in_order(self):
        self.open()
        self.do(tap(COMMA), "".join(click(above(x)) for x in range(7)), *[""] * 5, tap(COMMA))
        self.wait(3)
        self.end()
        self.assertEqual(self.flags(), list(range(7)))

    def test_the_menu_pauses_and_leaves_the_players_own_pause_alone(self):
        self.open()
        for key, paused in (ESCAPE, True), (ESCAPE, False), (COMMA, True), (ESCAPE, True), (
                ESCAPE, True), (COMMA, False):
            self.do(tap(key))
            self.assertEqual(self.is_paused(), paused)

    def test_a_game_is_saved_and_loaded_under_a_typed_name(self):
        self.open()
        self.do(click(above(1)))
        self.wait(2)
        self.assertTrue(self.do(tap(ESCAPE), click(NAME))["types"])
        self.do(typed("añé") + tap(BACKSPACE) + tap(COMMA) + typed(","), "")
        self.assertFalse(self.do(click(SAVE), tap(ESCAPE))["types"])
        self.do(click(above(2)))
        self.wait(2)
        self.do(tap(ESCAPE), click(LOAD))
        self.end(click(QUIT))
        self.assertEqual((self.flags(slot("añ,.save")), self.flags()), ([1], [1]))

    def test_a_name_that_is_a_path_cannot_be_saved(self):
        self.open("--quick-save", self.write("saves/quick.save", ""))
        self.do(tap(ESCAPE), click(SAVE), click(NAME), typed("../x"), click(SAVE))
        self.do(click(NAME), *[tap(BACKSPACE)] * 4, typed("y"), click(SAVE))
        self.end()
        saves = {str(path.relative_to(self.folder)) for path in self.folder.rglob("*.save")}
        self.assertEqual(saves, {"end.save", "saves/quick.save", "saves/y.save"})

    def test_a_pad_hops_past_disabled_buttons_to_quit(self):
        self.open()
        self.do(event(PAD_ADDED, pad=1), tap(PAD_A, pad=1))
        self.wait(2)
        self.do(tap(PAD_START, pad=1), tap(PAD_DOWN, pad=1))
        self.end(tap(PAD_A, pad=1))
        self.assertEqual(self.flags(), [0])

    def test_a_menu_keeps_keys_and_clicks_from_the_game(self):
        self.open(pilot=True)
        self.assertFalse(self.do(click(MIDDLE))["captured"])
        self.wait(2)
        self.do(tap(ESCAPE), tap(SPACE), click((5, 5)), event(CONTROL, LEFT_BUTTON, 1), tap(ESCAPE))
        self.do(event(CONTROL, LEFT_BUTTON, 0, at=MIDDLE))
        self.wait(2)
        self.end()
        self.assertEqual(self.flags(), [0])
        self.assertEqual(self.play(".", 1, "--load", "end.save")["counters"]["presses"], 1)


class Keys(DevicesTest):
    def test_neither_a_pause_nor_a_menu_changes_what_a_key_does_afterwards(self):
        self.compile_plugin("pilot", PILOT)
        self.compile_plugin("bag", BAG)
        self.write_game({"plugins": ["pilot", "bag"], "entities": [{"type": "pilot"}],
                         "bindings": {"move": "key:backspace"}})
        self.start("run", ".", "--save", "end.save", "--rewind", 0)
        self.do(event(CONTROL, BACKSPACE, 1))
        for key in COMMA, KEY_1:
            self.do(tap(key), tap(SPACE), tap(SPACE))
            self.assertTrue(self.is_paused())
            self.do(tap(key))
            self.wait(2)
        self.end()
        controller = self.saved("pilot")[0]["controller"]["actions"]
        self.assertEqual((controller["fire"]["presses"], controller["move"]["value"]), (0, 32767))
