"""<cadre/math.h> refuses the compiler flags that would make a simulation differ between builds."""
import subprocess
import unittest

from host import SOURCE


def compile_header(*flags):
    return subprocess.run(
        ["cc", "-fsyntax-only", "-x", "c", f"-I{SOURCE / 'abi'}", *flags, "-"],
        input="#include <cadre/math.h>\n", capture_output=True, text=True)


class MathHeaderTest(unittest.TestCase):
    def test_ordinary_optimisation_is_accepted(self):
        done = compile_header("-O3", "-fno-math-errno")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_fast_math_is_refused_with_a_reason(self):
        for flag in "-ffast-math", "-Ofast", "-ffinite-math-only", "-funsafe-math-optimizations":
            if "unsafe" in flag and b"clang" in subprocess.check_output(["cc", "--version"]):
                continue  # clang defines no macro for it.
            with self.subTest(flag):
                done = compile_header(flag)
                self.assertNotEqual(done.returncode, 0)
                self.assertIn("differ between builds", done.stderr)
