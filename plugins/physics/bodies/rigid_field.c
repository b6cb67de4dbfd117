#include "rigid_field.h"

#include "context.h"

static form_library *forms_of(const cadre_tick *tick) {
    return &((physics *)tick->self)->solver.colliders.forms;
}

/// A trigger stops no ray, and the shape of a hull is the box around it.
static void fit_shape(const collider *read) {
    cadre_shape *shape = (cadre_shape *)cadre_shared_shape_at(read->batch, read->row);
    shape->solid = shape->solid && !read->trigger;
    if (read->form.kind != CONVEX_HULL) {
        return;
    }
    form unscaled = read->form;
    unscaled.scale = cadre_vec3_of(1, 1, 1);
    matrix axes = matrix_diagonal(unscaled.scale);
    cadre_box bounds = form_bounds(&unscaled, &axes);
    shape->form = CADRE_FORM_BOX;
    shape->centre = cadre_box_centre(bounds);
    shape->half = cadre_box_half(bounds);
}

static fault weld(const cadre_tick *tick, const collider *part) {
    cadre_entity whole = rigid_of(part)->part_of;
    const cadre_rigid *other = cadre_rigid_of(tick, whole);
    if (!other || !cadre_entity_is_null(other->part_of)) {
        return (fault){"rigid.part_of",
                       other ? "that body is a part itself" : "that entity has no rigid body"};
    }
    cadre_transform frame = cadre_locate(tick, whole);
    cadre_quat back = cadre_quat_inverse(cadre_quat_normalize(frame.rotation));
    cadre_attachment link = {
        whole, .position = cadre_rotate(back, place_from(place_of(frame.position), part->origin)),
        .rotation = cadre_quat_mul(back, part->rotation)};
    cadre_attach(tick, part->entity, link);
    cadre_destroy_with_parent(tick, part->entity);
    cadre_send(tick, whole, &cadre_impulse_message, &(cadre_impulse){0});
    return (fault){0};
}

static void spawn(const cadre_tick *tick, const cadre_shared_batch *batch) {
    for (uint32_t i = 0; i < batch->entities->count; i++) {
        cadre_rigid *rigid = cadre_shared_at(batch, i);
        rigid->memory = (cadre_rigid_memory){batch->entities->positions[i],
                                             .rotation = batch->entities->rotations[i]};
        collider read;
        fault found = collider_read(forms_of(tick), batch, i, &read);
        if (!found.cause && rigid->hull && read.form.count && read.form.kind != CONVEX_HULL) {
            found = (fault){"model", "`rigid.hull` needs a model to take its form from"};
        }
        if (!found.cause && !cadre_entity_is_null(rigid->part_of)) {
            found = weld(tick, &read);
        }
        if (found.cause) {
            refuse_entity(tick, read.entity, found);
            continue;
        }
        matrix axes = matrix_of(cadre_quat_identity());
        moments spread = form_moments(&read.form, cadre_vec3_of(0, 0, 0), &axes);
        rigid->memory.centre = cadre_scale(spread.first, 1 / spread.amount);
        if (batch->shapes) {
            fit_shape(&read);
        }
        // A level may start with sleepers on its own static bodies.
        if (tick->number != tick->level_tick && read.motion != CADRE_MOTION_DYNAMIC &&
            !read.trigger) {
            sleep_note_gap(&((physics *)tick->self)->tables, tick, read.entity, read.bounds);
        }
    }
}

static void destroy(const cadre_tick *tick, const cadre_shared_batch *batch) {
    for (uint32_t i = 0; i < batch->entities->count; i++) {
        collider read;
        if (!collider_read(forms_of(tick), batch, i, &read).cause && !read.trigger) {
            sleep_note_gap(&((physics *)tick->self)->tables, tick, read.entity, read.bounds);
        }
    }
}

static void take_impulse(const cadre_tick *tick, const cadre_message *message) {
    cadre_rigid *rigid = message->state;
    const cadre_impulse *given = message->payload;
    if (cadre_rigid_of(tick, rigid->part_of)) {
        cadre_send(tick, rigid->part_of, &cadre_impulse_message, given);
        return;
    }
    if (rigid->motion != CADRE_MOTION_DYNAMIC && rigid->motion != CADRE_MOTION_CHARACTER) {
        return;
    }
    rigid->asleep = false;
    rigid->impulse = cadre_add(rigid->impulse, given->impulse);
    if (given->at_point) {
        cadre_vec3 centre =
            cadre_add(*message->batch->positions,
                      cadre_rotate(*message->batch->rotations, rigid->memory.centre));
        rigid->angular_impulse = cadre_add(
            rigid->angular_impulse, cadre_cross(cadre_sub(given->point, centre), given->impulse));
    }
}

static void step(const cadre_tick *tick, const cadre_shared_batch *const *batches, uint32_t count) {
    physics *self = tick->self;
    self->solver.awake.gravity = self->settings.gravity;
    self->solver.around.friction = self->settings.level_friction;
    solver_step(&self->solver, tick, batches, count);
    self->has_stepped = true;
}

const cadre_shared_vtable rigid_field = {
    .size = sizeof rigid_field,
    .field = &cadre_rigid_layout,
    .place = CADRE_PHYSICS_PLACE,
    .spawn = spawn,
    .step = step,
    .handlers = CADRE_HANDLERS({&cadre_impulse_message, take_impulse}),
    .destroy = destroy,
};

static const cadre_field body_fields[] = {
    CADRE_FIELD(stock_body, shape,
                .initial = "{form: box, half: [0.5, 0.5, 0.5], solid: true, layers: 1}"),
    CADRE_RIGID_FIELD(stock_body, rigid),
    CADRE_FIELD(stock_body, tint, .doc = "Linear red, green, blue and alpha; all 0 picks a colour"),
};

const cadre_entity_vtable body_type = {
    .size = sizeof body_type,
    .state = CADRE_LAYOUT("body", stock_body, body_fields),
    .doc = "A rigid body; without a model it is drawn as its shape",
    .stock = true,
};
