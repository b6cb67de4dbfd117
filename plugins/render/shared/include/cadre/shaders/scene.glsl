// What every program reads: the view and its sky, and how a colour reaches the screen.
//
// These files are GLSL 4.10 and name no graphics API. Before programs.glsl, a renderer defines:
//   VERTEX_STAGE           defined for the vertex stage only
//   FEATURES               a constant of CADRE_SHADE_ bits
//   BINDING(set, index)    a layout qualifier for a sampler, or nothing
//   BLOCK(set, index)      a std140 layout qualifier for a uniform block
//   DRAW_BLOCK             what declares the few uniforms that change with each draw
//   VERTEX_INDEX           the index of the vertex
//   to_device(clip)        the API's clip position for one from <cadre/projection.h>
//
// Positions are relative to the eye, so they are as exact far from the origin as near it. The blocks
// mirror the structs of <cadre/shading.h>.

#define HAS(feature) ((FEATURES & (feature)) != 0u)

#ifdef VERTEX_STAGE
#define VARYING(index) layout(location = index) out
#define COVERED_VARYING(index) layout(location = index) centroid out
#else
#define VARYING(index) layout(location = index) in
#define COVERED_VARYING(index) layout(location = index) centroid in
#endif

struct Light {
    vec4 position; // w is 1 / range squared.
    vec4 colour;
};

BLOCK(0, 0) uniform View {
    layout(row_major) mat4 to_clip;
    layout(row_major) mat4 to_shadow;
    vec4 eye;
    vec4 forward; // w is 1 for an orthographic camera.
    vec4 right;   // From the middle of the view to its edge, 1 m ahead.
    vec4 up;
    vec4 to_sun;
    vec4 sun_colour;
    vec4 zenith;
    vec4 horizon;
    vec4 ground;
    float fog_density;
    float shadow_texel;    // In metres.
    float shadow_texel_uv;
    uint light_count;
    uvec4 weights_start;   // x is the first morph weight's place in the palette, in floats.
    Light lights[8];
} view;

DRAW_BLOCK Draw {
    vec2 overlay_size;
    uint morph_count;
    uint vertex_count;
} draw;

vec3 sky_colour(vec3 direction) {
    float low = 1.0 - abs(direction.y);
    return mix(direction.y > 0.0 ? view.zenith.rgb : view.ground.rgb, view.horizon.rgb,
               low * low * low);
}

// The cosine-weighted mean of sky_colour about a normal, fitted with a parabola.
vec3 ambient_light(vec3 normal) {
    float even = 0.345 + 0.105 * normal.y * normal.y;
    float odd = 0.45 * normal.y;
    return view.horizon.rgb * (1.0 - 2.0 * even) + view.zenith.rgb * (even + odd) +
           view.ground.rgb * (even - odd);
}

// Where a point is in the shadow map's clip space. Lifting it by the filter's reach times the
// slope's sine keeps every tap off its own surface, at any angle.
vec3 shadow_point(vec3 position, vec3 normal) {
    float reach = HAS(CADRE_SHADE_SOFT_SHADOWS) ? 2.9 : 1.5;
    float cosine = dot(normal, view.to_sun.xyz);
    float lift = view.shadow_texel * (0.5 + reach * sqrt(max(1.0 - cosine * cosine, 0.0)));
    return (view.to_shadow * vec4(position + normal * lift, 1.0)).xyz;
}

// Leaves colours below the knee exactly as they are. Brighter ones keep their hue as they approach
// 1, and pale slowly, as film does.
vec3 roll_off(vec3 colour) {
    const float knee = 0.8;
    const float room = 1.0 - knee;
    float peak = max(max(colour.r, colour.g), max(colour.b, knee));
    float shown = 1.0 - room * room / (peak - knee + room);
    float white = 0.1 * (peak - shown);
    return (colour + white) * (shown / (peak + white));
}

// Colour is premultiplied, so one blend function serves both covering and adding.
vec4 to_target(vec3 colour, float alpha) {
    if (HAS(CADRE_SHADE_ENCODE_SRGB)) {
        vec3 curve = 1.055 * pow(max(colour, 1e-6), vec3(1.0 / 2.4)) - 0.055;
        colour = mix(curve, 12.92 * colour, lessThan(colour, vec3(0.0031308)));
    }
    return vec4(colour * alpha, HAS(CADRE_SHADE_ADD) ? 0.0 : alpha);
}
