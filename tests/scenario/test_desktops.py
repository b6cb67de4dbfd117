"""What real desktops do to a game: they hide it, scale it, lose its display or its device."""
import json
import os
import shutil
import struct
import subprocess
import unittest

from compositor import Compositor
from fake_devices import FAKE_DEVICES
from fake_display import FAKE_DISPLAY
from host import needs_plugins
from pilot import PilotTest
from window import PATIENCE, WindowTest
from x_server import XServer

RENDERERS = "vulkan", "gl"

# It writes the controls of "walk" to a file in each frame, as a HUD would show them.
SIGN = r"""
#include <cadre/plugin.h>
#include <cadre/scene.h>

static void draw(const cadre_scene *scene, void *state) {
    FILE *file = fopen("shown.txt", "a");
    fprintf(file, "%s\n", cadre_live_bindings(scene, "walk"));
    fclose(file);
}
static const cadre_presenter_vtable presenter = {.size = sizeof presenter, .draw = draw};
CADRE_PLUGIN("sign", "1.0.0", .presenters = CADRE_LIST(&presenter),
             .actions = CADRE_ACTIONS({"walk", CADRE_ACTION_AXIS, "key:w -key:s key:1 pad:a"}))
"""


class DesktopTest(WindowTest):
    def expect_orderly_end(self, game):
        summary = json.loads(self.process.communicate(timeout=PATIENCE)[0] or "{}")
        self.assertEqual(self.process.returncode, 0, self.errors.read_text())
        self.assertIn("the window or its display has gone", self.errors.read_text())
        self.assertEqual(self.ask("dump", "end.save")["hash"],
                         self.play(game, summary["ticks"])["hash"])


@needs_plugins("render_vulkan", "render_gl")
class X11(DesktopTest):
    size = "64x64"

    def test_a_server_that_goes_away_ends_the_game_with_its_save(self):
        game = self.pilot_game()
        for renderer in RENDERERS:
            with self.subTest(renderer):
                self.x = XServer()
                self.addCleanup(self.x.stop)
                self.start("run", game, "--renderer", renderer, "--save", "end.save")
                self.x.stop()
                self.expect_orderly_end(game)

    def test_so_does_a_window_that_another_client_destroys(self):
        game = self.pilot_game()
        self.start("run", game, "--save", "end.save")
        self.x.do("windowclose", self.window)
        self.expect_orderly_end(game)

    @unittest.skipUnless(shutil.which("setxkbmap"), "needs setxkbmap")
    def test_keys_are_shown_by_the_users_layout(self):
        self.x = XServer()
        self.addCleanup(self.x.stop)
        subprocess.run(["setxkbmap", "fr"], env=self.x.environment, check=True)
        self.compile_plugin("sign", SIGN)
        self.succeed("run", self.game(plugins=["sign"]), "--renderer", "null", "--ticks", 1,
                     env=self.x.environment)
        self.assertEqual(set((self.folder / "shown.txt").read_text().splitlines()),
                         {"key:z -key:s key:1 pad:a"})


@needs_plugins("render_vulkan", "render_gl")
@unittest.skipUnless(shutil.which("sway"), "needs Sway")
class Wayland(DesktopTest):
    def setUp(self):
        super().setUp()
        self.sway = Compositor(scale=2)
        self.addCleanup(self.sway.stop)

    def desktop_environment(self):
        return {**self.sway.environment, "DISPLAY": self.x.name}

    def take_window(self):
        self.settle()

    def test_a_game_has_every_pixel_plays_on_while_hidden_and_outlives_the_compositor(self):
        game = self.pilot_game()
        for renderer in RENDERERS:
            with self.subTest(renderer):
                self.sway.do("workspace 1")
                self.start("run", game, "--renderer", renderer, "--screenshot", "last.png")
                self.assertEqual(self.x.windows_of(self.process.pid), [])
                self.sway.do("workspace 2")
                self.after_ticks(12)
                self.sway.do(f"[pid={self.process.pid}] kill")
                self.assertEqual(self.process.wait(PATIENCE), 0, self.errors.read_text())
                picture = (self.folder / "last.png").read_bytes()
                self.assertEqual(struct.unpack_from(">II", picture, 16), (320, 200))
        self.start("run", game, "--save", "end.save")
        self.sway.stop()
        self.expect_orderly_end(game)


class FailingRenderers(PilotTest):
    """Stand-ins for our two renderers, in a window that needs no desktop."""

    def setUp(self):
        super().setUp()
        self.compile_plugin("fake_devices", FAKE_DEVICES)
        self.pilot_game(providers={"cadre.platform": "fake_devices"})

    def stand_in(self, name, *flags):
        source = FAKE_DISPLAY.replace('"fake_display"', f'"render_{name}"')
        self.compile_plugin(f"drivers/render_{name}", source, "-DBUSY_POLLS=0", *flags)

    def run_game(self, *flags):
        return self.call("run", ".", "--ticks", 3, "--sound", "off", "--json", *flags,
                         env={**os.environ, "CADRE_PLUGIN_PATH": str(self.folder / "drivers")})

    def test_a_renderer_that_fails_is_restarted_and_then_replaced_unless_it_was_named(self):
        self.stand_in("vulkan", "-DFAILING_FRAME=1")
        self.stand_in("gl")
        done = self.run_game()
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stderr, 'device lost; going on with the renderer "vulkan"\n'
                                      '.*device lost; going on with the renderer "gl"\n')
        summary = json.loads(done.stdout)
        self.assertEqual((summary["renderer"], summary["hash"]), ("gl", self.play(".", 3)["hash"]))
        done = self.run_game("--renderer", "vulkan")
        self.assertEqual(done.returncode, 2)
        self.assertNotIn('"gl"', done.stderr)

    def test_the_renderer_is_told_of_the_device_and_of_vsync(self):
        self.stand_in("vulkan", "-DTELLS_TARGET")
        self.assertIn("device any, vsync on", self.run_game().stderr)
        self.assertIn("device radeon, vsync off",
                      self.run_game("--gpu", "radeon", "--vsync", "off").stderr)
