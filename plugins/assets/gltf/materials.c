// Metallic-roughness materials, and how each samples its textures.
#include "materials.h"

#include "steps.h"

enum {
    FILTER_NEAREST = 9728,
    FILTER_LINEAR = 9729,
    FILTER_NEAREST_MIPMAP_NEAREST = 9984,
    FILTER_LINEAR_MIPMAP_NEAREST = 9985,
    FILTER_NEAREST_MIPMAP_LINEAR = 9986,
    WRAP_CLAMP_TO_EDGE = 33071,
    WRAP_MIRRORED_REPEAT = 33648,
};

static uint8_t read_wrap(const item *sampler, const char *key) {
    switch (get_whole(sampler, key, 0)) {
    case WRAP_CLAMP_TO_EDGE:
        return CADRE_WRAP_CLAMP;
    case WRAP_MIRRORED_REPEAT:
        return CADRE_WRAP_MIRROR;
    default:
        return CADRE_WRAP_REPEAT;
    }
}

static uint8_t read_min_filter(const item *sampler) {
    switch (get_whole(sampler, "minFilter", 0)) {
    case FILTER_NEAREST:
        return CADRE_FILTER_MIN_NEAREST | CADRE_FILTER_NO_MIPMAPS;
    case FILTER_LINEAR:
        return CADRE_FILTER_NO_MIPMAPS;
    case FILTER_NEAREST_MIPMAP_NEAREST:
        return CADRE_FILTER_MIN_NEAREST | CADRE_FILTER_MIP_NEAREST;
    case FILTER_LINEAR_MIPMAP_NEAREST:
        return CADRE_FILTER_MIP_NEAREST;
    case FILTER_NEAREST_MIPMAP_LINEAR:
        return CADRE_FILTER_MIN_NEAREST;
    default:
        return 0;
    }
}

static void read_uv_transform(const item *source, cadre_map *map) {
    cadre_vec2 offset = {0, 0}, scale = {1, 1};
    get_numbers(source, "offset", &offset, 2);
    get_numbers(source, "scale", &scale, 2);
    cadre_vec2 turn = cadre_sin_cos(get_number(source, "rotation", 0));
    float sine = turn.x, cosine = turn.y;
    // An all-zero matrix would stand for the identity, so one that maps all to (0, 0) is nudged.
    if (scale.x == 0 && scale.y == 0 && offset.x == 0 && offset.y == 0) {
        offset.x = FLT_MIN;
    }
    const float rows[2][3] = {{cosine * scale.x, sine * scale.y, offset.x},
                              {-sine * scale.x, cosine * scale.y, offset.y}};
    memcpy(map->transform, rows, sizeof rows);
}

/// Returns the texture reference, for the members that only some slots have.
static item read_map(const item *owner, const char *key, cadre_map_slot slot,
                     cadre_material_desc *material) {
    reader *r = owner->reader;
    item source = member(owner, key);
    if (!source.json) {
        return source;
    }
    item texture = entry(r, "textures", need_index(&source, "index", "textures"));
    item sampler = entry(r, "samplers", get_index(&texture, "sampler", "samplers"));
    item extensions = member(&source, "extensions");
    item transform = member(&extensions, "KHR_texture_transform");
    uint32_t uv_set = get_whole(&transform, "texCoord", get_whole(&source, "texCoord", 0));
    if (uv_set > 1) {
        warn(&source, "texCoord", "only the first two UV maps are read; using the first");
    }
    cadre_map *map = &material->maps[slot];
    map->texture = load_texture(&texture, slot);
    map->uv_set = uv_set == 1;
    map->wrap_u = read_wrap(&sampler, "wrapS");
    map->wrap_v = read_wrap(&sampler, "wrapT");
    map->nearest = read_min_filter(&sampler);
    if (get_whole(&sampler, "magFilter", 0) == FILTER_NEAREST) {
        map->nearest |= CADRE_FILTER_MAG_NEAREST;
    }
    if (transform.json) {
        read_uv_transform(&transform, map);
    }
    return source;
}

static float get_fraction(const item *object, const char *key) {
    return cadre_clamp(get_number(object, key, 1), 0, 1);
}

static void read_surface(const item *source, const item *extensions,
                         cadre_material_desc *material) {
    item metal = member(source, "pbrMetallicRoughness");
    item gloss = member(extensions, "KHR_materials_pbrSpecularGlossiness");
    material->base_colour = (cadre_vec4){1, 1, 1, 1};
    if (gloss.json && json_object_size(metal.json) == 0) {
        // The older model, without a fallback: taken as a surface that is not metal.
        get_numbers(&gloss, "diffuseFactor", &material->base_colour, 4);
        read_map(&gloss, "diffuseTexture", CADRE_MAP_BASE_COLOUR, material);
        bool varies = has(&gloss, "specularGlossinessTexture");
        material->roughness = 1 - get_fraction(&gloss, "glossinessFactor") * (varies ? 0.5f : 1);
        return;
    }
    get_numbers(&metal, "baseColorFactor", &material->base_colour, 4);
    material->metallic = get_fraction(&metal, "metallicFactor");
    material->roughness = get_fraction(&metal, "roughnessFactor");
    read_map(&metal, "baseColorTexture", CADRE_MAP_BASE_COLOUR, material);
    read_map(&metal, "metallicRoughnessTexture", CADRE_MAP_METALLIC_ROUGHNESS, material);
}

/// An absent material reads as glTF's default one.
static void add_material(const item *source) {
    reader *r = source->reader;
    cadre_material_desc *material = allocate(source, FOR_MODEL, 1, sizeof *material);
    if (!material) {
        return;
    }
    item extensions = member(source, "extensions");
    material->size = sizeof *material;
    material->name = keep_text(source, get_text(source, "name", source->json ? "" : "default"));
    material->alpha_mode = get_choice(source, "alphaMode", CADRE_NAMES("OPAQUE", "MASK", "BLEND"));
    material->alpha_cutoff = get_number(source, "alphaCutoff", 0.5f);
    material->double_sided = get_flag(source, "doubleSided");
    material->unlit = has(&extensions, "KHR_materials_unlit");
    read_surface(source, &extensions, material);

    item normal = read_map(source, "normalTexture", CADRE_MAP_NORMAL, material);
    material->normal_scale = get_number(&normal, "scale", 1);
    item occlusion = read_map(source, "occlusionTexture", CADRE_MAP_OCCLUSION, material);
    material->occlusion_strength = get_fraction(&occlusion, "strength");

    read_map(source, "emissiveTexture", CADRE_MAP_EMISSIVE, material);
    get_numbers(source, "emissiveFactor", &material->emissive, 3);
    item boost = member(&extensions, "KHR_materials_emissive_strength");
    material->emissive = cadre_scale(material->emissive, get_number(&boost, "emissiveStrength", 1));
    r->materials[r->model->material_count++] = material;
}

uint32_t material_of(const item *primitive) {
    reader *r = primitive->reader;
    if (has(primitive, "material")) {
        return get_index(primitive, "material", "materials");
    }
    item absent = entry(r, "materials", entry_count(r, "materials"));
    if (r->model->material_count == absent.index) {
        add_material(&absent);
    }
    return absent.index;
}

bool read_materials(reader *r) {
    uint32_t count = entry_count(r, "materials");
    r->materials = allocate(&r->root, FOR_MODEL, count + 1, sizeof *r->materials);
    r->model->materials = r->materials;
    prepare_textures(r);
    for (uint32_t i = 0; i < count && !r->failed; i++) {
        item source = entry(r, "materials", i);
        add_material(&source);
    }
    return !r->failed;
}
