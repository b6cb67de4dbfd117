"""Signals end a program that is stuck in a long load or in a plugin."""
import signal
import subprocess
import time

from host import BUILD, HostTest

# It says so when it gets stuck: while it opens if IN_OPEN, and otherwise in its third update.
STUCK = r"""
#include <cadre/plugin.h>

#include <unistd.h>

static void get_stuck(void) {
    puts("stuck");
    fflush(stdout);
    for (;;) pause();
}
static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    if (IN_OPEN) get_stuck();
    return true;
}
typedef struct { int32_t nothing; } sloth;
static const cadre_field fields[] = {CADRE_FIELD(sloth, nothing)};
static void update(const cadre_tick *tick, const cadre_batch *batch) {
    if (tick->number == 3) get_stuck();
}
static const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(sloth, fields), .update = update};
CADRE_PLUGIN("stuck", "1.0.0", .entity_types = CADRE_LIST(&type), .open = open_plugin)
"""


class Stuck(HostTest):
    def build(self, in_open):
        self.compile_plugin("stuck", STUCK, f"-DIN_OPEN={int(in_open)}")
        self.game({"type": "sloth"}, plugins=["stuck"])

    def start(self, command, *flags):
        process = subprocess.Popen([BUILD / "cadre", command, ".", *flags], cwd=self.folder,
                                   text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), "stuck\n")
        return process

    def test_one_signal_ends_a_load(self):
        self.build(in_open=True)
        processes = {signal.SIGINT: self.start("run", "--headless"),
                     signal.SIGTERM: self.start("serve", "--port", "0")}
        for number, process in processes.items():
            process.send_signal(number)
        for number, process in processes.items():
            self.assertEqual(process.wait(60), -number)

    def test_a_second_signal_ends_a_tick_and_names_the_plugin(self):
        self.build(in_open=False)
        processes = {number: self.start("run", "--headless")
                     for number in (signal.SIGINT, signal.SIGTERM)}
        for number, process in processes.items():
            process.send_signal(number)
        time.sleep(0.3)
        for number, process in processes.items():
            self.assertIsNone(process.poll())
            for _ in range(600):
                process.send_signal(number)
                if process.poll() is not None:
                    break
                time.sleep(0.1)
            self.assertEqual(process.returncode, -number)
            self.assertIn("plugin stuck was cut short in the update of type sloth at tick 3",
                          process.stderr.read())
