"""One small entity plugin, built by other compilers and in C++; and the headers on their own."""
import subprocess

from host import SOURCE, HostTest

SOURCES = SOURCE / "tests/scenario/languages"


class Languages(HostTest):
    def swing(self, source, *compiler):
        subprocess.run([*compiler, "-shared", "-fPIC", f"-I{SOURCE}/abi", SOURCES / source,
                        "-o", self.folder / "pendulum.so"], check=True)
        game = self.game({"type": "pendulum", "name": "a"}, plugins=["pendulum"])
        summary = self.play(game, 23, "--save", "end.save")
        fields = self.ask("dump", "end.save")["entities"][0]["fields"]
        self.assertAlmostEqual(fields["position"][0], 10 - 10 + 3, 4)
        self.assertEqual((fields["way"], fields["turns"]), ("out", [10, 20]))
        return summary["hash"]

    def test_cpp20_plugin_plays_the_same_game_as_c(self):
        self.assertEqual(self.swing("pendulum.cpp", "c++", "-std=c++20", "-Wall", "-Werror"),
                         self.swing("pendulum.c", "cc"))

    def test_tcc_plugin_plays_the_same_game_as_cc(self):
        self.assertEqual(self.swing("pendulum.c", "tcc"), self.swing("pendulum.c", "cc"))

    def test_headers_stand_alone_as_c11_and_compile_as_cpp17(self):
        lines = [f"#include <cadre/{header.name}>\n" for header in SOURCE.glob("abi/cadre/*.h")]
        strictly = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", f"-I{SOURCE}/abi"]
        alone = [self.write(f"{number}.c", line) for number, line in enumerate(lines)]
        subprocess.run(["cc", "-std=c11", *strictly, *alone], check=True)
        together = self.write("all.cpp", "".join(lines))
        subprocess.run(["c++", "-std=c++17", *strictly, together], check=True)
