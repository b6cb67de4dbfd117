// A mark for which there is no memory is left out.
#include "overlay.h"

#include "context.h"
#include "joint.h"

/// Metres from the camera. Farther marks would only be a blur.
#define SIGHT 120.0f

/// Keeps a line from sinking into the surface that it outlines.
#define LIFT 1.01f

static const cadre_vec4 AWAKE = {1, 0.9f, 0.1f, 1};
static const cadre_vec4 ASLEEP = {0.05f, 0.3f, 1, 1};
static const cadre_vec4 UNMOVED = {1, 1, 1, 1};
static const cadre_vec4 TRIGGER = {0.1f, 1, 0.2f, 1};
static const cadre_vec4 CONTACT = {1, 0.02f, 0.02f, 1};
static const cadre_vec4 JOINT = {1, 0.1f, 1, 1};

// Reading the world

static const cadre_host *host_of(const physics *self) {
    return self->solver.colliders.host;
}

static void find_all(physics *self, const cadre_tick *tick, cadre_query query) {
    overlay_marks *marks = &self->marks;
    for (uint64_t room = 256; CADRE_RESERVE(host_of(self), marks->found, room);
         room = 4 * (uint64_t)marks->found.capacity) {
        marks->found.count = cadre_search(tick, query, marks->found.items, marks->found.capacity);
        if (marks->found.count < marks->found.capacity) {
            return;
        }
    }
}

static overlay_point point_on(const cadre_tick *tick, cadre_entity entity, cadre_vec3 position) {
    cadre_transform frame = cadre_locate(tick, entity);
    return (overlay_point){entity, cadre_rotate(cadre_quat_inverse(frame.rotation),
                                                cadre_sub(position, frame.position))};
}

static cadre_vec4 colour_of(const cadre_tick *tick, const cadre_rigid *rigid) {
    const cadre_rigid *whole = cadre_rigid_of(tick, rigid->part_of);
    if (rigid->trigger) {
        return TRIGGER;
    }
    whole = whole ? whole : rigid;
    if (whole->motion != CADRE_MOTION_DYNAMIC) {
        return UNMOVED;
    }
    return whole->asleep ? ASLEEP : AWAKE;
}

static void mark_form(physics *self, const cadre_tick *tick, cadre_entity entity) {
    const cadre_rigid *rigid = cadre_rigid_of(tick, entity);
    cadre_body seen;
    if (!rigid || !cadre_body_of(tick, entity, &seen)) {
        return;
    }
    const cadre_true_form *hulls = self->searcher.true_form(self->searcher.self, entity);
    overlay_form mark = {point_on(tick, entity, seen.shape.centre), seen.shape,
                         hulls ? *hulls : (cadre_true_form){0}, colour_of(tick, rigid)};
    (void)CADRE_APPEND(host_of(self), self->marks.forms, mark);
}

static void mark_joint(physics *self, const cadre_tick *tick, cadre_entity entity) {
    cadre_batch one;
    if (cadre_look_up(tick, entity, &one) && one.states) {
        const joint *state = one.states;
        overlay_pin mark = {
            {state->setup.a, state->anchor_a}, {state->setup.b, state->anchor_b}, JOINT};
        (void)CADRE_APPEND(host_of(self), self->marks.pins, mark);
    }
}

static void mark_contact(physics *self, const cadre_tick *tick, const contact *touch) {
    const solver *last = &self->solver;
    cadre_entity owner = last->colliders.all.items[touch->a].entity;
    place centre = last->awake.bodies.items[touch->body_a].centre;
    for (uint32_t i = 0; touch->pressed && !touch->sensed && i < touch->count; i++) {
        cadre_vec3 at = place_rounded(place_add(centre, touch->points[i].from_a));
        overlay_pin mark = {point_on(tick, owner, at),
                            point_on(tick, owner, cadre_add_scaled(at, touch->normal, -0.25f)),
                            CONTACT};
        (void)CADRE_APPEND(host_of(self), self->marks.pins, mark);
    }
}

// The marks are shared, so the first game view makes them for all.
static void sync(const cadre_scene *scene, void *state, const cadre_tick *tick) {
    (void)state;
    physics *self = scene->self;
    overlay_marks *marks = &self->marks;
    if (scene->view->index > 0) {
        return;
    }
    marks->forms.count = marks->pins.count = 0;
    if (!(scene->options & CADRE_VIEW_DIAGNOSTICS)) {
        return;
    }
    cadre_box everywhere = {{-1e9f, -1e9f, -1e9f}, {1e9f, 1e9f, 1e9f}};
    find_all(self, tick, (cadre_query){.box = &everywhere});
    for (uint32_t i = 0; i < marks->found.count; i++) {
        mark_form(self, tick, marks->found.items[i]);
    }
    bool has_contacts = self->has_stepped && self->solver.awake.bodies.count;
    for (uint32_t i = 0; has_contacts && i < self->solver.pairs.contacts.count; i++) {
        mark_contact(self, tick, self->solver.pairs.contacts.items[i]);
    }
    find_all(self, tick, (cadre_query){.tag = cadre_name_of(JOINT_TAG)});
    for (uint32_t i = 0; i < marks->found.count; i++) {
        mark_joint(self, tick, marks->found.items[i]);
    }
}

// Drawing

