"""When the frame loop thinks and updates, and that the game never depends on it."""
import json

from fake_display import FAKE_DISPLAY
from pilot import PilotTest, action, position

MOVES = [action(0.1, "move", 1), action(0.51, "fire", 1), action(0.52, "fire", 0),
         action(0.9, "look", 2), action(1.2, "move", -0.5), {"time": 1.3, "command": "order"}]


class Scheduling(PilotTest):
    def work(self, fps, ticks=2):
        frames = self.trace(self.pilot_game(), ticks, "--fps", fps)
        return [(frame["updates"], frame["thinks"]) for frame in frames]

    def test_at_30_fps_frames_think_and_update_in_turn(self):
        self.assertEqual(self.work(30, 50), [(0, 4), (1, 0)] * 50)

    def test_slices_are_spread_over_the_frames_between_updates(self):
        self.assertEqual(self.work(60), [(0, 2), (0, 1), (0, 1), (1, 0)] * 2)
        self.assertEqual(self.work(75), [(0, 1), (0, 1), (0, 1), (0, 1), (1, 0)] * 2)

    def test_with_no_frame_to_spare_the_update_runs_the_slices(self):
        self.assertEqual(self.work(15, 50), [(1, 4)] * 50)

    def test_slow_frames_slow_the_game(self):
        frames = self.trace(self.pilot_game(), 20, "--fps", "0.000278,5,60")
        self.assertEqual(max(frame["updates"] for frame in frames), 1)
        self.assertAlmostEqual(frames[8]["time"], 3 * (2 / 15 + 1 / 60), places=7)

    def test_no_update_runs_past_the_last_even_in_its_frame(self):
        frames = self.trace(self.pilot_game(tick_rate=240), 19)
        self.assertEqual([frame["updates"] for frame in frames], [8, 8, 3])

    def test_a_game_may_allow_a_longer_step(self):
        frames = self.trace(self.pilot_game(max_frame_step=0.2), 6, "--fps", 1)
        self.assertEqual([frame["updates"] for frame in frames], [3, 3])

    def test_the_frame_rate_never_changes_the_hash(self):
        game, script = self.pilot_game(), self.script(*MOVES)
        hashes = {self.play(game, 30, "--input", script, "--fps", fps)["hash"]
                  for fps in (2, 15, 30, 59.94, 240, "9,144,25")}
        self.assertEqual(len(hashes), 1)
        self.assertNotIn(self.play(game, 30)["hash"], hashes)


class WaitingForTheDisplay(PilotTest):
    def display(self, busy_polls):
        library = self.compile_plugin("fake_display", FAKE_DISPLAY, f"-DBUSY_POLLS={busy_polls}")
        return "--renderer", library

    def outermost_spans(self):
        names, depth = [], 0
        for event in json.loads((self.folder / "profile.json").read_text()):
            if event["ph"] == "B" and depth == 0:
                names.append(event["name"])
            depth += {"B": 1, "E": -1, "M": 0}[event["ph"]]
        self.assertEqual(depth, 0)
        return [name for name in names if name in ("think", "update", "wait", "frame")]

    def test_the_wait_is_spent_on_the_next_slices_and_update(self):
        summary = self.play(self.pilot_game(), 3, *self.display(100), "--profile", "profile.json")
        frame, slices = ["wait", "frame"], ["think"] * 4
        self.assertEqual(
            self.outermost_spans(),
            frame + ["update"] + frame + (slices + frame + ["update"] + frame) * 2)
        self.assertEqual((summary["ticks"], summary["early_updates"], summary["early_thinks"]),
                         (3, 3, 8))

    def test_work_stops_when_the_refresh_comes(self):
        summary = self.play(self.pilot_game(), 11, *self.display(1))
        self.assertEqual(summary["early_thinks"], 10)
        self.assertEqual(self.play(self.pilot_game(), 11, *self.display(0))["early_updates"], 0)

    def test_an_early_update_is_not_seen_before_its_boundary(self):
        # After each long frame the loop expects an update that the short ones do not yet bring.
        game = self.pilot_game({"type": "prop", "name": "spark", "lifetime": 1})
        flags = "--input", self.script(*MOVES), "--fps", "20,500,500,90"
        plain, early = self.trace(game, 30, *flags), self.trace(game, 30, *flags, *self.display(9))
        self.assertGreater(position(plain[-1])[0], 0.5)
        for frame in plain + early:
            del frame["thinks"]
        self.assertEqual(early, plain)
        summary = self.play(game, 30, *flags, *self.display(9))
        self.assertGreater(summary["early_updates"], 10)
        self.assertEqual(summary["hash"], self.play(game, 30, *flags)["hash"])
