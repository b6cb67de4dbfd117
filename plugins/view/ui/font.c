// Finds a font on this machine and packs its glyphs.
#include "ui/font.h"

#include <stb/stb_truetype.h>

#define LARGEST_FILE (64 << 20)

/// Keeps a texture's smaller levels from mixing neighbouring glyphs.
#define GLYPH_GAP 2

static const char *const font_folders[] = {
    "/usr/share/fonts/truetype/dejavu",
    "/usr/share/fonts/dejavu-sans-fonts",
    "/usr/share/fonts/dejavu",
    "/usr/share/fonts/TTF",
    "/usr/share/fonts/truetype",
    "/usr/local/share/fonts/dejavu",
    "/usr/share/fonts/truetype/liberation",
    "/usr/share/fonts/liberation-sans",
    "/usr/share/fonts/liberation",
    "/usr/share/fonts/truetype/noto",
    "/usr/share/fonts/noto",
};
static const char *const font_files[] = {"DejaVuSans.ttf", "LiberationSans-Regular.ttf",
                                         "NotoSans-Regular.ttf"};

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/// stb_truetype checks no offset, so a file that was cut short must not reach it.
static bool is_whole(const uint8_t *file, size_t size) {
    if (size < 16 || stbtt_GetFontOffsetForIndex(file, 0) != 0) {
        return false;
    }
    size_t tables = big_endian(file + 4) >> 16;
    bool whole = 12 + 16 * tables <= size;
    for (size_t i = 0; whole && i < tables; i++) {
        const uint8_t *table = file + 12 + 16 * i;
        whole = (uint64_t)big_endian(table + 8) + big_endian(table + 12) <= size;
    }
    return whole;
}

static bool load(font *face, const char *path) {
    FILE *stream = path ? fopen(path, "rbe") : NULL;
    if (!stream) {
        return false;
    }
    long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : 0;
    uint8_t *file =
        size > 0 && size <= LARGEST_FILE ? cadre_allocate(face->host, (uint64_t)size, 1) : NULL;
    stbtt_fontinfo *info = cadre_allocate(face->host, 1, sizeof *info);
    bool loaded = file && info && fseek(stream, 0, SEEK_SET) == 0 &&
                  fread(file, (size_t)size, 1, stream) == 1 && is_whole(file, (size_t)size) &&
                  stbtt_InitFont(info, file, 0);
    fclose(stream);
    if (!loaded) {
        cadre_free(face->host, file);
        cadre_free(face->host, info);
        return false;
    }
    face->file = file;
    face->info = info;
    return true;
}

static void find_font(font *face) {
    face->searched = true;
    if (face->chosen->hash) {
        const char *path = face->assets->path(face->assets->self, *face->chosen);
        if (load(face, path)) {
            return;
        }
        cadre_warn(face->host, "%s: cannot be read as a TrueType font",
                   path ? path : "the setting \"font\"");
    }
    for (uint32_t file = 0; file < CADRE_COUNT(font_files); file++) {
        for (uint32_t folder = 0; folder < CADRE_COUNT(font_folders); folder++) {
            char path[256];
            snprintf(path, sizeof path, "%s/%s", font_folders[folder], font_files[file]);
            if (load(face, path)) {
                return;
            }
        }
    }
    cadre_warn(face->host, "no TrueType font was found, so no text is drawn; install DejaVu Sans "
                           "(fonts-dejavu-core) or name a file in the view's setting \"font\"");
}

static void wipe(atlas *self) {
    for (size_t i = 0; i < (size_t)self->side * self->side; i++) {
        memcpy(self->pixels + 4 * i, (const uint8_t[]){255, 255, 255, 0}, 4);
    }
    self->pen_x = self->pen_y = GLYPH_GAP;
    self->row_height = self->glyphs.count = 0;
    key_map_clear(&self->by_code_point);
}

static float scale_of(const font *face, const atlas *self) {
    return stbtt_ScaleForPixelHeight(face->info, (float)self->line_height);
}

static atlas *create_atlas(font *face, uint32_t line_height) {
    uint32_t side = 12 * (line_height + GLYPH_GAP);
    atlas *self = cadre_allocate(face->host, 1, sizeof *self);
    uint8_t *pixels = cadre_allocate(face->host, (uint64_t)side * side, 4);
    if (!self || !pixels) {
        cadre_free(face->host, self);
        cadre_free(face->host, pixels);
        return NULL;
    }
    *self = (atlas){.line_height = line_height, .side = side, .pixels = pixels};
    int ascent;
    stbtt_GetFontVMetrics(face->info, &ascent, NULL, NULL);
    self->ascent = roundf((float)ascent * scale_of(face, self));
    wipe(self);
    // With ASCII there from the start, a changing number uploads nothing.
    for (uint32_t code_point = ' '; code_point <= '~'; code_point++) {
        font_glyph(face, self, code_point);
    }
    return self;
}

