// The sky: one triangle over the viewport, on the far plane.

VARYING(0) vec3 ray;

#ifdef VERTEX_STAGE

void main() {
    vec2 corner = vec2(VERTEX_INDEX == 1 ? 3.0 : -1.0, VERTEX_INDEX == 2 ? 3.0 : -1.0);
    ray = view.forward.xyz + view.right.xyz * corner.x + view.up.xyz * corner.y;
    gl_Position = to_device(vec4(corner, 0.0, 1.0));
}

#else

layout(location = 0) out vec4 target;

void main() {
    vec3 direction = normalize(ray);
    vec3 aside = direction - view.to_sun.xyz;
    float squared = dot(aside, aside);
    float halo = max(1.0 - 8.0 * squared, 0.0);
    float sun = 0.2 * halo * halo / (1.0 + 150.0 * squared) + clamp(8.0 - 2e4 * squared, 0.0, 4.0);
    // It sinks into the haze, where it would otherwise outline what fog has hidden.
    sun *= clamp(10.0 * direction.y, 0.0, 1.0);
    target = to_target(roll_off(sky_colour(direction) + view.sun_colour.rgb * sun), 1.0);
}

#endif
