"""Files as people save them give the same game, or a message that names the cause."""
import json
import re
import shutil
import unicodedata
from xml.etree import ElementTree

from host import BUILD, SOURCE, HostTest, needs_plugins

YARD = SOURCE / "tests/fuzz/yard/yard.gltf"
MODEL = "Meine Modelle/T\u00fcr (2).gltf"
GAME = json.dumps({"plugins": ["basics"], "tick_rate": 20, "entities": [
    {"type": "prop", "name": "gr\u00fcne T\u00fcr", "model": MODEL, "velocity": [0.5, 0, 0]},
    {"type": "prop", "attach_to": "gr\u00fcne T\u00fcr"}]}, indent=2, ensure_ascii=False)
NASTY = 'a"b\\c\'d\n\x1b[2J\x7f\x9b<&>%s\u00fc'
CONTROLS = re.compile("[\0-\t\x0b-\x1f\x7f-\x9f]")


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@needs_plugins("gltf", "view")
class Games(HostTest):
    def setUp(self):
        super().setUp()
        self.write(MODEL, YARD.read_bytes())

    def test_every_way_of_saving_gives_the_same_game(self):
        clean = self.play(self.write("game.json", GAME), 2)["hash"]
        self.assertNotEqual(self.play(self.write("game.json", GAME.replace("0.5", "1")), 2)["hash"],
                            clean)
        everything = "// \u00c4nderung\r\n" + GAME.replace("/", "\\\\").replace("\n", "\r\n")
        for name, content in {
            "mark": GAME.encode("utf-8-sig"),
            **{encoding: GAME.encode(encoding) for encoding in ("utf-16", "utf-32")},
            "big-endian": ("\ufeff" + GAME).encode("utf-16-be"),
            "crlf": GAME.replace("\n", "\r\n"),
            "cr": GAME.replace("\n", "\r"),
            "tabs": GAME.replace("  ", "\t"),
            "comments": "// a\n" + GAME.replace('"entities"', '/* b\n*/ "entities"') + "// c",
            "commas": re.sub(r"\n( *[]}])", r",\n\1", GAME),
            "backslashes": GAME.replace("/", "\\\\"),
            "dots": GAME.replace(MODEL, f"./Meine Modelle/../{MODEL}"),
            "escapes": json.dumps(json.loads(GAME), sort_keys=True).replace("/", "\\/"),
            "numbers": GAME.replace("0.5", "5E-1").replace("20", "20.0"),
            "Neues Spiel \u00e4 (2)": everything.encode("utf-16"),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.play(self.write(f"{name}.JSON", content), 2)["hash"], clean)

    def test_what_is_ambiguous_gets_its_cause(self):
        for old, new, words in (
            ("20", '"20"',
             "tick_rate: expected a number, not the text \"20\"; leave the quotes out"),
            ("0.5", '"0,5"', "write decimals with a point"),
            ("0.5", "0,5", "decimals take a point"),
            ("20", "20,5", "decimals take a point"),
            ('"entities"', '"Entities"', 'did you mean "entities"'),
            ('"velocity"', '"VELOCITY"', 'did you mean "velocity"'),
            ('"type"', '"Type"', 'did you mean "type"'),
            ('"prop"', '"Prop"', 'did you mean "prop"'),
            ('"basics"', "\u201cbasics\u201d", "plain double quotes"),
            ("Meine Modelle/T", "meine modelle/t", "letter case matters here"),
            ("Modelle/T", "Modelle\\T", "write a backslash as"),
            ("Modelle/T", "Modelle\\t", "a backslash is written"),
            ("Meine", "C:/Meine", "instead of a drive letter"),
            (MODEL, decomposed(MODEL), "accents are stored another way"),
            ('to": "gr\u00fc', decomposed('to": "gr\u00fc'), "accents are stored another way"),
            ("{", "```json\n{", "Markdown"),
        ):
            with self.subTest(new):
                self.refuse("run", self.write("game.json", GAME.replace(old, new, 1)), "--headless",
                            "--ticks", 0, saying=["game.json", words])
        self.refuse("run", self.write("game.json", GAME.encode("cp1252")), "--headless",
                    saying="save the file as UTF-8")

    def test_another_format_gets_advice_wherever_a_model_is_named(self):
        for name, content in (("a.fbx", "Kaydara FBX Binary"), ("a.OBJ", "o Cube"),
                              ("a.blend", b"\x28\xb5")):
            self.write(name, content)
            game = self.game({"type": "prop", "model": name})
            for command in (("run", game, "--headless"),
                            ("run", game, "--headless", "--level", name),
                            ("view", name, "--headless"), ("inspect", name)):
                with self.subTest(command):
                    self.refuse(*command, saying=[name, "File > Export > glTF 2.0"])