atlas *font_atlas(font *face, float line_height) {
    if (!face->searched) {
        find_font(face);
    }
    // Large text is scaled a little, so that a growing title does not make an atlas per frame.
    float nearest = line_height <= 32 ? roundf(line_height) : 8 * ceilf(line_height / 8);
    uint32_t size = (uint32_t)cadre_clamp(nearest, 6, LARGEST_GLYPHS);
    if (face->info && !face->atlases[size]) {
        face->atlases[size] = create_atlas(face, size);
    }
    return face->atlases[size];
}

static void find_room(atlas *self, glyph *packed) {
    if (self->pen_x + packed->width + GLYPH_GAP > self->side) {
        self->pen_x = GLYPH_GAP;
        self->pen_y += self->row_height + GLYPH_GAP;
        self->row_height = 0;
    }
    if (self->pen_y + packed->height + GLYPH_GAP > self->side) {
        wipe(self);
    }
    packed->atlas_x = (uint16_t)self->pen_x;
    packed->atlas_y = (uint16_t)self->pen_y;
    self->pen_x += packed->width + GLYPH_GAP;
    self->row_height =
        self->row_height > (uint32_t)packed->height ? self->row_height : (uint32_t)packed->height;
}

const glyph *font_glyph(font *face, atlas *self, uint32_t code_point) {
    uint32_t index = key_map_find(&self->by_code_point, code_point);
    if (index != NOT_FOUND) {
        return &self->glyphs.items[index];
    }
    const stbtt_fontinfo *info = face->info;
    float scale = scale_of(face, self);
    int left, top, right, bottom, advance;
    stbtt_GetCodepointBitmapBox(info, (int)code_point, scale, scale, &left, &top, &right, &bottom);
    stbtt_GetCodepointHMetrics(info, (int)code_point, &advance, NULL);
    int limit = (int)self->side / 2, width = right - left, height = bottom - top;
    uint8_t *coverage =
        width <= limit && height <= limit ? cadre_allocate(face->host, width, height) : NULL;
    if (!coverage) {
        return NULL;
    }
    glyph packed = {code_point,     (int16_t)left,   (int16_t)top,
                    (int16_t)width, (int16_t)height, .advance = (float)advance * scale};
    find_room(self, &packed);
    stbtt_MakeCodepointBitmap(info, coverage, width, height, width, scale, scale, (int)code_point);
    for (int i = 0; i < width * height; i++) {
        size_t texel =
            (size_t)(packed.atlas_y + i / width) * self->side + packed.atlas_x + i % width;
        self->pixels[4 * texel + 3] = coverage[i];
    }
    cadre_free(face->host, coverage);
    self->stale = true;
    index = self->glyphs.count;
    bool kept = CADRE_APPEND(face->host, self->glyphs, packed) &&
                key_map_add(face->host, &self->by_code_point, code_point, index);
    return kept ? &self->glyphs.items[index] : NULL;
}

cadre_texture font_texture(font *face, atlas *self) {
    const cadre_renderer *renderer = face->renderer;
    if (self->stale && renderer->create_texture &&
        (!self->texture.id || CADRE_APPEND(face->host, face->retired, self->texture))) {
        cadre_texture_desc desc = {sizeof desc, self->side, self->side, self->pixels, false};
        cadre_error error;
        self->texture = renderer->create_texture(renderer->self, &desc, &error);
        self->stale = false;
        if (!self->texture.id) {
            cadre_warn(face->host, "text of %u pixels is not drawn: %s", self->line_height,
                       error.message);
        }
    }
    return self->texture;
}

static void destroy_texture(const font *face, cadre_texture texture) {
    if (texture.id && face->renderer->destroy_texture) {
        face->renderer->destroy_texture(face->renderer->self, texture);
    }
}

void font_begin_frame(font *face) {
    while (face->retired.count) {
        destroy_texture(face, face->retired.items[--face->retired.count]);
    }
}

void font_unload(font *face) {
    font_begin_frame(face);
    for (uint32_t size = 0; size <= LARGEST_GLYPHS; size++) {
        atlas *self = face->atlases[size];
        if (self) {
            destroy_texture(face, self->texture);
            self->texture.id = 0;
            self->stale = true;
        }
    }
}

void font_free(font *face) {
    for (uint32_t size = 0; size <= LARGEST_GLYPHS; size++) {
        atlas *self = face->atlases[size];
        if (self) {
            cadre_free(face->host, self->pixels);
            cadre_free(face->host, self->glyphs.items);
            key_map_free(face->host, &self->by_code_point);
            cadre_free(face->host, self);
        }
    }
    cadre_free(face->host, face->retired.items);
    cadre_free(face->host, face->info);
    cadre_free(face->host, face->file);
}
