"""The arrows of the architecture: hosts -> kernel -> abi <- plugins."""
import re
import subprocess
import unittest

from host import BUILD, SOURCE


def includes(folder):
    """Each include in a folder's files, as (file, bracket, header)."""
    files = [f for f in (SOURCE / folder).rglob("*") if f.suffix in (".c", ".h", ".cpp")]
    assert files
    for file in files:
        for bracket, header in re.findall(r'^#include ([<"])(.*?)[>"]', file.read_text(), re.M):
            yield file, bracket, header


def symbols(*arguments):
    listing = subprocess.run(["nm", *arguments], capture_output=True, text=True, check=True).stdout
    return [line.split()[-2:] for line in listing.splitlines() if len(line.split()) > 1]


class Layout(unittest.TestCase):
    def test_abi_and_kernel_include_nothing_above_them(self):
        for folder, forbidden in (("abi", ("kernel/", "game/")), ("kernel", ("game/",))):
            for file, _, header in includes(folder):
                with self.subTest(file=file, header=header):
                    self.assertFalse(header.startswith(forbidden) or ".." in header)
                    if header.startswith("cadre/"):
                        self.assertTrue((SOURCE / "abi" / header).exists())

    def test_plugins_and_examples_include_only_what_a_stranger_can(self):
        for file, _, header in [*includes("plugins"), *includes("examples")]:
            with self.subTest(file=file, header=header):
                if "embed" not in file.parts:
                    self.assertFalse(header.startswith(("kernel/", "game/", "/")) or ".." in header)

    def test_each_plugin_exports_one_symbol_and_imports_none_of_the_hosts(self):
        libraries = list((BUILD / "plugins").glob("*.so"))
        self.assertTrue(libraries)
        for library in libraries:
            with self.subTest(library=library.name):
                exported = [name for _, name in symbols("-D", "--defined-only", library)]
                self.assertEqual(exported, ["cadre_plugin_entry"])
                imported = [name for _, name in symbols("-D", "--undefined-only", library)]
                self.assertFalse([name for name in imported if name.startswith("cadre_")])

    def test_kernel_has_no_mutable_global(self):
        listing = subprocess.run(["objdump", "-t", BUILD / "kernel/libcadre-kernel.a"],
                                 capture_output=True, text=True, check=True).stdout
        self.assertIn("cadre_world_create", listing)
        writable = re.findall(r" O (?:\.t?bss|\.t?data(?!\.rel\.ro))\S*\s+\w+ +(.*)", listing)
        # Names with these beginnings are the compiler's: literals, and a sanitizer's records.
        ours = [name for name in writable if not name.startswith(("__", ".", "_asan"))]
        self.assertEqual(ours, [])
