"""The base of tests that run `cadre conform` on the plugins of this folder."""
import json
import os

from host import BUILD, HostTest


def library(family):
    return BUILD / "tests/abi" / f"{family}.so"


def with_fault(fault):
    """A sanitized host would report a crash itself, and slowly."""
    return {"env": os.environ | {"FAULT": fault, "ASAN_OPTIONS": "handle_segv=0"}}


class ConformTest(HostTest):
    def conform(self, plugin, *flags, fault=""):
        """Returns the checks by name, once the totals and the exit status agree with them."""
        done = self.call("conform", plugin, *flags, "--json", **with_fault(fault))
        self.assertIn(done.returncode, (0, 1), done.stderr)
        report = json.loads(done.stdout)
        results = [check["result"] for check in report["checks"]]
        for result in ("passed", "failed", "skipped"):
            self.assertEqual(report[result], results.count(result))
        self.assertEqual(done.returncode, int("failed" in results))
        return {check["name"]: check for check in report["checks"]}

    def those(self, result, checks):
        """The details, by name, of the checks that have one result."""
        return {name: each["detail"] for name, each in checks.items() if each["result"] == result}
