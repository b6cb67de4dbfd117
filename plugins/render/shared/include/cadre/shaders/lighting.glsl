// How a surface answers light: glTF's metallic-roughness model under the sun, the sky and point lights.

BINDING(0, 2) uniform sampler2DShadow shadow_map;

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 smooth_normal; // Before the normal map.
    vec3 to_eye;
    vec3 diffuse;
    vec3 reflectance;   // Seen head on.
    float roughness;
    float occlusion;
};

// The share of a light's colour that reaches the eye. A white matte surface that faces it gives 1.
vec3 reflected(Surface surface, vec3 to_light) {
    float facing = max(dot(surface.normal, to_light), 0.0);
    if (HAS(CADRE_SHADE_MATTE)) {
        return surface.diffuse * facing;
    }
    vec3 halfway = to_light + surface.to_eye;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float aligned = clamp(dot(surface.normal, halfway), 0.0, 1.0);
    float seen = max(dot(surface.normal, surface.to_eye), 1e-3);
    float width = surface.roughness * surface.roughness;
    // GGX's distribution times pi, and Hammon's fit to Smith's visibility.
    float spread = width / (1.0 - aligned * aligned * (1.0 - width * width));
    float visibility = 0.5 / mix(2.0 * facing * seen, facing + seen, width);
    float grazing = 1.0 - clamp(dot(halfway, surface.to_eye), 0.0, 1.0);
    float squared = grazing * grazing;
    vec3 fresnel = mix(surface.reflectance, vec3(1.0), squared * squared * grazing);
    // GGX loses what bounces twice, which is most of a rough metal's light; it leaves diffusely.
    vec3 diffuse = surface.diffuse * (1.0 - fresnel) +
                   surface.reflectance * surface.reflectance * (0.6 * width);
    return (diffuse + fresnel * (spread * spread * visibility)) * facing;
}

vec3 reflected_sky(Surface surface) {
    vec3 diffuse = surface.diffuse * ambient_light(surface.normal);
    if (HAS(CADRE_SHADE_MATTE)) {
        return diffuse;
    }
    float smoothness = 1.0 - surface.roughness;
    float grazing = 1.0 - clamp(dot(surface.normal, surface.to_eye), 0.0, 1.0);
    float squared = grazing * grazing;
    vec3 fresnel = mix(surface.reflectance, max(surface.reflectance, smoothness * smoothness),
                       squared * squared * grazing);
    vec3 mirrored = reflect(-surface.to_eye, surface.normal);
    vec3 blurred = ambient_light(mix(surface.normal, mirrored, smoothness));
    vec3 sky = mix(blurred, sky_colour(mirrored), smoothness * smoothness);
    return diffuse * (1.0 - fresnel) + sky * fresnel;
}

// 1 in the sun and 0 in shadow.
float sunlit(vec3 point) {
    // Two steps of a 16-bit depth, the coarsest that a map may have.
    vec3 place = vec3(point.xy * 0.5 + 0.5, point.z + 3e-5);
    float lit = 0.0;
    if (HAS(CADRE_SHADE_SOFT_SHADOWS)) {
        for (int y = -1; y <= 1; y++) {
            for (int x = -1; x <= 1; x++) {
                vec3 offset = vec3(x, y, 0) * view.shadow_texel_uv;
                lit += textureLod(shadow_map, place + offset, 0.0) / 9.0;
            }
        }
    } else {
        lit = textureLod(shadow_map, place, 0.0);
    }
    float edge = clamp(10.0 * max(abs(point.x), abs(point.y)) - 9.0, 0.0, 1.0);
    return point.z < 0.0 ? 1.0 : mix(lit, 1.0, edge);
}

vec3 reflected_point_lights(Surface surface) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < view.light_count; i++) {
        vec3 to_light = view.lights[i].position.xyz - surface.position;
        float squared = max(dot(to_light, to_light), 1e-4);
        float reach = squared * view.lights[i].position.w;
        float window = max(1.0 - reach * reach, 0.0);
        sum += view.lights[i].colour.rgb * reflected(surface, to_light * inversesqrt(squared)) *
               (window * window / squared);
    }
    return sum;
}

vec3 shade(Surface surface) {
    vec3 sun, sky, in_shadow_map;
    if (HAS(CADRE_SHADE_VERTEX_LIT)) {
        sun = surface.diffuse * max(vertex_light.w, 0.0);
        sky = surface.diffuse * vertex_light.rgb;
        in_shadow_map = vertex_shadow_point;
    } else {
        sun = reflected(surface, view.to_sun.xyz);
        sky = reflected_sky(surface);
        in_shadow_map = shadow_point(surface.position, surface.smooth_normal);
    }
    if (HAS(CADRE_SHADE_SHADOWS)) {
        sun *= sunlit(in_shadow_map);
    }
    vec3 colour = sun * view.sun_colour.rgb + sky * surface.occlusion;
    return HAS(CADRE_SHADE_POINT_LIGHTS) ? colour + reflected_point_lights(surface) : colour;
}
