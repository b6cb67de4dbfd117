"""What all commands share, and the commands that describe the installation."""
import json
import os
import re
import shlex
import shutil
import subprocess

from host import BUILD, SOURCE, HostTest

TURRET = """
#include <cadre/plugin.h>
typedef struct { float range; uint8_t mode; CADRE_LIST_OF(cadre_vec3, 4) marks; } turret;
static const cadre_field fields[] = {
    CADRE_FIELD(turret, range, .initial = "12.5", .min = 1, .max = 50, .doc = "How far it sees"),
    CADRE_FIELD(turret, mode, .enumerators = CADRE_ENUM({"idle", 0}, {"angry", 1})),
    CADRE_LIST_FIELD(turret, marks),
};
static const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(turret, fields)};
CADRE_PLUGIN("turret", "2.1.0\\033[31m", .entity_types = CADRE_LIST(&type))
"""


class Usage(HostTest):
    def test_the_version_names_the_abi_in_the_headers(self):
        header = (SOURCE / "abi/cadre/base.h").read_text()
        major, minor = re.findall(r"#define CADRE_ABI_M\w+ (\d+)", header)
        self.assertRegex(self.succeed("--version"), rf"^cadre \d+\.\d+\.\d+, ABI {major}\.{minor}$")

    def test_every_command_has_help_with_an_example_of_its_own_flags(self):
        commands = re.findall(r"^  (\w+) ", self.succeed("--help"), re.MULTILINE)
        self.assertLessEqual({"inspect", "plugins", "schema"}, set(commands))
        for command in commands:
            text = self.succeed(command, "--help")
            self.assertEqual(text, self.succeed("help", command))
            example = shlex.split(text.split("example:")[1])
            self.assertEqual(example[:2], ["cadre", command])
            for flag in (word for word in example if word.startswith("--")):
                self.assertIn(f"\n  {flag} ", text)

    def test_wrong_usage_is_refused_with_advice(self):
        for words, saying in {
            "": "expected a command",
            "inspcet": 'did you mean "inspect"?',
            "inspect": "inspect needs MODEL",
            "inspect a b": 'did not expect "b"',
            "inspect a --jsno": 'did you mean "--json"?',
            "inspect a --json=1": "--json takes no value",
            "inspect a --clip": "--clip needs a value",
            "inspect a --clip --json": "--clip needs a value",
            "inspect a --clip 0 --time 1,5": 'expected a number such as 1.5, not "1,5"',
            "inspect a --clip 0 --time=nan": "--time: expected a number",
            "inspect a --time 1": "--time needs a --clip",
            "inspect -- --json": "--json: no such file",
        }.items():
            with self.subTest(words):
                self.refuse(*words.split(), saying=saying)

    def test_control_characters_reach_the_terminal_as_text(self):
        done = self.call("schema", self.game({"type": "\x1b[2J\n\x9b\u00fc"}))
        self.assertIn('"\\x1b[2J\\x0a\\xc2\\x9b\u00fc"', done.stderr)
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (2, "", 1))

    def test_a_failed_write_to_standard_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([BUILD / "cadre", "--help"], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"No space left", done.stderr)


class Plugins(HostTest):
    def test_ours_are_listed_with_what_they_provide_and_require(self):
        plugins = {plugin["name"]: plugin for plugin in self.ask("plugins")}
        self.assertEqual(plugins["animation"]["provides"], ["cadre.animation/1"])
        self.assertIn("cadre.assets/1", plugins["animation"]["requires"])
        self.assertEqual(sorted(plugins["basics"]["types"]), ["camera", "prop"])
        self.assertTrue(os.path.samefile(plugins["basics"]["path"], BUILD / "plugins/basics.so"))

    def test_the_search_path_comes_first_and_a_broken_library_only_warns(self):
        self.compile_plugin("turret", TURRET)
        shutil.copy(BUILD / "plugins/basics.so", self.folder)
        self.write("broken.so", "text")
        done = self.call("plugins", env={**os.environ, "CADRE_PLUGIN_PATH": str(self.folder)})
        self.assertEqual(done.returncode, 0)
        self.assertIn("broken.so", done.stderr)
        self.assertIn("turret 2.1.0\\x1b[31m", done.stdout)
        self.assertEqual(re.findall(r"^basics \S+ +(.*)", done.stdout, re.MULTILINE),
                         [str(self.folder / "basics.so")])

    def test_an_installed_tree_finds_its_own_plugins_and_games(self):
        for folder in ("bin", "lib/cadre/plugins"):
            (self.folder / folder).mkdir(parents=True)
        program = shutil.copy(BUILD / "cadre", self.folder / "bin")
        for name in ("animation", "basics", "shape_search", "spatial_bvh"):
            shutil.copy(BUILD / f"plugins/{name}.so", self.folder / "lib/cadre/plugins")
        self.write("share/cadre/games/tiny/game.json", '{"plugins": ["basics"]}')
        done = subprocess.run([program, "schema", "tiny"], capture_output=True, text=True)
        self.assertIn('"prop"', done.stdout, done.stderr)
        done = subprocess.run([program, "schema", "tinny"], capture_output=True, text=True)
        self.assertIn('did you mean "tiny"?', done.stderr)


class Schema(HostTest):
    def rules(self, *arguments):
        cases = json.loads(self.succeed("schema", *arguments))["definitions"]["entity"]["allOf"]
        return {name: case["then"] for case in cases[1:]
                for name in case["if"]["properties"]["type"]["enum"]}

    def test_it_describes_the_fields_of_a_games_types_and_prefabs(self):
        self.compile_plugin("turret", TURRET)
        rules = self.rules(self.game(plugins=["turret"], prefabs={"big": {"type": "turret"}}))
        self.assertEqual(set(rules), {"turret", "big"})
        fields = rules["big"]["properties"]
        self.assertEqual(set(fields), {"range", "mode", "marks", "type", "name", "position",
                                       "rotation", "scale", "model", "count", "scatter"})
        self.assertEqual(fields["range"], {"type": "number", "minimum": 1, "maximum": 50,
                                           "description": "How far it sees", "default": 12.5})
        self.assertEqual(fields["mode"], {"enum": ["idle", "angry"]})
        self.assertEqual(fields["marks"]["maxItems"], 4)
        self.assertEqual(fields["marks"]["items"]["minItems"], 3)
        self.assertIs(rules["big"]["additionalProperties"], False)

    def test_without_a_game_it_covers_the_installed_plugins(self):
        self.assertIn("velocity", self.rules()["prop"]["properties"])
