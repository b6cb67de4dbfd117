"""Rewind in a real window, and the loop that it is for: see a bug, rewind, mend it, watch again."""
import json

from host import SOURCE, needs_plugins
from pilot import CAMERA, position
from test_level_change import TRAVELLER
from watched_game import LibraryBuilder
from window import WindowTest

RUNNER = (SOURCE / "tests/scenario/reloading/runner.c").read_text()


class Rewind(WindowTest, LibraryBuilder):
    def start_runner(self, *flags):
        self.write("runner.so", self.build(source=RUNNER))
        self.game(CAMERA, {"type": "runner", "name": "pilot"}, plugins=["basics", "runner"])
        self.start("run", "game.json", "--renderer", "null", *flags)

    def fall(self):
        """Runs over the edge and pauses. Returns the last tick at which he stood, and the frame."""
        standing = self.after_ticks()["tick"]
        self.x.do("keydown", "d")
        self.until(lambda frame: position(frame)[1] == -1)
        self.x.do("keyup", "d", "key", "comma")
        return standing, self.still()

    def still(self):
        """A frame after the game has stopped."""
        return self.until(lambda frame: self.settle()["time"] == frame["time"])

    def tap_back(self, start, end):
        """Scrubs to a tick exactly, even if a slow machine has made one hold of several taps."""
        while start != end:
            key = "BackSpace" if start > end else "shift+BackSpace"
            self.x.do("key", *[key] * abs(start - end))
            start = self.still()["tick"]

    def hold_back_until(self, condition):
        self.x.do("keydown", "BackSpace")
        self.addCleanup(self.x.do, "keyup", "BackSpace")
        self.until(condition)
        reached = self.still()
        self.x.do("keyup", "BackSpace")
        return reached

    def fields(self, save):
        return next(e["fields"] for e in self.ask("dump", save)["entities"] if e["name"] == "pilot")

    def rebuild(self, *flags):
        self.replace("runner.so", self.build(*flags, source=RUNNER))

    def test_holding_the_key_goes_back_and_enter_brings_the_same_fall_again(self):
        self.start_runner("--record", "a.replay", "--synctest")
        _, fallen = self.fall()
        self.assertEqual(position(self.hold_back_until(lambda f: f["tick"] == 0)), [0, 0, 0])
        self.x.do("key", "Return")
        self.until(lambda frame: frame["tick"] == fallen["tick"])
        self.assertEqual(position(self.still())[1], -1)
        self.x.do("key", "comma")
        self.until(lambda frame: frame["tick"] > fallen["tick"])
        played = self.close()
        self.assertEqual(played["counters"]["falls"], 1)
        self.assertEqual(self.ask("replay", "a.replay", "--verify")["hash"], played["hash"])

    def test_playing_on_from_before_the_fall_undoes_it(self):
        self.start_runner()
        standing, fallen = self.fall()
        self.tap_back(fallen["tick"], standing)
        self.x.do("key", "comma")
        self.assertEqual(position(self.until(lambda f: f["tick"] > fallen["tick"])), [0, 0, 0])
        self.assertEqual(self.close()["counters"]["falls"], 0)

    def test_a_rebuilt_plugin_replays_the_rewound_seconds_and_the_bug_does_not_happen(self):
        self.start_runner("--watch", "--record", "a.replay", "--save", "end.save",
                          "--quick-save", "quick.save")
        standing, fallen = self.fall()
        self.x.do("key", "F5")
        self.until(lambda frame: (self.folder / "quick.save").exists())
        steps = self.fields("quick.save")["steps"]
        self.tap_back(fallen["tick"], standing)

        self.rebuild('-DSIGNATURE="other"')
        self.until(lambda frame: "not reloaded" in self.errors.read_text())
        self.assertEqual(self.still()["tick"], standing)

        self.rebuild("-DMENDED")
        self.until(lambda frame: frame["tick"] == fallen["tick"])
        self.assertEqual(position(self.still()), [0.5, 0, 0])

        # The history from before the reload is still there, and leads to the same end.
        self.tap_back(fallen["tick"], 1)
        self.x.do("key", "Return")
        self.until(lambda frame: frame["tick"] == fallen["tick"])
        self.still()
        played = self.close(r".*not reloaded.*\n.*: reloaded .*runner.so at tick \d+.*\n")
        self.assertEqual(played["counters"]["falls"], 0)
        mended = self.fields("end.save")
        self.assertEqual((mended["steps"], mended["stops"]), (steps, steps - 7))  # 7/15 m is short.
        self.assertEqual(self.ask("replay", "a.replay", "--headless")["hash"], played["hash"])

    def test_the_history_ends_where_it_has_entities_that_the_new_build_does_not_know(self):
        self.write("runner.so", self.build("-DDUSTY", source=RUNNER))
        self.game({"type": "dust"}, plugins=["runner"])
        self.start("run", "game.json", "--renderer", "null", "--watch")
        self.until(lambda frame: frame["tick"] > 15)
        self.replace("game.json", '{"plugins": ["runner"]}')
        self.rebuild()
        self.until(lambda frame: "runner.so at tick" in self.errors.read_text())
        reached = self.hold_back_until(lambda frame: "cannot rewind" in self.errors.read_text())
        self.assertEqual(reached["tick"], 15)
        self.close(r"(.*reloaded.*\n)+.*cannot rewind to tick 0: .*dust.*\n")

    @needs_plugins("gltf")
    def test_it_goes_back_into_the_level_before_even_after_a_reload(self):
        def drawn(frame):
            return {entity["name"] for entity in frame["views"][0]["drawn"]} - {"me"}

        for name in "ab":
            self.write(f"{name}.gltf", json.dumps({
                "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                "nodes": [{"name": name, "extras": {"type": "prop"}}]}))
        self.write("traveller.so", self.build(source=TRAVELLER))
        self.game(CAMERA, {"type": "traveller", "name": "me", "to": "b.gltf", "at": 3},
                  plugins=["basics", "traveller"], level="a.gltf", levels=["b.gltf"])
        self.start("run", "game.json", "--renderer", "null", "--watch")
        self.until(lambda frame: drawn(frame) == {"b"})
        self.replace("traveller.so", self.build(source=TRAVELLER) + b"another build")
        self.until(lambda frame: "reloaded" in self.errors.read_text())
        self.assertEqual(drawn(self.hold_back_until(lambda frame: frame["tick"] == 0)), {"a"})
        self.x.do("key", "Return")
        self.until(lambda frame: drawn(frame) == {"b"})
        played = self.close(r".*reloaded.*\n")
        self.assertEqual(played["hash"], self.play("game.json", played["ticks"])["hash"])

    def test_the_flag_sets_how_far_it_goes(self):
        self.start_runner("--rewind", 1, "--rewind-memory", 1)
        self.until(lambda frame: frame["tick"] > 20)
        self.x.do("key", "comma", "period")  # The step shows a tick that was made early.
        oldest = self.still()["tick"] - 15
        self.assertEqual(self.hold_back_until(lambda f: f["tick"] <= oldest)["tick"], oldest)
        self.close()

    def test_it_can_be_turned_off_and_needs_a_window(self):
        self.start_runner("--rewind", 0)
        self.x.do("key", "BackSpace")
        self.after_ticks(5)
        self.close()
        self.refuse("run", "game.json", "--headless", "--rewind", 5, saying="needs a window")
