"""What was built against a release, or stored with one, works with this version."""
import json
import shutil
import subprocess
import sys

from host import BUILD, SOURCE, HostTest, needs_plugins

sys.path.append(str(SOURCE / "tests/released"))
import contract  # noqa: E402

RELEASES = sorted(path.parent for path in SOURCE.glob("tests/released/*/contract.txt"))


class Headers(HostTest):
    def test_they_keep_what_each_release_promised(self):
        now = contract.describe_all() | contract.describe_flags(BUILD / "cadre")
        self.assertTrue(RELEASES)
        for release in RELEASES:
            promised = contract.read(release / "contract.txt")
            self.assertEqual(list(contract.breaches(promised, now)), [])

    def test_each_kind_of_break_is_noticed_and_growth_is_not_one(self):
        shutil.copytree(SOURCE / "abi", self.folder / "abi")
        before = contract.describe_all([self.folder / "abi"], [])
        for header, old, new in (
                ("audio", "float gain; ", "int32_t gain; "),
                ("audio", "cadre.audio/1", "cadre.audio/2"),
                ("collision", "} cadre_triangle;", "float area;\n} cadre_triangle;"),
                ("mesh", "CADRE_POINTS,", "CADRE_STRIPS, CADRE_POINTS, CADRE_FANS,"),
                ("session", "#define CADRE_MAX_SLOT 64", "#define CADRE_MAX_SLOT 128"),
                ("session", "(*ask)(void *self, uint32_t", "(*ask)(void *self, uint64_t"),
                ("world", "} cadre_query;", "bool hollow;\n} cadre_query;"),
                ("world", "void cadre_snap(", "void cadre_jump("),
                ("world", '"cadre.level_entered"', '"cadre.entered"'),
                ("model", "CADRE_NO_INDEX UINT32_MAX", "CADRE_NO_INDEX INT32_MAX"),
                ("window", "} cadre_window;", "void *more;\n} cadre_window;")):
            path = self.folder / f"abi/cadre/{header}.h"
            self.assertIn(old, path.read_text())
            path.write_text(path.read_text().replace(old, new))
        found = contract.breaches(before, contract.describe_all([self.folder / "abi"], []))
        self.assertEqual({breach.split()[1] for breach in found},
                         {"cadre_sound.gain", "CADRE_AUDIO", "cadre_triangle", "CADRE_POINTS",
                          "CADRE_MAX_SLOT", "cadre_session.ask", "cadre_query.hollow",
                          "cadre_snap", "cadre_level_entered", "CADRE_NO_INDEX"})


@needs_plugins("skirmish", "navigation", "jeep", "towers")
class PluginsAndFiles(HostTest):
    def each_release(self):
        """Puts its game and its plugins, built from its own headers, in the test's folder."""
        for release in RELEASES:
            shutil.copytree(release / "game", self.folder, dirs_exist_ok=True)
            for plugin in (release / "plugins").iterdir():
                subprocess.run(["cc", "-shared", "-fPIC", "-ffp-contract=off", *plugin.glob("*.c"),
                                f"-I{release}/include", "-o", self.folder / f"{plugin.name}.so"],
                               check=True)
            yield release

    def fields(self, save):
        return {(entity["type"], *entity["id"]): entity["fields"]
                for entity in self.ask("dump", save)["entities"]}

    def check_that_the_jeep_was_driven(self, *command):
        self.succeed(*command, "--headless", "--save", "new.save")
        jeep, = (fields for key, fields in self.fields("new.save").items() if key[0] == "jeep")
        self.assertGreater(jeep["speed"], 5)

    def check_that_the_game_plays(self):
        self.check_that_the_jeep_was_driven("run", "game.json", "--ticks", 45, "--synctest",
                                            "--input", "drive.jsonl",
                                            "--renderer", "./render_null.so")
        self.write("towers.json", json.dumps({"extends": "towers", "plugins": ["./towers.so"]}))
        self.assertGreater(self.play("towers.json", 90)["view"]["drawn"], 0)

    def check_that_the_save_opens_whole(self):
        done = self.call("run", "game.json", "--headless", "--ticks", 0, "--load", "drive.save",
                         "--save", "loaded.save")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        loaded = self.fields("loaded.save")
        for entity in json.loads((self.folder / "drive.json").read_text())["entities"]:
            now = loaded[entity["type"], *entity["id"]]
            self.assertEqual({name: now.get(name) for name in entity["fields"]}, entity["fields"])

    def test_they_work_in_this_host(self):
        for release in self.each_release():
            with self.subTest(release.name):
                self.check_that_the_game_plays()
                self.check_that_the_save_opens_whole()
                # Short of the last keyframe, so that only the inputs can have got it there.
                self.check_that_the_jeep_was_driven("replay", "drive.replay", "--ticks", 44)
