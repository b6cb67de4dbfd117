// What becomes of each extension that a file uses or requires.
#include "steps.h"

typedef enum support {
    READ,
    IGNORED, ///< The model is whole without it, even if the file says that it is required.
    LACKING, ///< Refused if it is required, and otherwise worth a warning.
    HAS_FALLBACK,
} support;

typedef struct extension {
    const char *name;
    support support;
    const char *advice;
} extension;

#define IMAGE_ADVICE "export its images as PNG or JPEG"

static const extension extensions[] = {
    {"EXT_meshopt_compression", READ, NULL},
    {"KHR_materials_emissive_strength", READ, NULL},
    {"KHR_materials_pbrSpecularGlossiness", READ, NULL},
    {"KHR_materials_unlit", READ, NULL},
    {"KHR_mesh_quantization", READ, NULL},
    {"KHR_texture_transform", READ, NULL},
#ifdef WITH_DRACO
    {"KHR_draco_mesh_compression", READ, NULL},
#else
    {"KHR_draco_mesh_compression", HAS_FALLBACK,
     "export it without compression, or build Cadre with Draco"},
#endif
    {"KHR_lights_punctual", IGNORED, NULL},
    {"KHR_materials_anisotropy", IGNORED, NULL},
    {"KHR_materials_clearcoat", IGNORED, NULL},
    {"KHR_materials_diffuse_transmission", IGNORED, NULL},
    {"KHR_materials_dispersion", IGNORED, NULL},
    {"KHR_materials_ior", IGNORED, NULL},
    {"KHR_materials_iridescence", IGNORED, NULL},
    {"KHR_materials_sheen", IGNORED, NULL},
    {"KHR_materials_specular", IGNORED, NULL},
    {"KHR_materials_transmission", IGNORED, NULL},
    {"KHR_materials_variants", IGNORED, NULL},
    {"KHR_materials_volume", IGNORED, NULL},
    {"KHR_xmp_json_ld", IGNORED, NULL},
    {"EXT_mesh_gpu_instancing", LACKING, "export it without \"GPU Instances\""},
    {"KHR_animation_pointer", LACKING, "export it without \"Animation Pointer\""},
    {"EXT_texture_avif", HAS_FALLBACK, IMAGE_ADVICE},
    {"EXT_texture_webp", HAS_FALLBACK, IMAGE_ADVICE},
    {"KHR_texture_basisu", HAS_FALLBACK, IMAGE_ADVICE},
    {"KHR_meshopt_compression", HAS_FALLBACK, "compress it with EXT_meshopt_compression instead"},
};

static extension extension_at(reader *r, const char *list, uint32_t index) {
    const char *name =
        json_string_value(json_array_get(json_object_get(r->root.json, list), index));
    if (!name) {
        record_error(&r->root, list, "must hold strings");
        name = "";
    }
    for (uint32_t i = 0; i < CADRE_COUNT(extensions); i++) {
        if (strcmp(name, extensions[i].name) == 0) {
            return extensions[i];
        }
    }
    return (extension){name, HAS_FALLBACK, "export the model without it"};
}

bool check_extensions(reader *r) {
    for (uint32_t i = 0; i < entry_count(r, "extensionsRequired"); i++) {
        extension required = extension_at(r, "extensionsRequired", i);
        if (required.support != READ && required.support != IGNORED) {
            return refuse(&r->root, "extensionsRequired", "%.100s is not supported: %s",
                          required.name, required.advice);
        }
    }
    for (uint32_t i = 0; i < entry_count(r, "extensionsUsed"); i++) {
        extension used = extension_at(r, "extensionsUsed", i);
        if (used.support == LACKING) {
            warn(&r->root, "extensionsUsed", "%s is ignored: %s", used.name, used.advice);
        }
    }
    return !r->failed;
}
