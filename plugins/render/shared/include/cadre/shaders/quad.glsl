// The overlay: each cadre_quad is an instance of a strip of four vertices.

VARYING(0) vec4 quad_colour;
VARYING(1) vec2 quad_uv;

#ifdef VERTEX_STAGE

layout(location = 0) in vec4 area;
layout(location = 1) in vec4 uv;
layout(location = 2) in vec4 colour;

void main() {
    vec2 corner = vec2(VERTEX_INDEX & 1, VERTEX_INDEX >> 1);
    quad_colour = colour;
    quad_uv = uv.xy + uv.zw * corner;
    vec2 place = (area.xy + area.zw * corner) / draw.overlay_size * 2.0 - 1.0;
    gl_Position = to_device(vec4(place.x, -place.y, 0.5, 1.0));
}

#else

BINDING(3, 0) uniform sampler2D picture;

layout(location = 0) out vec4 target;

void main() {
    vec4 colour = quad_colour;
    if (HAS(CADRE_SHADE_BASE_COLOUR_MAP)) {
        colour *= texture(picture, quad_uv);
    }
    target = to_target(colour.rgb, colour.a);
}

#endif
