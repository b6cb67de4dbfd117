// Says the ways of reading a texture in OpenGL's words.
#include "samplers.h"

static GLint min_filter_of(cadre_sampling sampling) {
    if (!sampling.mipmaps) {
        return sampling.min_nearest ? GL_NEAREST : GL_LINEAR;
    }
    if (sampling.mip_nearest) {
        return sampling.min_nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST;
    }
    return sampling.min_nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
}

GLuint find_sampler(sampler_cache *samplers, const cadre_map *map) {
    static const GLint wraps[] = {
        [CADRE_WRAP_REPEAT] = GL_REPEAT,
        [CADRE_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
        [CADRE_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
    };
    cadre_sampling sampling = cadre_sampling_of(map, samplers->quality);
    if (samplers->maps[sampling.kind]) {
        return samplers->maps[sampling.kind];
    }
    GLuint made = 0;
    glGenSamplers(1, &made);
    glSamplerParameteri(made, GL_TEXTURE_WRAP_S, wraps[map->wrap_u]);
    glSamplerParameteri(made, GL_TEXTURE_WRAP_T, wraps[map->wrap_v]);
    glSamplerParameteri(made, GL_TEXTURE_MAG_FILTER, sampling.mag_nearest ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(made, GL_TEXTURE_MIN_FILTER, min_filter_of(sampling));
    if (sampling.anisotropy > 1) {
        glSamplerParameterf(made, GL_TEXTURE_MAX_ANISOTROPY_EXT, sampling.anisotropy);
    }
    samplers->maps[sampling.kind] = made;
    return made;
}

void create_samplers(sampler_cache *samplers, const cadre_quality *quality) {
    samplers->quality = quality;
    glGenSamplers(1, &samplers->shadow);
    GLuint shadow = samplers->shadow;
    glSamplerParameteri(shadow, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(shadow, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(shadow, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(shadow, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(shadow, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    glBindSampler(UNIT_SHADOW_MAP, shadow);
    const cadre_map overlay = {.wrap_u = CADRE_WRAP_CLAMP, .wrap_v = CADRE_WRAP_CLAMP};
    glBindSampler(UNIT_PICTURE, find_sampler(samplers, &overlay));
}

void destroy_samplers(sampler_cache *samplers) {
    glDeleteSamplers(CADRE_SAMPLING_KINDS, samplers->maps);
    glDeleteSamplers(1, &samplers->shadow);
}
