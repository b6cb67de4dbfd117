"""What a stranger does with the installed package and the manual."""
import json
import re
import shutil

from host import SOURCE, HostTest
from installed import InstalledTest


class Installed(InstalledTest):
    def test_shipped_games_run_from_the_moved_tree_alone(self):
        for plugin in json.loads(self.shell("cadre plugins --json")):
            self.assertTrue(plugin["path"].startswith(str(self.prefix)), plugin)
        for game in (self.prefix / "share/cadre/games").iterdir():
            summary = json.loads(self.shell(f"cadre run {game.name} --headless --ticks 5 --json"))
            self.assertEqual(summary["hash"], self.play(game.name, 5)["hash"])

    def test_man_page_and_completion_know_every_command(self):
        page = (self.prefix / "share/man/man1/cadre.1").read_text().replace("\\", "")
        complete = (f". {self.prefix}/share/bash-completion/completions/cadre\n"
                    'COMP_WORDS=(cadre run); COMP_CWORD=%d; _cadre cadre %s\n'
                    'echo "${COMPREPLY[@]}"')
        commands = re.findall(r"^  (\w+)", self.shell("cadre --help"), re.M)
        self.assertEqual(self.shell(complete % (1, "''")).split()[2:], commands)
        self.assertEqual(self.shell(complete % (2, "--hea")), "--headless\n")
        for command in commands:
            self.assertIn(f"cadre {command}", page)
        self.assertIn(".B &--ticks N\n", page)

    def test_new_project_builds_by_its_own_commands_and_passes_its_tests(self):
        printed = self.shell("""cadre new "Kim's Game (2)" """)
        setup, compile_it, run = re.findall(r"^    (.*)", printed, re.M)
        summary = self.shell(f"{setup} >&2\n{compile_it} >&2\n{run} --headless --ticks 9 --json")
        self.assertEqual(json.loads(summary)["entities"], 4)
        self.shell(re.search(r"`(meson test .*)`", printed)[1] + " --print-errorlogs")
        self.assertTrue((self.folder / "Kim's Game (2)/build/kim_s_game_2.so").exists())

    def make_the_tutorials_edit(self, text, source):
        old, new = re.search(r"change\s`(.*?)` to `(.*?)`", text).groups()
        self.assertIn(old, source.read_text())
        source.write_text(source.read_text().replace(old, new))
        self.shell(re.search(r"`(meson test .*?)`", text)[1] + " --print-errorlogs")

    def test_tutorial_works_to_the_letter(self):
        text = (SOURCE / "docs/tutorial.md").read_text()
        for file, language, code in re.findall(r"(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", text, re.S):
            if language == "sh":
                output = self.shell(code)
            else:
                if file.endswith(".c"):
                    self.make_the_tutorials_edit(text, self.folder / file)
                self.write(file, code)
        summary, _ = json.JSONDecoder().raw_decode(output)
        self.assertGreater(summary["counters"]["turret_bursts"], 0)
        # Alone against one soldier with no mind, every shot is the turret's.
        duel = {"extends": "turret", "entities": [
            {"name": "match", "count": 0}, {"type": "trooper", "team": 1, "position": [4, 0, 6]}]}
        self.write("duel.json", json.dumps(duel))
        output = self.shell("cadre run duel.json --headless --players 0 --ticks 60 --json")
        self.assertGreater(json.loads(output)["counters"]["hits"], 3)

    def test_embedding_example_builds_and_runs(self):
        shutil.copytree(self.prefix / "share/doc/cadre/examples/embed", self.folder / "embed")
        self.build_project("embed")
        # The camera and 6 crates.
        self.assertEqual(self.shell("embed/build/embed --headless"), "7 entities\n")

    def test_cadre_is_a_subproject_and_a_server_needs_no_screen_or_sound(self):
        self.shell("cadre new rover")
        (self.folder / "rover/subprojects").mkdir()
        (self.folder / "rover/subprojects/cadre").symlink_to(SOURCE)
        build = self.folder / "rover/meson.build"
        build.write_text(build.read_text().replace("cadre = ", "subproject('cadre')\ncadre = "))
        log = self.shell("meson setup rover/build rover -Dcadre:server=true\n"
                         "meson compile -C rover/build rover")
        self.assertNotRegex(log, r"(?i)vulkan|volk|sdl|openal|epoxy")
        game = self.folder / "rover/game.json"
        self.assertEqual(self.play(game, 3)["entities"], 4)


class New(HostTest):
    def test_folder_with_files_in_it_is_left_alone(self):
        self.write("mine/meson.build", "precious")
        self.refuse("new", "mine", saying="mine: the folder is not empty")
        self.refuse("new", "mine/meson.build", saying="Not a directory")
        self.assertEqual((self.folder / "mine/meson.build").read_text(), "precious")

    def test_folder_with_the_name_of_a_shipped_game_is_run_by_its_path(self):
        self.assertIn(" run ./towers --watch", self.succeed("new", "towers"))

    def test_name_that_is_taken_or_unusable_is_changed(self):
        for folder, name in (("basics", "my_basics"), ("test", "my_test"), ('"\n', "my_plugin")):
            self.succeed("new", folder)
            source = (self.folder / folder / f"{name}.c").read_text()
            self.assertIn(f'CADRE_PLUGIN("{name}"', source)
