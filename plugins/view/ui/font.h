// The overlay's TrueType font, rasterised into one atlas for each size in use.
#pragma once

#include "storage/key_map.h"

#include <cadre/assets.h>
#include <cadre/renderer.h>

#define LARGEST_GLYPHS 96

/// In pixels from the pen, which is on the baseline.
typedef struct glyph {
    uint32_t code_point;
    int16_t left, top, width, height;
    uint16_t atlas_x, atlas_y;
    float advance;
} glyph;

typedef struct atlas {
    uint32_t line_height, side;
    float ascent;
    uint8_t *pixels;
    uint32_t pen_x, pen_y, row_height; ///< Where the next glyph is packed.
    CADRE_ARRAY(glyph) glyphs;
    key_map by_code_point;
    bool stale; ///< The texture lacks some of the pixels.
    cadre_texture texture;
} atlas;

typedef struct font {
    const cadre_host *host;
    const cadre_assets *assets;
    const cadre_renderer *renderer;
    const cadre_asset *chosen; ///< The setting, which may be the null asset.
    bool searched;
    uint8_t *file;
    struct stbtt_fontinfo *info; ///< Null if no font was found.
    atlas *atlases[LARGEST_GLYPHS + 1];
    CADRE_ARRAY(cadre_texture) retired; ///< Replaced, but perhaps still used by this frame's quads.
} font;

/// The atlas nearest to a line height; null without a font.
atlas *font_atlas(font *face, float line_height);

/// Rasterised on first use, which may move the others in a full atlas. Null if there is no room.
const glyph *font_glyph(font *face, atlas *self, uint32_t code_point);

/// Holds every glyph so far.
cadre_texture font_texture(font *face, atlas *self);

void font_begin_frame(font *face);

/// Forgets the textures, after destroying them if the renderer is still there.
void font_unload(font *face);

void font_free(font *face);
