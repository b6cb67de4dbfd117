// Debug lines: each cadre_line is an instance of two vertices.

VARYING(0) vec4 line_colour;

#ifdef VERTEX_STAGE

layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 colour;

void main() {
    line_colour = colour;
    gl_Position = to_device(view.to_clip * vec4((VERTEX_INDEX == 0 ? from : to) - view.eye.xyz, 1.0));
}

#else

layout(location = 0) out vec4 target;

void main() {
    target = to_target(line_colour.rgb, line_colour.a);
}

#endif
