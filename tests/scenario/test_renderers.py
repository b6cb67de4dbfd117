"""Vulkan and OpenGL through the host: the same picture, the choice between them, and their ends."""
import json
import os
import re
import time

from fake_display import FAKE_DISPLAY
from host import BUILD, DATA, SOURCE, HostTest, needs_data, needs_plugins
from installed import InstalledTest
from picture import colour_count, distance, read_png
from window import CHECKED, DEBUG_NOTE, PATIENCE, WindowTest

NO_VULKAN = {"VK_DRIVER_FILES": "/nonexistent.json", "VK_ICD_FILENAMES": "/nonexistent.json"}
NO_OPENGL = {"MESA_GL_VERSION_OVERRIDE": "3.3"}
SOLDIER = SOURCE / "examples/crowd/soldier.glb"
STILL_LIFE = ({"type": "camera", "position": [1, 2, 3], "look_at": [0, 1, 0]},
              {"type": "prop", "model": SOLDIER}, {"type": "prop", "position": [-1, 0, 0]})


@needs_plugins("render_vulkan", "render_gl")
class Headless(HostTest):
    def assert_same_picture(self, *arguments):
        pictures, hashes = [], set()
        for renderer in "vulkan", "gl":
            done = self.call(*arguments, "--headless", "--size", "160x90", "--renderer", renderer,
                             "--screenshot", "a.png", "--json", env={**os.environ, **CHECKED})
            self.assertEqual((done.returncode, done.stderr), (0, DEBUG_NOTE * (renderer == "gl")))
            self.assertNotIn("Validation", done.stdout)
            self.assertEqual(json.loads(done.stdout)["renderer"], renderer)
            hashes.add(json.loads(done.stdout)["hash"])
            pictures.append(read_png(self.folder / "a.png"))
        self.assertEqual(len(hashes), 1)
        self.assertGreater(colour_count(pictures[0]), 200)
        self.assertLess(distance(*pictures), 0.5)

    def test_skirmish_looks_the_same_in_both(self):
        self.assert_same_picture("run", "skirmish", "--ticks", 3, "--players", 2)

    @needs_data
    def test_a_textured_and_skinned_model_looks_the_same_in_both(self):
        self.assert_same_picture("view", DATA / "models/Fox.glb", "--clip", "Run", "--time", 0.3)

    def screenshot(self, *flags, **environment):
        return self.call("run", self.game(), "--headless", "--ticks", 1, "--size", "16x16",
                         "--screenshot", "a.png", "--json", *flags,
                         env={**os.environ, **environment})

    def test_without_vulkan_opengl_takes_over_unless_vulkan_was_named(self):
        done = self.screenshot(**NO_VULKAN)
        self.assertEqual(json.loads(done.stdout)["renderer"], "gl")
        self.assertRegex(done.stderr, "using OpenGL, since Vulkan is unusable: .*no driver")
        self.assertEqual(self.screenshot("--renderer", "vulkan", **NO_VULKAN).returncode, 2)

    def test_without_either_the_error_tells_of_both(self):
        done = self.screenshot(**NO_VULKAN, **NO_OPENGL)
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, "^cadre: .*Vulkan 1.1.*OpenGL 4.1.*cadre doctor\n$")

    def test_the_doctor_examines_opengl(self):
        def examine(**environment):
            report = self.ask("doctor", env={**os.environ, "DISPLAY": "", **environment})
            return next(row for row in report if row["name"] == "opengl")

        self.assertTrue(examine()["found"])
        self.assertIn("no OpenGL 4.1", examine(**NO_OPENGL)["detail"])
        self.assertIn("no driver", examine(__EGL_VENDOR_LIBRARY_FILENAMES="/nonexistent")["detail"])

    def test_the_profile_has_the_time_on_the_device(self):
        # Of eight frames, the last two are still in flight, and OpenGL does not time the first.
        for renderer, timed in ("vulkan", 6), ("gl", 5), ("null", 0):
            self.play(self.game(), 4, "--renderer", renderer, "--size", "64x64", "--profile", "a")
            times = [event["args"]["ms"] for event in json.loads((self.folder / "a").read_text())
                     if event.get("name") == "GPU"]
            self.assertEqual(len(times), timed, renderer)
            self.assertTrue(all(0 < ms < PATIENCE * 1000 for ms in times), times)

    def test_a_lost_device_ends_the_run_with_its_cause_and_harms_no_file(self):
        shim = BUILD / "tests/unit/renderer/vulkan_shim.so"
        if not shim.exists():
            self.skipTest("the stand-in for the Vulkan loader is not built")
        (self.folder / "libvulkan.so.1").symlink_to(shim)
        old = self.folder / "a.png"
        self.play(self.game(), 1, "--size", "8x8", "--screenshot", old)
        picture = old.read_bytes()
        self.refuse("run", self.game(), "--headless", "--ticks", 9, "--renderer", "vulkan",
                    "--size", "16x16", "--screenshot", old, "--record", "a.replay",
                    saying="the device was lost",
                    env={**os.environ, "LD_LIBRARY_PATH": self.folder, "SHIM_LOST_AFTER": "5"})
        self.assertEqual(old.read_bytes(), picture)
        self.assertGreater(self.ask("replay", "a.replay", "--verify")["ticks"], 0)


