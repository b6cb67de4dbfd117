"""Runs unittest modules, classes or methods by name, and reports them as TAP, which meson reads."""
import sys
import unittest


def main():
    tests = unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:])
    names = []

    class Result(unittest.TextTestResult):
        def startTest(self, test):
            names.append(test.id())
            super().startTest(test)

    result = unittest.TextTestRunner(resultclass=Result).run(tests)
    # A subtest or a class's set-up is reported under its parent's name, or under a name of its own.
    failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    skipped = {test.id(): reason for test, reason in result.skipped}
    names += sorted((failed | set(skipped)) - set(names))
    for number, name in enumerate(names, 1):
        note = f" # SKIP {skipped[name]}" if name in skipped else ""
        print(f"{'not ok' if name in failed else 'ok'} {number} {name}{note}")
    print(f"1..{len(names)}")
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
