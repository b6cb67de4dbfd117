// What both stages of a mesh's program share: the material, and what passes between them.

BLOCK(1, 0) uniform Material {
    vec4 base_colour;
    vec3 emissive;
    float alpha_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    vec4 map_rows[10]; // Two for each map, to multiply (u, v, 1). The first one's w is the UV set.
} material;

VARYING(0) vec4 surface_colour;
VARYING(1) vec4 surface_uvs;
#ifndef CASTER
VARYING(2) vec4 surface_position; // w is the tint's alpha.
VARYING(3) vec3 surface_normal;
VARYING(4) vec4 surface_tangent;
VARYING(5) vec4 vertex_light; // From the sky; w is how squarely it faces the sun.
VARYING(6) vec3 vertex_shadow_point;
#endif

// As normalize, but zero stays zero.
vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}