@needs_plugins("render_vulkan", "render_gl")
class InAWindow(WindowTest):
    def start_still_life(self, *flags, **environment):
        self.start("run", self.game(*STILL_LIFE), "--fps", 20, *flags, **CHECKED, **environment)

    def swap(self):
        old = self.window
        self.x.do("key", "F12")
        self.until(lambda _: self.x.windows_of(self.process.pid) not in ([], [old]))
        self.take_window()

    def assert_window_shows(self, picture):
        """Below the notice at its top."""
        deadline = time.monotonic() + PATIENCE
        while (apart := distance(self.x.picture_of(self.window, 320, 200)[60:], picture[60:])) > 1:
            self.assertLess(time.monotonic(), deadline, apart)
            self.settle(2)

    def test_f12_swaps_renderers_and_changes_neither_the_picture_nor_the_game(self):
        self.play(self.game(*STILL_LIFE), 1, "--renderer", "vulkan", "--size", "320x200",
                  "--screenshot", "expected.png")
        expected = read_png(self.folder / "expected.png")
        self.assertGreater(distance(expected, expected[::-1]), 5)
        self.start_still_life()
        for _ in range(3):
            self.swap()
            self.assert_window_shows(expected)
        for size in (1, 1), (500, 30), (320, 200):
            self.x.do("windowsize", "--sync", self.window, *size)
            self.settle(3)
        self.assert_window_shows(expected)
        summary = self.close()
        self.assertEqual(summary["renderer"], "gl")
        self.assertEqual(summary["hash"], self.play("game.json", summary["ticks"])["hash"])

    def test_without_vulkan_it_plays_in_opengl_and_f12_comes_back_to_it(self):
        self.start_still_life(**NO_VULKAN)
        self.swap()
        summary = self.close(warnings='.*using OpenGL, since.*\n.*"vulkan" is unusable.*\n')
        self.assertEqual(summary["renderer"], "gl")

    def test_f12_comes_round_to_a_renderer_of_ones_own(self):
        own = self.compile_plugin("fake_display", FAKE_DISPLAY, "-DBUSY_POLLS=0")
        self.start_still_life("--renderer", own)
        for _ in range(3):
            self.swap()
        self.assertEqual(self.close()["renderer"], "fake_display")

    def test_opengl_on_a_graphics_card_is_preferred_to_vulkan_in_software(self):
        if "in software" not in self.succeed("doctor", env={**os.environ, **NO_OPENGL}):
            self.skipTest("Vulkan has a graphics card here")
        self.write(".drirc", '<driconf><device><application name="all">'
                   '<option name="force_gl_renderer" value="An Old Card"/>'
                   '</application></device></driconf>')
        self.start("run", self.game(), "--fps", 20, HOME=self.folder)
        summary = self.close(warnings=".*using OpenGL.*on the graphics card\n")
        self.assertEqual(summary["renderer"], "gl")


class Manual(InstalledTest):
    def test_the_smallest_renderer_builds_and_paints_the_horizon(self):
        page = (SOURCE / "docs/writing-a-renderer.md").read_text()
        source, commands = re.findall(r"```(?:c|sh)\n(.*?)```", page, re.S)
        self.write("roller.c", source)
        self.shell(commands.replace("--headless", "--headless --size 8x8"),
                   PKG_CONFIG_PATH=self.prefix / "lib/pkgconfig")
        picture = read_png(self.folder / "roller.png")
        self.assertEqual(colour_count(picture), 1)
        self.assertGreater(min(picture[0]), 64)
