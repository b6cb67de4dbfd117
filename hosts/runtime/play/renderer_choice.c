#include "renderer_choice.h"

#include "providers.h"

#define NOTICE_SECONDS 4

/// A renderer that has drawn this many frames has recovered from its last failure.
#define HEALTHY_FRAMES 600

static const cadre_host *host_of(const play_display *display) {
    return cadre_registry_host(cadre_game_registry(display->game));
}

/// By the user, or else by the game; null if by neither.
static const char *named_renderer(const play_display *display) {
    const char *name = display->options->renderer;
    return name ? name : cadre_game_provider(display->game, CADRE_RENDERER);
}

/// Mesa offers software Vulkan beside a card that is too old for the real thing.
static bool opengl_would_be_faster(const play_display *display) {
    if (display->options->headless || !display_describe_renderer(display).software) {
        return false;
    }
    cadre_renderer_info opengl;
    return provider_probe_renderer(display->game, "gl", &opengl, &(cadre_error){{0}}) &&
           !opengl.software;
}

static bool use_best(play_display *display, cadre_error *error) {
    cadre_error vulkan;
    bool vulkan_works = display_use_renderer(display, "vulkan", &vulkan);
    if (vulkan_works && !opengl_would_be_faster(display)) {
        return true;
    }
    if (display_use_renderer(display, "gl", error)) {
        cadre_warn(host_of(display), "using OpenGL, since Vulkan is unusable: %s",
                   vulkan_works ? "it draws in software, and OpenGL on the graphics card"
                                : vulkan.message);
        return true;
    }
    if (vulkan_works) {
        return display_use_renderer(display, "vulkan", error);
    }
    if (strcmp(vulkan.message, error->message) == 0) {
        return cadre_fail(error, "%s; see cadre doctor", vulkan.message);
    }
    return cadre_fail(error, "%s. %s; see cadre doctor", vulkan.message, error->message);
}

bool renderer_choose(renderer_choice *choice, cadre_error *error) {
    play_display *display = choice->display;
    const cadre_play_options *options = display->options;
    if (options->headless && !options->renderer) {
        if (!options->screenshot) {
            return display_use_renderer(display, "null", error);
        }
        display->only_captures = true;
    }
    const char *name = named_renderer(display);
    if (!name && options->gpu) {
        name = "vulkan"; // OpenGL cannot choose among devices.
    }
    return name ? display_use_renderer(display, name, error) : use_best(display, error);
}

bool renderer_swap_if_wanted(renderer_choice *choice, cadre_error *error) {
    if (!choice->swap_wanted) {
        return true;
    }
    choice->swap_wanted = false;
    play_display *display = choice->display;
    const char *named = named_renderer(display);
    const char *ring[] = {"vulkan", "gl", named};
    uint32_t current = 0;
    while (current < 2 && strcmp(display_renderer_name(display), ring[current]) != 0) {
        current++;
    }
    // The user may name ours in several ways, so they are told by what they call themselves.
    choice->has_own_renderer |= current == 2 && named;
    uint32_t count = choice->has_own_renderer ? 3 : 2;
    cadre_error skipped = {{0}};
    for (uint32_t step = 1; step <= count; step++) {
        const char *next = ring[(current + step) % count];
        if (display_use_renderer(display, next, error)) {
            notice_show(choice->notice, NOTICE_SECONDS, "renderer: %s\n%s",
                        display_renderer_name(display), skipped.message);
            return true;
        }
        cadre_fail(&skipped, "the renderer \"%s\" is unusable: %s", next, error->message);
        cadre_warn(host_of(display), "%s", skipped.message);
    }
    return false;
}

static bool restart_with(renderer_choice *choice, const char *name, const cadre_error *cause) {
    play_display *display = choice->display;
    display_close(display); // A window's OpenGL context is lost with its device.
    if (!display_use_renderer(display, name, &(cadre_error){{0}})) {
        return false;
    }
    notice_show(choice->notice, NOTICE_SECONDS, "%s; going on with the renderer \"%s\"",
                cause->message, display_renderer_name(display));
    choice->notice->warns = true;
    cadre_warn(host_of(display), "%s", choice->notice->text);
    return true;
}

bool renderer_recover(renderer_choice *choice, cadre_error *error) {
    play_display *display = choice->display;
    if (display->options->headless) {
        return false;
    }
    if (display->frames_drawn >= HEALTHY_FRAMES) {
        choice->failures = 0;
    }
    const char *other = strcmp(display_renderer_name(display), "gl") == 0 ? "vulkan" : "gl";
    const char *remedies[] = {display->renderer_plugin, other};
    uint32_t count = named_renderer(display) || display->options->gpu ? 1 : 2;
    while (choice->failures < count) {
        if (restart_with(choice, remedies[choice->failures++], error)) {
            return true;
        }
    }
    return false;
}