@needs_plugins("gltf", "view")
class Models(HostTest):
    def yard(self, **keys):
        return self.write("yard.gltf", json.dumps({**json.loads(YARD.read_text()), **keys}))

    def test_a_missing_texture_warns(self):
        model = self.yard(images=[{"uri": "wood%201.png"}], textures=[{"source": 0}],
                          materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
        self.write("Wood 1.PNG", "")
        done = self.call("inspect", model)
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stderr,
                         'images.0.: .*"Wood 1.PNG" differs in letter case; using a placeholder')

    def test_a_property_in_another_letter_case_warns(self):
        level = self.yard(nodes=[{"name": "Crate", "mesh": 0, "extras": {"Type": "prop"}}])
        done = self.call("run", self.game(level=level), "--headless", "--ticks", 0)
        self.assertIn("Crate.Type: letter case matters here", done.stderr)

    @needs_plugins("navigation")
    def test_solid_as_a_text_or_in_another_letter_case_warns(self):
        for key, value in (("solid", "false"), ("Solid", 0)):
            with self.subTest(key):
                level = self.yard(nodes=[{"name": "Lawn", "mesh": 0, "scale": [4, 1, 4],
                                          "extras": {key: value}}])
                self.assertIn(f"Lawn.{key}: ignored", self.call("bake", level).stderr)


@needs_plugins("gltf", "view")
class Names(HostTest):
    def output_of(self, *arguments):
        done = self.call(*arguments)
        self.assertNotRegex(done.stdout + done.stderr, CONTROLS)
        self.assertNotIn("\n\\x1b", done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_an_entity_keeps_its_name_in_json_and_cannot_drive_a_terminal(self):
        game = self.game({"type": "prop", "name": NASTY})
        frame, = self.trace(game, 0, "--save", "a.save")
        self.assertEqual(frame["views"][0]["drawn"][0]["name"], NASTY)
        dumped = json.loads(self.output_of("dump", "a.save", "--json"))
        self.assertEqual(dumped["entities"][0]["name"], NASTY)
        moved = self.game({"type": "prop", "name": NASTY, "position": [1, 0, 0]})
        self.play(moved, 0, "--save", "b.save")
        json.loads(self.output_of("diff", "a.save", "b.save", "--json"))
        for command in (("dump", "a.save"), ("diff", "a.save", "b.save"), ("run", NASTY), (NASTY,),
                        ("run", self.game({"type": NASTY}), "--headless")):
            with self.subTest(command):
                self.assertIn("\\x1b[2J\\x7f\\xc2\\x9b<&>%s\u00fc", self.output_of(*command))

    def test_so_does_a_material(self):
        model = self.write(f"{NASTY}.gltf".replace("\\", ""), json.dumps(
            {"asset": {"version": "2.0"}, "materials": [{"name": NASTY}],
             "nodes": [{"name": NASTY}]}))
        self.assertEqual(json.loads(self.output_of("inspect", model, "--json"))["materials"],
                         [NASTY])
        self.assertIn("\\x1b[2J", self.output_of("inspect", model))

    def test_so_does_a_library_in_a_report(self):
        name = NASTY.replace("\\", "") + ".so"
        self.write(name, (BUILD / "plugins/basics.so").read_bytes())
        command = "conform", f"./{name}", "--only", "plugin.opens"
        self.assertIn("\\x1b[2J", self.output_of(*command, "--junit", "report.xml"))
        self.assertIn(name, json.loads(self.output_of(*command, "--json"))["checks"][0]["path"])
        suite, = ElementTree.parse(self.folder / "report.xml").getroot()
        self.assertIn(name.replace("\x1b[2J\x7f", "\\x1b[2J\\x7f"), suite.get("file"))

    def test_a_project_is_named_in_plain_letters(self):
        self.output_of("new", NASTY)
        odd = {path.name: path.read_text() for path in (self.folder / NASTY).iterdir()}
        shutil.rmtree(self.folder / NASTY)
        self.succeed("new", "a_b_c_d_2j_s")
        self.assertEqual(odd, {path.name: path.read_text()
                               for path in (self.folder / "a_b_c_d_2j_s").iterdir()})
