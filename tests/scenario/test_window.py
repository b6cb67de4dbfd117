"""A real window on a private X server, followed through the trace that it writes as it plays."""
import ctypes.util
import math
import struct
import time
import unittest

from fake_display import FAKE_DISPLAY
from host import SOURCE, needs_plugins
from pilot import position
from window import CHECKED, WindowTest


class Controls(WindowTest):
    def start_pilot(self, **keys):
        self.start("run", self.pilot_game(**keys), "--renderer", "null")

    def test_keys_and_the_mouse_drive_player_0(self):
        self.start_pilot()
        self.x.do("key", "--delay", 20, "space", "space", "space", "click", 1, "keydown", "d")
        self.until(lambda frame: position(frame)[0] > 0.2)
        self.x.do("keyup", "d", "mousemove_relative", 40, 0)
        self.until(lambda frame: math.isclose(position(frame)[1], -40 * 0.0025, abs_tol=1e-3))
        self.assertEqual(position(self.after_ticks()), position(self.after_ticks()))
        self.assertEqual(self.close()["counters"]["presses"], 4)

    def test_escape_frees_the_mouse_and_the_click_that_takes_it_back_does_not_fire(self):
        self.start_pilot()
        self.x.do("key", "Escape")
        self.settle()
        self.x.do("mousemove_relative", 40, 0)
        self.assertEqual(position(self.after_ticks())[1], 0)
        self.x.do("click", 1)
        self.settle()
        self.x.do("mousemove_relative", 40, 0)
        self.until(lambda frame: position(frame)[1] < 0)
        self.assertEqual(self.close()["counters"]["presses"], 0)

    def test_a_games_bindings_replace_the_defaults_and_the_hosts_keys(self):
        self.start_pilot(bindings={"fire": "key:comma"})
        self.x.do("key", "space", "space", "comma")
        self.after_ticks()
        self.assertEqual(self.close()["counters"]["presses"], 1)

    def test_losing_the_focus_lets_go(self):
        self.start_pilot()
        self.x.do("keydown", "d")
        self.addCleanup(self.x.do, "keyup", "d")
        self.until(lambda frame: position(frame)[0] > 0)
        self.x.do("windowunmap", "--sync", self.window, "windowmap", "--sync", self.window,
                  "keyup", "d")
        self.after_ticks()
        self.assertEqual(position(self.after_ticks()), position(self.after_ticks()))
        self.close()

    def test_pause_single_step_and_slow_motion(self):
        self.start_pilot()
        self.x.do("key", "comma")
        paused = self.settle()
        self.assertEqual(self.settle()["time"], paused["time"])
        self.x.do("key", "period", "period")
        self.assertAlmostEqual(self.settle()["time"], paused["time"] + 2 / 15, places=7)
        began = time.monotonic()
        self.x.do("key", "bracketleft", "bracketleft", "bracketleft", "Pause")
        passed = self.settle(30)["time"] - paused["time"] - 2 / 15
        self.assertTrue(0 < passed < (time.monotonic() - began) / 4, passed)
        self.close()

    def test_without_interpolation_the_picture_moves_by_whole_ticks(self):
        self.start("run", self.pilot_game({"type": "prop", "name": "a", "velocity": [0.15, 0, 0]}),
                   "--renderer", "null")
        self.x.do("key", "F6")
        self.settle()
        for frame in (self.next_frame() for _ in range(10)):
            self.assertAlmostEqual(position(frame, "a")[0], frame["tick"] / 100, places=4)
        self.close()

    def test_the_free_camera_flies_while_the_player_stands(self):
        self.start_pilot()
        self.x.do("key", "F4", "keydown", "Shift_L", "keydown", "d")
        self.until(lambda frame: frame["views"][0]["drawn_count"] == 0)
        self.x.do("keyup", "d", "keyup", "Shift_L", "key", "F4")
        self.assertEqual(position(self.until(lambda f: f["views"][0]["drawn_count"] == 1))[0], 0)
        self.close()

    def test_the_viewer_changes_clips(self):
        def joints(frame):
            return frame["views"][0]["drawn"][0]["joints"]

        self.start("view", SOURCE / "examples/crowd/soldier.glb", "--renderer", "null")
        rest = joints(self.settle())
        self.x.do("key", "Down")
        self.until(lambda frame: joints(frame) != rest)
        self.x.do("key", "Up")
        self.until(lambda frame: joints(frame) == rest)
        self.close()


class Pacing(WindowTest):
    def frame_rate(self):
        """A busy machine can only lower it."""
        first, began = self.settle(3)["frame"], time.monotonic()
        time.sleep(0.5)
        return (self.settle(1)["frame"] - first - 3) / (time.monotonic() - began)

    def test_it_never_spins_whether_shown_or_minimised(self):
        self.start("run", self.pilot_game(), "--renderer", "null")
        self.assertLess(self.frame_rate(), 100)
        self.x.do("windowunmap", "--sync", self.window)
        self.assertLess(self.frame_rate(), 30)
        self.after_ticks()
        self.close()

    def test_fps_is_a_cap_and_the_game_is_the_headless_one(self):
        game = self.pilot_game()
        self.start("run", game, "--renderer", "null", "--fps", 25)
        self.assertLess(self.frame_rate(), 35)
        summary = self.close()
        self.assertEqual(summary["hash"], self.play(game, summary["ticks"])["hash"])


class Drawing(WindowTest):
    @unittest.skipUnless(ctypes.util.find_library("GLX_mesa"), "needs Mesa's OpenGL")
    def test_a_renderer_can_ask_for_an_opengl_core_window(self):
        renderer = self.compile_plugin("fake_display", FAKE_DISPLAY, "-DOPENGL", "-DBUSY_POLLS=9")
        self.start("run", self.pilot_game(), "--renderer", renderer)
        self.assertEqual(self.close()["renderer"], "fake_display")

    @needs_plugins("render_vulkan")
    def test_four_views_survive_any_size_with_silent_validation_layers(self):
        self.start("run", self.pilot_game(), "--players", 4, "--screenshot", "last.png", **CHECKED)
        self.x.do("key", "F1", "F2", "F3", "F7", "F8", "F10")
        for step in ("windowsize", 120, 1), ("windowsize", 1, 1), ("windowunmap",), ("windowmap",):
            self.x.do(step[0], self.window, *step[1:])
            self.settle(4)
        for step in range(100):
            self.x.do("windowsize", self.window, 40 + step * 37 % 200, 30 + step * 53 % 150)
        self.x.do("windowsize", "--sync", self.window, 800, 600)
        frame = self.settle(4)
        self.assertEqual([view["drawn_count"] for view in frame["views"]], [1] * 4)
        self.x.do("windowunmap", "--sync", self.window)
        self.settle(3)
        self.assertEqual(self.close()["renderer"], "vulkan")
        self.assertEqual(struct.unpack_from(">II", (self.folder / "last.png").read_bytes(), 16),
                         (800, 600))
