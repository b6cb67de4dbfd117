"""A window with no screen: a test makes its events and sees its picture, frame by frame."""
import json
import os
import subprocess
import threading

from host import BUILD, HostTest

PATIENCE = 120

# A line of stdin is an event, and an empty one ends a frame's. A line of stdout is a picture.
FAKE_DEVICES = r"""
#include <cadre/platform.h>
#include <cadre/plugin.h>
#include <cadre/renderer.h>

typedef struct { cadre_window window; uint32_t width, height; bool captured, types, heard; } desk;

static const cadre_window *open_window(void *self, const cadre_window_desc *desc, cadre_error *e) {
    *(desk *)self = (desk){{sizeof(cadre_window)}, desc->width, desc->height};
    return self;
}
static void describe_window(void *self, cadre_window_state *state) {
    state->width = ((desk *)self)->width;
    state->height = ((desk *)self)->height;
}
static bool next_event(void *self, cadre_device_event *event) {
    char line[128];
    *event = (cadre_device_event){sizeof *event};
    bool *heard = &((desk *)self)->heard; // The host may ask twice before it draws.
    *heard = *heard || !fgets(line, sizeof line, stdin) ||
             sscanf(line, "%u %u %f %u %f %f %31s", &event->kind, &event->control, &event->value,
                    &event->pad, &event->cursor.x, &event->cursor.y, event->text) <= 0;
    return !*heard;
}
static void capture_mouse(void *self, bool on) { ((desk *)self)->captured = on; }
static void accept_text(void *self, bool on) { ((desk *)self)->types = on; }

static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    const cadre_render_view *view = frame->views[0];
    const cadre_camera *eye = &view->camera;
    printf("{\"captured\": %d, \"types\": %d, \"fov\": %f, \"eye\": [%f, %f, %f], \"blended\": [",
           ((desk *)self)->captured, ((desk *)self)->types, eye->fov, eye->position.x,
           eye->position.y, eye->position.z);
    const char *comma = "";
    for (const cadre_draw *d = view->blended; d < view->blended + view->blended_count; d++) {
        for (uint32_t i = 0; i < d->instance_count; i++, comma = ",") {
            const cadre_instance *it = &frame->instances[d->first_instance + i];
            printf("%s{\"x\": %.2f, \"z\": %.2f, \"width\": %.2f, "
                   "\"tint\": [%.2f, %.2f, %.2f, %.2f]}",
                   comma, it->world.m[0][3], it->world.m[2][3], it->world.m[0][0],
                   it->tint[0] / 65535., it->tint[1] / 65535., it->tint[2] / 65535.,
                   it->tint[3] / 65535.);
        }
    }
    puts("]}");
    ((desk *)self)->heard = false;
    return fflush(stdout) == 0;
}

static bool start(void *self, const cadre_render_target *target, cadre_error *e) { return true; }
static void stop(void *self) {}
static void describe(void *self, cadre_renderer_info *info) {}
#define RESOURCE(kind) \
    static cadre_##kind kind(void *self, const cadre_##kind##_desc *desc, cadre_error *error) { \
        return (cadre_##kind){1}; \
    } \
    static void drop_##kind(void *self, cadre_##kind handle) {}
RESOURCE(mesh) RESOURCE(texture) RESOURCE(material)

static const cadre_platform platform = {
    .size = sizeof platform, .open_window = open_window, .close_window = stop,
    .describe_window = describe_window, .next_event = next_event, .capture_mouse = capture_mouse,
    .accept_text = accept_text};
static const cadre_renderer renderer = {
    .size = sizeof renderer, .start = start, .stop = stop, .describe = describe, .draw = draw,
    .create_mesh = mesh, .create_texture = texture, .create_material = material,
    .destroy_mesh = drop_mesh, .destroy_texture = drop_texture, .destroy_material = drop_material};

CADRE_PLUGIN("fake_devices", "1.0.0", .context_size = sizeof(desk),
             .provides = CADRE_PROVIDES({CADRE_PLATFORM, &platform}, {CADRE_RENDERER, &renderer}))
"""

# From <cadre/platform.h>.
CONTROL, REPEAT, TEXT, PAD_ADDED, PAD_REMOVED, FOCUS_LOST, CLOSE = range(1, 8)
KEY_1, ENTER, ESCAPE, BACKSPACE, SPACE, FASTER, COMMA = 30, 40, 41, 42, 44, 48, 54
LEFT_BUTTON, MIDDLE_BUTTON, RIGHT_BUTTON, WHEEL_UP, MOUSE_X = 256, 257, 258, 261, 263
PAD_A, PAD_B, PAD_X, PAD_START, PAD_UP, PAD_DOWN, PAD_LEFT_X = 272, 273, 274, 277, 282, 283, 286


def event(kind, control=0, value=0, pad=0, at=(0, 0), text=""):
    return f"{kind} {control} {value} {pad} {at[0]} {at[1]} {text}\n"


def tap(control, **more):
    return event(CONTROL, control, 1, **more) + event(CONTROL, control, 0, **more)


def move(at):
    return event(CONTROL, MOUSE_X, 0, at=at)


def click(at):
    return tap(LEFT_BUTTON, at=at)


class DevicesTest(HostTest):
    library = None

    def write_game(self, game):
        if not DevicesTest.library:
            DevicesTest.library = self.compile_plugin("fake_devices", FAKE_DEVICES).read_bytes()
        self.write("fake_devices.so", self.library)
        game = {**game, "providers": {"cadre.platform": "fake_devices"}}
        self.write("game.json", json.dumps(game))

    def start(self, *arguments):
        reading, writing = os.pipe()
        self.process = subprocess.Popen(
            [BUILD / "cadre", *map(str, arguments), "--renderer", "fake_devices", "--sound", "off",
             "--fps", "120", "--trace", f"/dev/fd/{writing}"], cwd=self.folder, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[writing])
        os.close(writing)
        self.traced = self.enterContext(open(reading))
        self.addCleanup(self.process.communicate)
        self.addCleanup(self.process.kill)
        watchdog = threading.Timer(PATIENCE, self.process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        return self.do()

    def frame(self, *events):
        """What the next frame shows, or None if the game has ended."""
        self.process.stdin.write("".join(events) + "\n")
        self.process.stdin.flush()
        traced = self.traced.readline()
        return json.loads(traced) | json.loads(self.process.stdout.readline()) if traced else None

    def do(self, *steps):
        """Gives each step the frames in which a press, a release and their result are shown."""
        return [self.frame(events) for step in steps or [""] for events in (step, "", "")][-1]

    def wait(self, ticks):
        end = self.frame()["tick"] + ticks
        while (frame := self.frame()) and frame["tick"] < end:
            pass
        self.assertTrue(frame, "the game has ended, or its time has stood still")
        return frame

    def is_paused(self):
        return self.frame()["time"] == self.do()["time"]

    def end(self, last=event(CLOSE)):
        """Expects the game to end on these events. It has no others, and then plays on alone."""
        self.process.communicate(last, timeout=PATIENCE)
        self.assertEqual(self.process.returncode, 0)

    def saved(self, kind, file="end.save"):
        return [e["fields"] for e in self.ask("dump", file)["entities"] if e["type"] == kind]