/// Draws in the space of one form.
typedef struct pen {
    const cadre_scene *scene;
    cadre_affine frame;
    cadre_vec4 colour;
} pen;

static void stroke(const pen *with, cadre_vec3 from, cadre_vec3 to) {
    cadre_draw_line(with->scene, cadre_affine_point(&with->frame, from),
                    cadre_affine_point(&with->frame, to), with->colour);
}

static void outline_box(const pen *with, cadre_vec3 half) {
    for (int edge = 0; edge < 4; edge++) {
        cadre_vec3 a = cadre_scale(half, edge & 1 ? 1 : -1);
        cadre_vec3 b = cadre_scale(half, edge & 2 ? 1 : -1);
        stroke(with, cadre_vec3_of(-half.x, a.y, b.z), cadre_vec3_of(half.x, a.y, b.z));
        stroke(with, cadre_vec3_of(a.x, -half.y, b.z), cadre_vec3_of(a.x, half.y, b.z));
        stroke(with, cadre_vec3_of(a.x, b.y, -half.z), cadre_vec3_of(a.x, b.y, half.z));
    }
}

/// Two loops along it, and a ring around each end of its axis.
static void outline_capsule(const pen *with, float radius, float half_axis) {
    const int segments = 24;
    cadre_vec3 last[4] = {0};
    for (int i = 0; i <= segments; i++) {
        cadre_vec2 turn = cadre_sin_cos(CADRE_TAU * (float)i / (float)segments);
        float across = turn.y * radius;
        float along = turn.x * radius + (i % segments < segments / 2 ? half_axis : -half_axis);
        const cadre_vec3 next[] = {{across, along, 0},
                                   {0, along, across},
                                   {across, half_axis, turn.x * radius},
                                   {across, -half_axis, turn.x * radius}};
        for (int line = 0; i > 0 && line < 4; line++) {
            stroke(with, last[line], next[line]);
        }
        memcpy(last, next, sizeof last);
    }
}

static void outline_hull(const pen *with, const cadre_true_form *own, const cadre_hull *shown) {
    cadre_vec3 centre = cadre_box_centre(own->set->bounds);
    for (uint32_t i = 0; i < shown->face_count; i++) {
        const cadre_hull_face *face = &shown->faces[i];
        for (uint32_t k = 0; k < face->corner_count; k++) {
            cadre_vec3 next = face->corners[(k + 1) % face->corner_count];
            stroke(with, cadre_mul(cadre_sub(face->corners[k], centre), own->scale),
                   cadre_mul(cadre_sub(next, centre), own->scale));
        }
    }
}

/// Where a point is on this frame, and how its entity is turned.
static cadre_transform shown_at(const cadre_scene *scene, overlay_point point) {
    cadre_transform frame = cadre_transform_identity();
    cadre_shown(scene, point.entity, &frame);
    return (cadre_transform){cadre_add(frame.position, cadre_rotate(frame.rotation, point.offset)),
                             frame.rotation,
                             {LIFT, LIFT, LIFT}};
}

static bool is_in_sight(const cadre_scene *scene, cadre_vec3 point, float radius) {
    return cadre_distance(point, scene->view->camera.position) < SIGHT + radius;
}

static void draw_form(const cadre_scene *scene, const overlay_form *mark) {
    cadre_transform at = shown_at(scene, mark->centre);
    if (!is_in_sight(scene, at.position, cadre_length(mark->shape.half))) {
        return;
    }
    pen with = {scene, cadre_affine_of(at), mark->colour};
    float radius;
    cadre_vec3 core = cadre_shape_core(&mark->shape, &radius);
    if (mark->hulls.set) {
        for (uint32_t i = 0; i < mark->hulls.set->count; i++) {
            outline_hull(&with, &mark->hulls, &mark->hulls.set->hulls[i]);
        }
    } else if (radius > 0) {
        outline_capsule(&with, radius, core.y);
    } else {
        outline_box(&with, core);
    }
}

// Most pins lie inside or between bodies, so their heads are drawn over the picture.
static void draw_pin(const cadre_scene *scene, const overlay_pin *mark) {
    cadre_vec3 from = shown_at(scene, mark->from).position;
    cadre_vec2 pixel;
    if (is_in_sight(scene, from, 0) && cadre_to_screen(scene, from, &pixel)) {
        cadre_draw_line(scene, from, shown_at(scene, mark->to).position, mark->colour);
        cadre_draw_rectangle(scene, (cadre_rectangle){pixel.x - 2, pixel.y - 2, 4, 4},
                             mark->colour);
    }
}

static void draw(const cadre_scene *scene, void *state) {
    (void)state;
    const overlay_marks *marks = &((const physics *)scene->self)->marks;
    if (!(scene->options & CADRE_VIEW_DIAGNOSTICS)) {
        return;
    }
    for (uint32_t i = 0; i < marks->forms.count; i++) {
        draw_form(scene, &marks->forms.items[i]);
    }
    for (uint32_t i = 0; i < marks->pins.count; i++) {
        draw_pin(scene, &marks->pins.items[i]);
    }
}

const cadre_presenter_vtable overlay = {.size = sizeof overlay, .sync = sync, .draw = draw};

void overlay_marks_free(const cadre_host *host, overlay_marks *marks) {
    cadre_free(host, marks->found.items);
    cadre_free(host, marks->forms.items);
    cadre_free(host, marks->pins.items);
}
