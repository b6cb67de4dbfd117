"""Plays the game without a window, from scripted input, and checks the state that it ends in."""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

GAME = Path(__file__).with_name("game.json")


def cadre(*arguments: str | Path) -> Any:
    return json.loads(subprocess.check_output([sys.argv[1], *arguments, "--json"]))


class Rover(unittest.TestCase):
    def test_only_the_rover_of_the_player_who_steers_turns_right(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            script, save = Path(folder, "input.jsonl"), Path(folder, "end.save")
            script.write_text('{"time": 0, "player": 0, "action": "steer", "value": 1}\n')
            # --synctest also fails if the plugin keeps state outside its fields.
            cadre("run", GAME, "--headless", "--ticks", "15", "--synctest",
                  "--input", script, "--save", save)
            fields = {each["name"]: each["fields"] for each in cadre("dump", save)["entities"]}
        self.assertAlmostEqual(fields["first"]["heading"], 0.8 - 3, places=3)
        self.assertAlmostEqual(fields["second"]["heading"], 0.8, places=3)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
