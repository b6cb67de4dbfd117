// Loading the plugins that draw and that open windows. Each returns null on failure.
#pragma once

#include <cadre/platform.h>
#include <cadre/renderer.h>
#include <game/game.h>

#define RENDERER_PREFIX "render_"

/// The game's choice, or else ours.
const cadre_module *provider_load_platform(cadre_game *game, cadre_platform *platform,
                                           cadre_error *error);

/// `name` is "vulkan", "gl", "null", or a plugin's name or path.
const cadre_module *provider_load_renderer(cadre_game *game, const char *name,
                                           cadre_renderer *renderer, cadre_error *error);

/// Starts a renderer off screen, which leaves any window alone, to ask what it draws on.
bool provider_probe_renderer(cadre_game *game, const char *name, cadre_renderer_info *info,
                             cadre_error *error);
