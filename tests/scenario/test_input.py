"""Scripted input and a game file's bindings."""
import json
import math

from fake_devices import CONTROL, PAD_ADDED, PAD_LEFT_X, DevicesTest, event
from pilot import PILOT, PilotTest, action, position


class Scripts(PilotTest):
    def counters(self, ticks, *events, flags=()):
        script = self.script(*events)
        return self.play(self.pilot_game(), ticks, "--input", script, *flags)["counters"]

    def test_taps_between_ticks_are_all_counted(self):
        taps = [action(1.01 + step / 100, "fire", 1 - step % 2) for step in range(4)]
        self.assertEqual(self.counters(20, *taps), {"presses": 2, "held": 0})

    def test_a_hold_is_one_press_whatever_the_order_of_the_lines(self):
        events = action(1, "fire", 0), action(0.5, "fire", 1), action(0.2, "fire", True)
        self.assertEqual(self.counters(20, *events), {"presses": 1, "held": 12})

    def test_an_event_belongs_to_the_first_update_at_or_after_it(self):
        for time, tick in (0, 1), (0.2, 3), (0.2001, 4), (16.6, 249):
            with self.subTest(time):
                counters = self.counters(250, {"time": time, "command": "order"})
                self.assertEqual(counters["order_ticks"], tick)

    def test_commands_carry_typed_fields_with_their_defaults(self):
        orders = [{"time": 0.1, "command": "order", "fields": fields}
                  for fields in ({"amount": 30}, {"at": [0, 0, 500]})]
        self.assertEqual(self.counters(9, *orders)["ordered"], 30 + 7 + 500)

    def test_axes_and_angles_hold_their_values(self):
        script = self.script(action(0, "move", -0.5), action(0, "look", 1 + math.tau))
        frame = self.trace(self.pilot_game(), 16, "--input", script)[-1]
        self.assertLess(math.dist(position(frame), (-0.5, 1, 0)), 1e-3)

    def test_each_player_drives_their_own_controller(self):
        game = self.pilot_game({"type": "pilot", "name": "second", "player": 1})
        script = self.script(action(0, "move", 1, player=1))
        frame = self.trace(game, 16, "--input", script, "--players", 2)[-1]
        self.assertEqual(position(frame)[0], 0)
        self.assertAlmostEqual(position(frame, "second")[0], 1, places=4)

    def test_a_script_from_windows_with_blank_lines_is_read(self):
        script = self.write("a.txt", '\ufeff\r\n{"time": 0, "action": "fire", "value": 1}\r\n\r\n')
        self.assertEqual(self.play(self.pilot_game(), 2, "--input", script)["counters"]["held"], 2)

    def test_an_array_plays_as_lines_do_and_its_mistakes_are_numbered(self):
        events = [action(0.2, "fire", 1), action(1, "fire", 0)]
        script = self.write("a.json", json.dumps(events, indent=2))
        self.assertEqual(self.play(self.pilot_game(), 20, "--input", script)["counters"],
                         {"presses": 1, "held": 12})
        for text, words in ((json.dumps([*events, action(2, "fier", 1)], indent=2), "event 3: "),
                            (json.dumps(events[0], indent=2), "one JSON object a line")):
            self.refuse("run", ".", "--headless", "--ticks", 1, "--input",
                        self.write("a.json", text), saying=["a.json:", words])

    def test_times_are_seconds_at_the_rate_that_a_save_brings(self):
        self.play(self.pilot_game(tick_rate=60), 0, "--save", "fast.save")
        counters = self.counters(130, {"time": 2, "command": "order"},
                                 flags=("--load", "fast.save"))
        self.assertEqual(counters["order_ticks"], 120)

    def test_mistakes_are_named_with_their_line(self):
        game, order = self.pilot_game(), {"time": 1, "command": "order"}
        for events, words in [
            ([action(1, "fier", 1)], 'did you mean "fire"'),
            ([action(-1, "fire", 1)], "time: expected seconds"),
            ([{"action": "fire", "value": 1}], "time: expected seconds"),
            ([action(1, "fire", 0.5)], "0 or 1"),
            ([action(1, "move", 2)], "-1 to 1"),
            ([action(1, "look", "left")], "radians"),
            ([action(1, "fire", 1, player=1)], "--players 2"),
            ([action(1, "fire", 1, player=-1)], "player: expected"),
            ([action(1, "fire", 1, player=0.5)], "player: expected a whole number"),
            ([action(1, "fire", 1, player=1.0)], "player 1 is not playing"),
            ([action("1", "fire", 1)], 'not the text "1"'),
            ([action(1, "fire", "1")], 'not the text "1"'),
            ([action(1, "fire", 1, plaeyr=0)], 'did you mean "player"'),
            ([{"time": 1}], '"action" or a "command"'),
            ([[1]], "expected an object"),
            ([{"time": 1, "command": "odrer"}], 'did you mean "order"'),
            ([{**order, "fields": {"amuont": 1}}], 'did you mean "amount"'),
            ([{**order, "fields": {"amount": 101}}], "fields.amount"),
            ([order] * 33, "at most 32 commands"),
        ]:
            with self.subTest(words):
                script = self.script(action(0, "fire", 1), *events)
                self.refuse("run", game, "--headless", "--ticks", 1, "--input", script,
                            saying=[f"input.jsonl:{len(events) + 1}:", words])
        cut = self.write("cut.jsonl", '\n\n{"time": 1, "act')
        self.refuse("run", game, "--headless", "--input", cut, saying="cut.jsonl:3:")
        self.refuse("run", game, "--headless", "--input", "absent.jsonl", saying="absent.jsonl")


class Bindings(PilotTest):
    def test_an_unknown_control_is_refused_without_a_window(self):
        game = self.pilot_game(bindings={"fire": "pad:a key:spcae"})
        self.refuse("run", game, "--headless", "--ticks", 1,
                    saying=["game.json: bindings.fire", 'did you mean "key:space"'])


class DeadZone(DevicesTest):
    def test_a_flag_sets_it(self):
        self.compile_plugin("pilot", PILOT)
        self.write_game({"plugins": ["pilot"], "entities": [{"type": "pilot"}],
                         "bindings": {"move": "pad:left_x"}})
        for flags, moves in ((), False), (("--dead-zone", 0.1), True):
            self.start("run", ".", "--save", "end.save", *flags)
            self.do(event(PAD_ADDED, pad=1) + event(CONTROL, PAD_LEFT_X, 0.265, pad=1))
            self.wait(2)
            self.end()
            self.assertEqual(self.saved("pilot")[0]["position"][0] > 0, moves)
        for text in "-0.1", "0.9", "0,2", "nan", "":
            self.refuse("run", ".", "--headless", "--dead-zone", text, saying="--dead-zone")
