// Reads a material's maps and colours a pixel. With CASTER defined, it only cuts out the mask.

BINDING(1, 1) uniform sampler2D base_colour_map;

vec2 map_uv(int slot, vec4 uvs) {
    vec4 first = material.map_rows[2 * slot];
    vec3 uv = vec3(HAS(CADRE_SHADE_UV_0) ? uvs.xy : vec2(0.0), 1.0);
    if (HAS(CADRE_SHADE_UV_1) && first.w != 0.0) {
        uv.xy = uvs.zw;
    }
    return vec2(dot(first.xyz, uv), dot(material.map_rows[2 * slot + 1].xyz, uv));
}

vec4 read_map(sampler2D map, int slot) {
    vec2 uv = map_uv(slot, surface_uvs);
#ifndef CASTER
    if (HAS(CADRE_SHADE_MULTISAMPLED)) {
        vec2 centre = map_uv(slot, centre_uvs);
        return textureGrad(map, uv, dFdx(centre), dFdy(centre));
    }
#endif
    return texture(map, uv);
}

vec4 base_colour() {
    vec4 colour = max(surface_colour, 0.0);
    return HAS(CADRE_SHADE_BASE_COLOUR_MAP) ? colour * read_map(base_colour_map, 0) : colour;
}

#ifdef CASTER

void main() {
    if (base_colour().a < material.alpha_cutoff) {
        discard;
    }
}

#else

BINDING(1, 2) uniform sampler2D metallic_roughness_map;
BINDING(1, 3) uniform sampler2D normal_map;
BINDING(1, 4) uniform sampler2D occlusion_map;
BINDING(1, 5) uniform sampler2D emissive_map;

layout(location = 0) out vec4 target;

vec3 position_at_centre() {
    return HAS(CADRE_SHADE_MULTISAMPLED) ? centre_position : surface_position.xyz;
}

// Bends the normal of a surface's front.
vec3 mapped_normal(vec3 normal) {
    vec3 bent = read_map(normal_map, 2).xyz * 2.0 - 1.0;
    vec3 along_u, up;
    if (HAS(CADRE_SHADE_TANGENTS)) {
        along_u = unit(surface_tangent.xyz - normal * dot(normal, surface_tangent.xyz));
        up = cross(normal, along_u) * (surface_tangent.w < 0.0 ? -1.0 : 1.0);
    } else {
        vec2 uv = map_uv(2, HAS(CADRE_SHADE_MULTISAMPLED) ? centre_uvs : surface_uvs);
        vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
        vec3 step_x = dFdx(position_at_centre()), step_y = dFdy(position_at_centre());
        float turn = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
        along_u = (step_x * uv_y.y - step_y * uv_x.y) * turn;
        along_u = unit(along_u - normal * dot(normal, along_u));
        // A map's green points up the picture, against v.
        vec3 against_v = (step_x * uv_y.x - step_y * uv_x.x) * turn;
        up = cross(normal, along_u);
        up *= dot(up, against_v) < 0.0 ? -1.0 : 1.0;
    }
    return unit((along_u * bent.x + up * bent.y) * material.normal_scale + normal * bent.z);
}

Surface read_surface(vec3 base, vec3 to_eye) {
    Surface surface;
    surface.position = surface_position.xyz;
    surface.to_eye = to_eye;

    float side = HAS(CADRE_SHADE_DOUBLE_SIDED) && !gl_FrontFacing ? -1.0 : 1.0;
    vec3 front;
    if (HAS(CADRE_SHADE_NORMALS)) {
        front = unit(surface_normal);
    } else {
        front = unit(cross(dFdx(position_at_centre()), dFdy(position_at_centre())));
        front *= dot(front, to_eye) < 0.0 ? -side : side;
    }
    surface.smooth_normal = front * side;
    surface.normal = (HAS(CADRE_SHADE_NORMAL_MAP) ? mapped_normal(front) : front) * side;

    vec2 finish = vec2(material.roughness, material.metallic);
    if (HAS(CADRE_SHADE_METALLIC_ROUGHNESS_MAP)) {
        finish *= read_map(metallic_roughness_map, 1).gb;
    }
    // A perfect mirror would show the sun as a point too small to hit a pixel.
    surface.roughness = max(finish.x, 0.07);
    surface.diffuse = HAS(CADRE_SHADE_MATTE) ? base : base * (1.0 - finish.y);
    surface.reflectance = mix(vec3(0.04), base, finish.y);
    surface.occlusion = 1.0;
    if (HAS(CADRE_SHADE_OCCLUSION_MAP)) {
        surface.occlusion = mix(1.0, read_map(occlusion_map, 3).r, material.occlusion_strength);
    }
    return surface;
}

vec3 glow() {
    if (HAS(CADRE_SHADE_EMISSIVE_MAP)) {
        return material.emissive * read_map(emissive_map, 4).rgb;
    }
    return material.emissive;
}

void main() {
    vec4 base = base_colour();
    float squared = max(dot(surface_position.xyz, surface_position.xyz), 1e-24);
    float nearness = inversesqrt(squared);
    float clear = exp(-view.fog_density * squared * nearness);
    // Fog hides added light, and adds none of its own a second time.
    vec3 fog = HAS(CADRE_SHADE_ADD) ? vec3(0.0) : view.horizon.rgb;

    vec3 colour;
    if (HAS(CADRE_SHADE_UNLIT)) {
        colour = HAS(CADRE_SHADE_GLOWING) ? base.rgb + glow() : base.rgb;
        colour = mix(roll_off(fog), min(colour, 1.0), clear);
    } else {
        vec3 to_eye = -mix(surface_position.xyz * nearness, view.forward.xyz, view.forward.w);
        colour = roll_off(mix(fog, shade(read_surface(base.rgb, to_eye)) + glow(), clear));
    }

    float alpha = 1.0;
    if (HAS(CADRE_SHADE_BLEND | CADRE_SHADE_ADD)) {
        alpha = min(base.a, 1.0) * surface_position.w;
    } else if (HAS(CADRE_SHADE_FADED)) {
        alpha = surface_position.w;
    }
    target = to_target(colour, alpha);
    // Last, since derivatives need the neighbouring pixels to run.
    if (HAS(CADRE_SHADE_MASK) && base.a < material.alpha_cutoff) {
        discard;
    }
}

#endif
