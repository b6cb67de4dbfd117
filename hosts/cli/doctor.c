// cadre doctor: tries what a game needs of this machine, and says how to get what is missing.
#include "output.h"
#include "play/providers.h"

#include "text/json_values.h"
#include <game/game.h>
#include <os/folders.h>

#include <stdlib.h>

/// Each writes what it found, or else what is wrong.
typedef bool examination(cadre_game *game, cadre_error *finding);

static bool examine_processor(cadre_game *game, cadre_error *finding) {
    const cadre_host *host = cadre_registry_host(cadre_game_registry(game));
    cadre_fail(finding, "%u threads, %s", host->thread_count,
               host->simd == CADRE_SIMD_AVX2 ? "AVX2" : "no AVX2");
    return true;
}

static const char *name_system(uint32_t system) {
    if (system == CADRE_SYSTEM_X11) {
        return "X11";
    }
    return system == CADRE_SYSTEM_WAYLAND ? "Wayland" : "neither X11 nor Wayland";
}

static bool examine_display(cadre_game *game, cadre_error *finding) {
    cadre_platform platform;
    if (!provider_load_platform(game, &platform, finding)) {
        return false;
    }
    cadre_window_desc desc = {
        .size = sizeof desc, .width = 64, .height = 64, .title = "cadre doctor"};
    const cadre_window *window = platform.open_window(platform.self, &desc, finding);
    if (!window) {
        return false;
    }
    uint32_t pads = 0;
    for (cadre_device_event event = {.size = sizeof event};
         platform.next_event(platform.self, &event);) {
        pads += event.kind == CADRE_DEVICE_PAD_ADDED;
    }
    cadre_fail(finding, "%s, %u gamepads", name_system(window->system), pads);
    platform.close_window(platform.self);
    return true;
}

static bool examine_renderer(cadre_game *game, const char *name, cadre_error *finding) {
    cadre_renderer_info info;
    if (!provider_probe_renderer(game, name, &info, finding)) {
        return false;
    }
    cadre_fail(finding, "%s%s", info.device, info.software ? ", in software and so slow" : "");
    return true;
}

static bool examine_vulkan(cadre_game *game, cadre_error *finding) {
    return examine_renderer(game, "vulkan", finding);
}

static bool examine_opengl(cadre_game *game, cadre_error *finding) {
    return examine_renderer(game, "gl", finding);
}

static bool has_socket(const char *name) {
    const char *folder = getenv("XDG_RUNTIME_DIR");
    return folder && cadre_path_exists(cadre_path_join(folder, name).text);
}

/// ALSA names a device that plays "pcmC0D0p".
static bool has_sound_card(void) {
    cadre_folder_listing devices;
    cadre_folder_list("/dev/snd", &devices);
    bool found = false;
    for (uint32_t i = 0; i < devices.count; i++) {
        const char *name = devices.names[i];
        found |= strncmp(name, "pcm", 3) == 0 && name[strlen(name) - 1] == 'p';
    }
    cadre_folder_listing_free(&devices);
    return found;
}

/// Opening a device could click or stall, so this only looks for one.
static const char *find_sound_output(void) {
    if (has_socket("pipewire-0")) {
        return "PipeWire";
    }
    if (getenv("PULSE_SERVER") || has_socket("pulse/native")) {
        return "PulseAudio";
    }
    return has_sound_card() ? "ALSA" : NULL;
}

static bool examine_sound(cadre_game *game, cadre_error *finding) {
    if (!cadre_game_load_plugin(game, "audio_openal", finding)) {
        return false;
    }
    const char *output = find_sound_output();
    cadre_fail(finding, "%s", output ? output : "there is no sound server or sound card");
    return output != NULL;
}

static bool examine_compiler(cadre_game *game, cadre_error *finding) {
    (void)game;
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        cadre_fail(finding, "%.*s/cc", length, folder);
        if (cadre_path_is_file(finding->message)) {
            return true;
        }
        folder += length + (folder[length] == ':');
    }
    return cadre_fail(finding, "there is no cc on the PATH");
}

static const struct {
    const char *name;
    examination *examine;
    const char *remedy;
} subjects[] = {
    {"processor", examine_processor, NULL},
    {"display", examine_display,
     "Start from a desktop, with libsdl2-2.0-0 installed; or play with --headless."},
    {"vulkan", examine_vulkan,
     "Install libvulkan1 and your GPU's driver; mesa-vulkan-drivers also works without a GPU."},
    {"opengl", examine_opengl,
     "Needed only without Vulkan. Install libepoxy0, libegl1 and libgl1-mesa-dri."},
    {"sound", examine_sound, "Games play silently. Install libopenal1, and a sound server."},
    {"compiler", examine_compiler, "Needed only to write plugins. Install build-essential."},
};

static cli_status doctor(const cli_arguments *arguments, cadre_error *error) {
    cadre_game_options options = {
        .game = "doctor", .installed_plugins_only = true, .text = "{\"plugins\": []}"};
    cadre_game *game = cadre_game_open(&options, error);
    if (!game) {
        return CLI_REFUSED;
    }
    bool as_json = cli_has(arguments, "--json");
    json_t *report = as_json ? json_array() : NULL;
    for (uint32_t i = 0; i < CADRE_COUNT(subjects); i++) {
        cadre_error finding;
        bool found = subjects[i].examine(game, &finding);
        if (as_json) {
            report = cadre_json_append(report, json_pack("{s:s, s:b, s:o, s:s?}", "name",
                                                         subjects[i].name, "found", found, "detail",
                                                         cadre_json_text(finding.message), "remedy",
                                                         found ? NULL : subjects[i].remedy));
            continue;
        }
        cli_print("%-10s %-8s %s", subjects[i].name, found ? "ok" : "missing", finding.message);
        if (!found) {
            cli_print("%-19s %s", "", subjects[i].remedy);
        }
    }
    cadre_game_close(game);
    return as_json ? cli_print_json(report, error) : CLI_DONE;
}

const cli_command cli_doctor_command = {
    .name = "doctor",
    .summary = "Says what this machine has and lacks, and how to get it.",
    .example = "cadre doctor",
    .flags = CLI_FLAG_TABLES(CLI_FLAGS({"--json", CLI_SWITCH, .help = "print it as JSON"})),
    .run = doctor,
};
