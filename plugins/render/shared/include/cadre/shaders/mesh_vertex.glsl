// Morphs, skins and places a mesh's vertex. With CASTER defined, it does so for the shadow map.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv_0;
layout(location = 4) in vec2 uv_1;
layout(location = 5) in vec4 colour;
layout(location = 6) in uvec4 joints; // The heaviest first.
layout(location = 7) in vec4 weights;
layout(location = 8) in vec4 world_x;
layout(location = 9) in vec4 world_y;
layout(location = 10) in vec4 world_z;
layout(location = 11) in vec4 tint;
layout(location = 12) in uvec2 first_bone_and_weight;

// The rows of the frame's bones, and then its morph weights.
BINDING(0, 1) uniform samplerBuffer palette;

// For each target and vertex, an offset of the position and one of the normal.
BINDING(2, 0) uniform samplerBuffer morphs;

// An affine matrix's rows are a mat3x4's columns, so it multiplies from the right.
mat3x4 bone(uint joint) {
    int row = int(3u * (first_bone_and_weight.x + joint));
    return mat3x4(texelFetch(palette, row), texelFetch(palette, row + 1),
                  texelFetch(palette, row + 2));
}

mat3x4 skin() {
    if (!HAS(CADRE_SHADE_SECOND_JOINT)) {
        return bone(joints.x);
    }
    mat3x4 sum = bone(joints.x) * weights.x + bone(joints.y) * weights.y;
    if (HAS(CADRE_SHADE_FOUR_JOINTS)) {
        sum += bone(joints.z) * weights.z + bone(joints.w) * weights.w;
    }
    return sum;
}

void morph(inout vec3 point, inout vec3 direction) {
    for (uint target = 0u; target < draw.morph_count; target++) {
        uint place = view.weights_start.x + first_bone_and_weight.y + target;
        float weight = texelFetch(palette, int(place / 4u))[place % 4u];
        if (weight != 0.0) {
            int offsets = int(2u * (target * draw.vertex_count + uint(VERTEX_INDEX)));
            point += weight * texelFetch(morphs, offsets).xyz;
            direction += weight * texelFetch(morphs, offsets + 1).xyz;
        }
    }
}

#ifndef CASTER
void pass_directions(mat3 rows, vec3 point, vec3 direction) {
    // The cofactors keep a normal upright under any scale; a mirror turns them inside out.
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float mirror = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vec3 facing = unit(direction * cofactors) * mirror;
    if (HAS(CADRE_SHADE_VERTEX_LIT)) {
        vertex_light = vec4(ambient_light(facing), dot(facing, view.to_sun.xyz));
        if (HAS(CADRE_SHADE_SHADOWS)) {
            vertex_shadow_point = shadow_point(point, facing);
        }
    }
    if (!HAS(CADRE_SHADE_VERTEX_LIT) || HAS(CADRE_SHADE_POINT_LIGHTS)) {
        surface_normal = facing;
    }
    if (HAS(CADRE_SHADE_TANGENTS)) {
        surface_tangent = vec4(unit(tangent.xyz * rows), tangent.w * mirror);
    }
}
#endif

void main() {
    vec3 point = position;
    vec3 direction = normal;
    if (HAS(CADRE_SHADE_MORPHED)) {
        morph(point, direction);
    }
    mat3 rows = mat3(world_x.xyz, world_y.xyz, world_z.xyz);
    vec3 origin = vec3(world_x.w, world_y.w, world_z.w) - view.eye.xyz;
    mat3x4 pose = HAS(CADRE_SHADE_SKINNED) ? skin() : mat3x4(1.0);
    point = (HAS(CADRE_SHADE_SKINNED) ? vec4(point, 1.0) * pose : point) * rows + origin;

    vec4 base = HAS(CADRE_SHADE_COLOURS) ? material.base_colour * colour : material.base_colour;
    if (HAS(CADRE_SHADE_UV_0 | CADRE_SHADE_UV_1)) {
        surface_uvs = vec4(HAS(CADRE_SHADE_UV_0) ? uv_0 : vec2(0.0),
                           HAS(CADRE_SHADE_UV_1) ? uv_1 : vec2(0.0));
    }
    if (HAS(CADRE_SHADE_POINTS)) {
        gl_PointSize = 1.0;
    }
#ifdef CASTER
    if (HAS(CADRE_SHADE_MASK)) {
        surface_colour = base;
    }
    gl_Position = to_device(view.to_shadow * vec4(point, 1.0));
#else
    surface_colour = vec4(base.rgb * tint.rgb, base.a);
    surface_position = vec4(point, tint.a);
    if (HAS(CADRE_SHADE_MULTISAMPLED)) {
        centre_uvs = HAS(CADRE_SHADE_UV_0 | CADRE_SHADE_UV_1) ? surface_uvs : vec4(0.0);
        centre_position = point;
    }
    if (HAS(CADRE_SHADE_NORMALS)) {
        pass_directions(HAS(CADRE_SHADE_SKINNED) ? mat3(pose) * rows : rows, point, direction);
    }
    gl_Position = to_device(view.to_clip * vec4(point, 1.0));
#endif
}
