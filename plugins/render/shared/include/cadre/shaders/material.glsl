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

// With multisampling, a pixel's centre may lie outside the triangle, where colours and normals
// overshoot and a map shows its neighbour in the atlas. So these are taken where it is covered.
COVERED_VARYING(0) vec4 surface_colour;
COVERED_VARYING(1) vec4 surface_uvs;
#ifndef CASTER
COVERED_VARYING(2) vec4 surface_position; // w is the tint's alpha.
COVERED_VARYING(3) vec3 surface_normal;
COVERED_VARYING(4) vec4 surface_tangent;
COVERED_VARYING(5) vec4 vertex_light; // From the sky; w is how squarely it faces the sun.
COVERED_VARYING(6) vec3 vertex_shadow_point;
// Derivatives need evenly spaced points, so with multisampling they are taken from these.
VARYING(7) vec4 centre_uvs;
VARYING(8) vec3 centre_position;
#endif

// As normalize, but zero stays zero.
vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}
