"""The example with its own Representation builds with one command and leaves the game alone."""
import shutil

from host import SOURCE, HostTest

EXAMPLE = SOURCE / "examples" / "fireworks"


class FireworksTest(HostTest):
    def setUp(self):
        super().setUp()
        self.compile_plugin("fireworks", (EXAMPLE / "fireworks.c").read_text(), "-Wall", "-Werror")
        shutil.copy(EXAMPLE / "game.json", self.folder)

    def test_rockets_without_a_model_are_drawn(self):
        frames = self.trace(".", 60)
        self.assertEqual({frame["views"][0]["drawn_count"] for frame in frames}, {6})

    def test_effects_do_not_change_the_game(self):
        hashes = {self.play(".", 60, *flags)["hash"]
                  for flags in ((), ("--fps", 144), ("--size", "160x90"))}
        self.assertEqual(len(hashes), 1)
