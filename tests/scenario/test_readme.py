"""The README's plugin, built and run by the README's own commands."""
import re
import shlex
import subprocess

from host import SOURCE, HostTest


def block(language):
    return re.search(rf"```{language}\n(.*?)```", (SOURCE / "README.md").read_text(), re.S)[1]


class Readme(HostTest):
    def test_plugin_compiles_with_one_command_rises_smoothly_and_pops(self):
        self.write("balloon.c", block("c"))
        self.write("game.json", block("json"))
        for folder in ("abi", "kits", "examples"):
            (self.folder / folder).symlink_to(SOURCE / folder)
        compiler, host = map(shlex.split, block("sh").splitlines())
        subprocess.run(compiler, cwd=self.folder, check=True)
        self.assertEqual(host[:2], ["build/cadre", "run"])
        frames = self.trace(host[2], 60, "--fps", 60)
        for frame in frames[:12]:
            balloon, = frame["views"][0]["drawn"]
            self.assertAlmostEqual(balloon["position"][1], 2 * max(frame["time"] - 1 / 15, 0), 3)
        self.assertEqual(self.play(host[2], 44)["entities"], 1)
        self.assertEqual(self.play(host[2], 46)["entities"], 0)
