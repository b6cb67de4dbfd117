"""What the author of a plugin may write, and what the host tells them about it."""
import json

from host import SOURCE, needs_plugins
from installed import InstalledTest
from walker import WALKER, WalkerTest


class Declarations(WalkerTest):
    def test_the_macros_take_a_trailing_comma(self):
        self.compile_plugin("commas", """#include <cadre/plugin.h>
            typedef struct { float a, b[2]; CADRE_LIST_OF(float, 3) c; char d[4]; } thing;
            static const cadre_field fields[] = {
                CADRE_FIELD(thing, a, .initial = "7",), CADRE_ARRAY_FIELD(thing, b,),
                CADRE_LIST_FIELD(thing, c, .initial = "[1]",), CADRE_TEXT_FIELD(thing, d,)};
            static const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(thing, fields)};
            CADRE_PLUGIN("commas", "1.0.0", .entity_types = CADRE_LIST(&type),)
            """, "-std=c11", "-Wpedantic", "-Werror")
        self.play(self.game({"type": "thing"}, plugins=["commas"]), 0, "--save", "a.save")
        fields = self.ask("dump", "a.save")["entities"][0]["fields"]
        self.assertEqual([fields[name] for name in "abcd"], [7, [0, 0], [1], ""])

    def test_a_gap_is_explained_by_alignas_and_by_nothing_else(self):
        members = "int32_t steps; _Alignas(32) float energy; uint8_t mood;"
        fields = "F(steps), F(energy), F(mood)"
        game = self.walker_game({"type": "walker", "count": 3}, MEMBERS=members, FIELDS=fields,
                                STEP="if ((uintptr_t)&self->energy % 32) abort()")
        self.play(game, 2, "--save", "a.save")
        self.assertEqual(self.play(game, 2, "--load", "a.save")["hash"], self.play(game, 4)["hash"])
        self.build(MEMBERS="int32_t steps, lost[7]; float energy; uint8_t mood, also[27];",
                   FIELDS=fields)
        self.refuse("run", game, "--headless", "--ticks", 1, saying="28 bytes after steps")

    def test_a_library_beside_a_plugin_is_found_when_it_is_watched(self):
        helper = self.compile_plugin("libstride", "int stride(void) { return 1; }")
        (self.folder / "lib").mkdir()
        helper.rename(self.folder / "lib/libstride.so")
        self.compile_plugin("walkers", "int stride(void);" + WALKER, "-DSTEP=self->mood = stride()",
                            f"-L{self.folder}/lib", "-Wl,--no-as-needed,-rpath,$ORIGIN/lib",
                            "-lstride")
        game = self.game({"type": "walker"}, plugins=["walkers"])
        self.assertEqual(self.play(game, 2, "--watch")["hash"], self.play(game, 2)["hash"])
        self.assertEqual(list(self.folder.glob(".cadre*")), [])


class Names(WalkerTest):
    def spelled(self, name, *flags, **keys):
        self.compile_plugin(
            "walkers", WALKER, "-O3", "-DMEMBERS=int32_t steps; cadre_name word;",
            "-DFIELDS=F(steps), F(word)", f"-DSTEP=self->word = {name}", *flags)
        self.play(self.game({"type": "walker", **keys}, plugins=["walkers"]), 1, "--save", "a.save")
        return self.ask("dump", "a.save")["entities"][0]["fields"]["word"]

    def test_a_literal_is_spelled_even_as_the_end_of_another(self):
        self.assertEqual(self.spelled('cadre_name_of("zap")'), "zap")
        self.assertEqual(self.spelled('cadre_name_of(tick->number ? "glow" : "afterglow")'), "glow")

    @needs_plugins("gltf")
    def test_a_models_clip_is_spelled_though_no_text_names_it(self):
        self.write("soldier.glb", (SOURCE / "examples/crowd/soldier.glb").read_bytes())
        letters = ", ".join(f"{ord(letter)} * tick->number" for letter in "throw")
        self.assertEqual(self.spelled(f"cadre_name_of((char[]){{{letters}, 0}})",
                                      model="soldier.glb"), "throw")


class Verdicts(WalkerTest):
    def cause(self, *entities, **macros):
        game = self.walker_game(*entities, **macros)
        return json.loads(self.differ("run", game, "--headless", "--ticks", 9, "--threads", 4,
                                      "--synctest", "--json"))["cause"]

    def test_synctest_names_the_plugin_and_tells_a_static_from_other_causes(self):
        self.assertIn("the plugin walkers keeps state in a static variable",
                      self.cause(STEP="static int n; self->steps = ++n"))
        self.assertRegex(self.cause(STEP="self->steps = rand()"), "plugin walkers .* rand")

    def test_synctest_blames_a_race_on_the_parallel_update(self):
        # No test can make threads collide for certain, so `rand` stands in for a neighbour.
        cause = self.cause({"type": "walker", "count": 5000}, PARALLEL="true",
                           STEP="self->steps = rand()")
        self.assertIn("the plugin walkers has a parallel update whose threads race", cause)

    def test_synctest_names_a_list_that_is_overfull(self):
        cause = self.cause(MEMBERS="int32_t steps; CADRE_LIST_OF(float, 2) log;",
                           FIELDS="F(steps), CADRE_LIST_FIELD(walker, log)",
                           STEP="self->log.items[self->log.count++ % 2] = 1")
        self.assertRegex(cause, "wanda.*log: the list has a count of 3, and room for 2.*walkers")

    def test_diff_says_why_it_names_no_field(self):
        self.play(self.walker_game(), 9, "--record", "a.replay")
        self.play(self.walker_game(STEP="self->mood = tick->number > 2"), 7, "--record", "b.replay")
        self.assertRegex(self.differ("diff", "a.replay", "b.replay"), "(?s)tick 3.*--record-states")

    def test_verify_says_that_it_has_passed_and_a_mismatch_gives_both_versions(self):
        self.play(self.walker_game(), 5, "--record", "a.replay")
        self.assertIn("verified", self.succeed("replay", "a.replay", "--verify"))
        self.compile_plugin("walkers", WALKER.replace('"1.0.0"', '"1.2.0"'))
        self.assertIn("walkers differs: it is version 1.2.0 here, and 1.0.0 there",
                      self.call("replay", "a.replay", "--verify").stderr)


class Embedding(InstalledTest):
    def test_a_cxx_program_links_with_every_header_of_the_host(self):
        folder = self.prefix / "include/cadre-host"
        headers = [*folder.glob("game/*.h"), *folder.glob("kernel/*.h")]
        includes = "".join(f"#include <{path.relative_to(folder)}>\n" for path in headers)
        self.write("host.cpp", includes + "int main() { cadre_game_close(nullptr);"
                   "return cadre_kind_size(CADRE_KIND_F32) != 4; }")
        self.shell("c++ -std=c++17 host.cpp $(pkg-config --cflags --libs cadre-host) && ./a.out",
                   PKG_CONFIG_PATH=self.prefix / "lib/pkgconfig")
