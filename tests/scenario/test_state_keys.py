"""The keys for saves and replays, in a real window."""
from pilot import action, position
from window import WindowTest


class QuickSave(WindowTest):
    def test_f9_goes_back_to_f5_and_a_recording_follows(self):
        self.start("run", self.pilot_game(), "--renderer", "null", "--record", "a.replay",
                   XDG_DATA_HOME=self.folder)
        self.x.do("key", "F5")
        slot = "cadre/saves/*/quick.save"
        self.until(lambda frame: any(self.folder.glob(slot)))
        saved = self.ask("dump", *self.folder.glob(slot))["tick"]
        self.x.do("keydown", "d")
        self.until(lambda frame: position(frame)[0] > 0.2)
        self.x.do("keyup", "d")
        self.after_ticks()
        self.x.do("key", "F9")
        self.assertLessEqual(self.until(lambda frame: position(frame)[0] == 0)["tick"], saved + 1)
        self.after_ticks()
        played = self.close()
        self.assertEqual(self.ask("replay", "a.replay", "--verify")["hash"], played["hash"])

    def test_f9_without_a_save_says_so_and_the_game_goes_on(self):
        self.start("run", self.pilot_game(), "--renderer", "null", "--quick-save", "none.save")
        self.x.do("key", "F9")
        self.until(lambda frame: "none.save: No such file" in self.errors.read_text())
        self.after_ticks()


class Replay(WindowTest):
    def test_pause_seek_speed_and_the_free_camera_leave_the_game_as_recorded(self):
        script = "--input", self.script(action(0.1, "move", 0.001))
        self.play(self.pilot_game(), 9000, *script, "--record", "a.replay")
        self.start("replay", "a.replay", "--renderer", "null")
        self.x.do("key", "comma", "Home")
        self.until(lambda frame: frame["tick"] == 0)
        self.x.do("key", "Right", "Right", "Right", "Left", "period")
        self.until(lambda frame: frame["tick"] == 301)
        self.assertEqual(self.settle()["tick"], 301)

        self.x.do("key", "F4", "keydown", "Shift_L", "keydown", "d")
        self.until(lambda frame: frame["views"][0]["drawn_count"] == 0)
        self.x.do("keyup", "d", "keyup", "Shift_L", "key", "F4", *["bracketright"] * 3, "comma")
        self.until(lambda frame: frame["tick"] > 330)
        summary = self.close()
        self.assertEqual(summary["hash"], self.play("game.json", summary["ticks"], *script)["hash"])
