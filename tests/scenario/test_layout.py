"""The tree keeps the shape that docs/architecture.md describes."""
import json
import re
import subprocess
import unittest

from host import BUILD, SOURCE, HostTest
from source_tree import MOST_SYSTEM_USERS, SourceTree, list_symbols


def mutable_globals(library):
    listing = subprocess.check_output(["objdump", "-t", library], text=True)
    writable = re.findall(r" (?:O \.bss|O \.data(?!\.rel\.ro))\S*\s+\w+ +(.*)", listing)
    # Names with these beginnings are the compiler's: literals, and a sanitizer's records.
    return [name for name in writable if not name.startswith(("__", ".", "_asan"))]


def links_with_the_host(library):
    """What a plugin exports besides its descriptor, and what it imports from Cadre."""
    exported = [name for _, name, _ in list_symbols("--dynamic", "--defined-only", library)]
    imported = [name for _, name, _ in list_symbols("--dynamic", "--undefined-only", library)]
    return ([name for name in exported if name != "cadre_plugin_entry"] +
            [name for name in imported if name.startswith(("cadre_", "os_"))])


class Layout(unittest.TestCase):
    tree = SourceTree(SOURCE, BUILD)

    def expect_none(self, faults):
        self.assertFalse(bool(faults), "\n" + "\n".join(faults))

    def test_each_layer_of_the_runtime_uses_only_those_before_it(self):
        self.expect_none(self.tree.uses_of_later_layers())

    def test_no_folder_includes_what_is_above_it(self):
        self.expect_none(self.tree.includes_from_above())

    def test_no_include_climbs_out_of_its_folder(self):
        self.expect_none(self.tree.includes_by_path())

    def test_no_files_call_each_other_in_a_circle(self):
        self.expect_none(self.tree.circles())

    def test_kernel_reaches_the_system_only_through_os(self):
        self.expect_none(self.tree.system_calls_of_the_kernel())

    def test_few_files_outside_os_include_a_system_header(self):
        self.expect_none(self.tree.excess_users_of_system_headers())

    def test_plugin_header_pulls_in_only_the_core(self):
        self.expect_none(self.tree.excess_in_the_plugin_header())

    def test_engine_includes_no_kit(self):
        self.expect_none(self.tree.uses_of_kits_by_the_engine())

    def test_each_plugin_exports_one_symbol_and_imports_none_of_the_hosts(self):
        libraries = list((BUILD / "plugins").glob("*.so"))
        self.assertTrue(libraries)
        self.expect_none([f"{library.name} links {name}" for library in libraries
                          for name in links_with_the_host(library)])

    def test_kernel_has_no_mutable_global(self):
        self.expect_none(mutable_globals(BUILD / "kernel/libcadre-kernel.a"))


class BrokenLayout(HostTest):
    """Each rule notices its fault in a made-up tree, and passes what is allowed beside it."""

    def tree(self, files):
        """Whatever has a function in it is compiled, into one library for each top folder."""
        commands = []
        for name, text in files.items():
            path = self.write(name, text + "\n")
            if "{" in text:
                output = f"{name.split('/')[0]}.p/{path.stem}.o"
                subprocess.run(["cc", "-w", "-c", path, "-o", self.write(f"build/{output}", "")],
                               check=True)
                commands.append({"file": f"../{name}", "output": output})
        self.write("build/compile_commands.json", json.dumps(commands))
        return SourceTree(self.folder.resolve(), self.folder / "build")

    def test_a_later_layer_is_noticed_by_include_and_by_symbol(self):
        tree = self.tree({
            "hosts/runtime/meson.build": "runtime_layers = ['text', 'play']",
            "hosts/runtime/text/a.h": '#include <game/play.h>\n#include "play/b.h"',
            "hosts/runtime/text/a.c": "int play(void); int text(void) { return play(); }",
            "hosts/runtime/play/include/game/play.h": '#include "text/a.h"',
            "hosts/runtime/play/b.h": "",
            "hosts/runtime/play/b.c": "int text(void); int play(void) { return text(); }"})
        self.assertEqual([fault.split()[2] for fault in tree.uses_of_later_layers()],
                         ["game/play.h", "play/b.h", "play"])

    def test_includes_that_point_the_wrong_way_are_noticed(self):
        tree = self.tree({
            "hosts/runtime/play/include/game/play.h": "#include <kernel/world.h>",
            "kernel/include/kernel/world.h": "#include <game/play.h>\n#include <os/lock.h>",
            "os/include/os/lock.h": "",
            "kits/combat/include/cadre/combat.h": "#include <os/lock.h>",
            "plugins/ai/a.c": "#include <cadre/combat.h>\n#include <kernel/world.h>",
            "plugins/view/a.c": '#include <cadre/combat.h>\n#include "../ai/mind.h"'})
        self.assertEqual(tree.includes_from_above(),
                         ["kernel/include/kernel/world.h includes game/play.h",
                          "plugins/ai/a.c includes kernel/world.h"])
        self.assertEqual(tree.includes_by_path(), ["plugins/view/a.c includes ../ai/mind.h"])
        self.assertEqual(tree.uses_of_kits_by_the_engine(),
                         ["plugins/view/a.c includes cadre/combat.h"])

    def test_a_circle_of_three_files_is_noticed(self):
        def calling(pairs):
            return self.tree({f"plugins/{a}.c": f"int {b}(void); int {a}(void) {{ return {b}(); }}"
                              for a, b in pairs})
        self.assertEqual(calling(["ab", "bc", "cd"]).circles(), [])
        circle, = calling(["ab", "bc", "ca", "da"]).circles()
        self.assertEqual(sorted(re.findall(r"\((\w)\)", circle)), ["a", "b", "c"])

    def test_a_system_call_and_a_global_in_the_kernel_are_noticed(self):
        tree = self.tree({
            "os/pages.c": "int getpid(void); int pages(void) { return getpid(); }",
            "kernel/a.c": "int getuid(void), pages(void), count; double cbrt(double);"
                          "int f(double x) { return getuid() + pages() + cbrt(x); }"})
        self.assertEqual(tree.system_calls_of_the_kernel(), ["kernel/a.c calls getuid"])
        self.assertEqual(mutable_globals(self.folder / "build/kernel.p/a.o"), ["count"])

    def test_one_user_of_system_headers_too_many_is_noticed(self):
        allowed = {f"hosts/{i}.c": "#include <sys/stat.h>" for i in range(MOST_SYSTEM_USERS)}
        allowed |= {"os/a.c": "#include <unistd.h>", "hosts/a.c": "#include <stdio.h>"}
        self.assertEqual(self.tree(allowed).excess_users_of_system_headers(), [])
        tree = self.tree({"plugins/a.c": "#include <unistd.h>"})
        self.assertIn("plugins/a.c includes unistd.h", tree.excess_users_of_system_headers())

    def test_a_header_that_the_core_pulls_in_is_noticed(self):
        tree = self.tree({"abi/cadre/plugin.h": "#include <cadre/world.h>",
                          "abi/cadre/world.h": "#include <cadre/renderer.h>",
                          "abi/cadre/renderer.h": ""})
        self.assertEqual(tree.excess_in_the_plugin_header(), ["renderer"])

    def test_a_plugin_that_links_with_the_host_is_noticed(self):
        library = self.compile_plugin(
            "leaky", "int cadre_tick(void), cadre_plugin_entry; int f(void) {return cadre_tick();}")
        self.assertEqual(links_with_the_host(library), ["f", "cadre_tick"])
