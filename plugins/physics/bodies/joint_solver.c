#include "joint_solver.h"

// Rows

static float coupling(const working_joint *self, const joint_row *first, const joint_row *second) {
    const body *a = self->a.of;
    const body *b = self->b.of;
    return (a->inverse_mass + b->inverse_mass) * cadre_dot(first->linear, second->linear) +
           cadre_dot(first->angular_a, matrix_apply(&a->inverse_inertia, second->angular_a)) +
           cadre_dot(first->angular_b, matrix_apply(&b->inverse_inertia, second->angular_b));
}

static float speed_along(const working_joint *self, const solver_body *bodies,
                         const joint_row *row) {
    const solver_body *a = &bodies[self->a.slot];
    const solver_body *b = &bodies[self->b.slot];
    return cadre_dot(row->linear, cadre_sub(a->velocity, b->velocity)) +
           cadre_dot(row->angular_a, a->spin) - cadre_dot(row->angular_b, b->spin);
}

static void add_row(joint_row *sum, const joint_row *row, float factor) {
    sum->linear = cadre_add_scaled(sum->linear, row->linear, factor);
    sum->angular_a = cadre_add_scaled(sum->angular_a, row->angular_a, factor);
    sum->angular_b = cadre_add_scaled(sum->angular_b, row->angular_b, factor);
}

static void apply(const working_joint *self, solver_body *bodies, const joint_row *row,
                  float impulse) {
    solver_body *a = &bodies[self->a.slot];
    solver_body *b = &bodies[self->b.slot];
    a->velocity = cadre_add_scaled(a->velocity, row->linear, impulse * self->a.of->inverse_mass);
    a->spin = cadre_add_scaled(a->spin, matrix_apply(&self->a.of->inverse_inertia, row->angular_a),
                               impulse);
    b->velocity = cadre_add_scaled(b->velocity, row->linear, -impulse * self->b.of->inverse_mass);
    b->spin = cadre_add_scaled(b->spin, matrix_apply(&self->b.of->inverse_inertia, row->angular_b),
                               -impulse);
}

// A row that the others already settle, or that nothing can move along, gets no impulse.
static void factor_locks(working_joint *self) {
    float pivots[MOST_LOCKS];
    for (uint32_t i = 0; i < self->lock_count; i++) {
        float *row = self->factors[i];
        for (uint32_t k = 0; k <= i; k++) {
            float whole = coupling(self, &self->locks[i], &self->locks[k]);
            float rest = whole;
            for (uint32_t n = 0; n < k; n++) {
                rest -= row[n] * self->factors[k][n] * pivots[n];
            }
            if (k < i) {
                row[k] = rest * self->factors[k][k];
            } else {
                pivots[i] = rest;
                row[i] = rest > 1e-6f * whole ? 1 / rest : 0;
            }
        }
    }
}

/// Turns the speeds along the locks into the impulses that would give them.
static void solve_locks(const working_joint *self, float *values) {
    for (uint32_t i = 0; i < self->lock_count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            values[i] -= self->factors[i][k] * values[k];
        }
    }
    for (uint32_t i = self->lock_count; i-- > 0;) {
        values[i] *= self->factors[i][i];
        for (uint32_t k = i + 1; k < self->lock_count; k++) {
            values[i] -= self->factors[k][i] * values[k];
        }
    }
}

/// Takes from a row all that the locks would undo.
static joint_row left_free(const working_joint *self, joint_row row) {
    float shares[MOST_LOCKS];
    for (uint32_t i = 0; i < self->lock_count; i++) {
        shares[i] = coupling(self, &self->locks[i], &row);
    }
    solve_locks(self, shares);
    for (uint32_t i = 0; i < self->lock_count; i++) {
        add_row(&row, &self->locks[i], -shares[i]);
    }
    float yield = coupling(self, &row, &row);
    row.mass = yield > 1e-12f ? 1 / yield : 0;
    return row;
}

// Each kind

/// Where the two ends are now.
typedef struct joint_pose {
    cadre_vec3 arm_a, arm_b;
    cadre_vec3 gap; ///< From the anchor on b to that on a.
    matrix frame_a, frame_b;
    cadre_quat turn; ///< Of a's frame within b's, the short way.
} joint_pose;

static joint_pose pose_of(const working_joint *self, const solver_body *bodies) {
    cadre_quat frame_a = cadre_quat_mul(self->a.of->rotation, self->a.frame);
    cadre_quat frame_b = cadre_quat_mul(self->b.of->rotation, self->b.frame);
    cadre_quat turn = cadre_quat_mul(cadre_quat_inverse(frame_b), frame_a);
    joint_pose pose = {cadre_rotate(self->a.of->rotation, self->a.arm),
                       cadre_rotate(self->b.of->rotation, self->b.arm),
                       place_from(self->b.centre, self->a.centre),
                       matrix_of(frame_a),
                       matrix_of(frame_b),
                       turn.w < 0 ? (cadre_quat){-turn.x, -turn.y, -turn.z, -turn.w} : turn};
    pose.gap = cadre_add(cadre_add(pose.gap, cadre_sub(pose.arm_a, pose.arm_b)),
                         cadre_sub(bodies[self->a.slot].moved, bodies[self->b.slot].moved));
    return pose;
}

static joint_row row_along(const joint_pose *pose, cadre_vec3 arm_b, cadre_vec3 direction) {
    return (joint_row){direction, cadre_cross(pose->arm_a, direction),
                       cadre_cross(arm_b, direction), .error = cadre_dot(pose->gap, direction)};
}

static joint_row row_about(cadre_vec3 axis, float error) {
    return (joint_row){.angular_a = axis, .angular_b = axis, .error = error};
}

static void lock_anchors(working_joint *self, const joint_pose *pose) {
    matrix world = matrix_diagonal(cadre_vec3_of(1, 1, 1));
    for (uint32_t i = 0; i < 3; i++) {
        self->locks[self->lock_count++] = row_along(pose, pose->arm_b, world.columns[i]);
    }
}

static void lock_rotation(working_joint *self, const joint_pose *pose) {
    const float errors[] = {2 * pose->turn.x, 2 * pose->turn.y, 2 * pose->turn.z};
    for (uint32_t i = 0; i < 3; i++) {
        self->locks[self->lock_count++] = row_about(pose->frame_b.columns[i], errors[i]);
    }
}

static void make_turning(working_joint *self, const joint_pose *pose) {
    cadre_vec3 axis_a = pose->frame_a.columns[0];
    cadre_vec3 axis_b = pose->frame_b.columns[0];
    cadre_vec3 swing = cadre_cross(axis_b, axis_a);
    float lean = cadre_dot(axis_a, axis_b);
    lock_anchors(self, pose);
    for (uint32_t i = 1; i < 3 && self->state->setup.kind == CADRE_JOINT_HINGE; i++) {
        cadre_vec3 across = pose->frame_b.columns[i];
        self->locks[self->lock_count++] =
            row_about(cadre_cross(axis_a, across), cadre_dot(axis_a, across));
    }
    self->axis = row_about(cadre_scale(cadre_add(axis_a, axis_b), 1 / cadre_max(1 + lean, 0.1f)),
                           2 * cadre_atan2(pose->turn.x, pose->turn.w));
    self->cone = row_about(cadre_normalize(swing), cadre_atan2(cadre_length(swing), lean));
}

static void make_slider(working_joint *self, const joint_pose *pose) {
    cadre_vec3 arm_b = cadre_add(pose->arm_b, pose->gap);
    self->locks[self->lock_count++] = row_along(pose, arm_b, pose->frame_b.columns[1]);
    self->locks[self->lock_count++] = row_along(pose, arm_b, pose->frame_b.columns[2]);
    lock_rotation(self, pose);
    self->axis = row_along(pose, arm_b, pose->frame_b.columns[0]);
}

static bool has_axis(const cadre_joint_setup *setup) {
    return setup->kind != CADRE_JOINT_FIXED &&
           (setup->limited || setup->motor_force > 0 || setup->spring > 0);
}

static bool has_cone(const cadre_joint_setup *setup) {
    return setup->kind == CADRE_JOINT_BALL && setup->cone > 0;
}

static void make_distance(working_joint *self, const joint_pose *pose) {
    self->axis = row_along(pose, pose->arm_b, cadre_normalize(pose->gap));
    if (!has_axis(&self->state->setup)) {
        self->locks[self->lock_count] = self->axis;
        self->locks[self->lock_count++].error -= self->state->first_value;
    }
}

void joint_prepare(working_joint *self, const solver_body *bodies) {
    const cadre_joint_setup *setup = &self->state->setup;
    joint_pose pose = pose_of(self, bodies);
    self->lock_count = 0;
    self->axis = self->cone = (joint_row){0};
    if (setup->kind == CADRE_JOINT_FIXED) {
        lock_anchors(self, &pose);
        lock_rotation(self, &pose);
    } else if (setup->kind == CADRE_JOINT_SLIDER) {
        make_slider(self, &pose);
    } else if (setup->kind == CADRE_JOINT_DISTANCE) {
        make_distance(self, &pose);
    } else {
        make_turning(self, &pose);
    }
    factor_locks(self);
    self->state->value = self->axis.error;
    self->axis = has_axis(setup) ? left_free(self, self->axis) : (joint_row){0};
    self->cone = has_cone(setup) ? left_free(self, self->cone) : (joint_row){0};
}

// Solving

static joint_row total_impulse(const working_joint *self) {
    const float *impulses = self->state->impulses;
    joint_row sum = {0};
    for (uint32_t i = 0; i < self->lock_count; i++) {
        add_row(&sum, &self->locks[i], impulses[i]);
    }
    add_row(&sum, &self->axis,
            impulses[ROW_MOTOR] + impulses[ROW_SPRING] + impulses[ROW_LOW] - impulses[ROW_HIGH]);
    add_row(&sum, &self->cone, -impulses[ROW_CONE]);
    return sum;
}

void joint_start_warm(const working_joint *self, solver_body *bodies) {
    joint_row sum = total_impulse(self);
    apply(self, bodies, &sum, 1);
}

/// One free row in one direction, with the impulse that it may have in all.
typedef struct free_row {
    const joint_row *row;
    float sign;
    float *impulse;
    float least, most;
} free_row;

static void solve_free(const working_joint *self, solver_body *bodies, free_row along, float bias,
                       softness soft) {
    float speed = along.sign * speed_along(self, bodies, along.row);
    float wanted = *along.impulse * (1 - soft.impulse_share) -
                   along.row->mass * soft.mass_share * (speed + bias);
    wanted = cadre_clamp(wanted, along.least, along.most);
    apply(self, bodies, along.row, along.sign * (wanted - *along.impulse));
    *along.impulse = wanted;
}

static void solve_limit(const working_joint *self, solver_body *bodies, uint32_t which, float gap,
                        softness soft, float substep) {
    free_row along = {which == ROW_CONE ? &self->cone : &self->axis,
                      which == ROW_LOW ? 1.0f : -1.0f, &self->state->impulses[which], 0, INFINITY};
    if (gap > 0) {
        solve_free(self, bodies, along, gap / substep, RIGID_SOFTNESS);
    } else {
        solve_free(self, bodies, along, cadre_max(gap * soft.rate, -4 * PUSH_SPEED), soft);
    }
}

static void solve_axis(const working_joint *self, solver_body *bodies, softness soft,
                       float substep) {
    joint *state = self->state;
    const cadre_joint_setup *setup = &state->setup;
    // A spring is a real force, so relaxing must not solve it again, with the next substep's error.
    if (soft.rate > 0) {
        softness spring = setup->spring > 0
                              ? softness_of(setup->spring, setup->spring_damping, substep)
                              : (softness){0, 0, 1};
        solve_free(self, bodies,
                   (free_row){&self->axis, 1, &state->impulses[ROW_SPRING], -INFINITY, INFINITY},
                   spring.rate * (self->axis.error - state->first_value - setup->target), spring);
    }
    float most = setup->motor_force * substep;
    solve_free(self, bodies, (free_row){&self->axis, 1, &state->impulses[ROW_MOTOR], -most, most},
               -setup->motor_speed, RIGID_SOFTNESS);
    solve_limit(self, bodies, ROW_LOW, setup->limited ? self->axis.error - setup->low : 1e6f, soft,
                substep);
    solve_limit(self, bodies, ROW_HIGH, setup->limited ? setup->high - self->axis.error : 1e6f,
                soft, substep);
}

static void check_load(working_joint *self, float substep) {
    const cadre_joint_setup *setup = &self->state->setup;
    joint_row sum = total_impulse(self);
    cadre_vec3 arm = cadre_rotate(self->a.of->rotation, self->a.arm);
    float force = cadre_length(sum.linear) / substep;
    float torque = cadre_distance(sum.angular_a, cadre_cross(arm, sum.linear)) / substep;
    self->state->force = cadre_max(self->state->force, force);
    self->broken = (setup->breaking_force > 0 && force > setup->breaking_force) ||
                   (setup->breaking_torque > 0 && torque > setup->breaking_torque);
}

void joint_solve(working_joint *self, solver_body *bodies, softness soft, float substep) {
    const cadre_joint_setup *setup = &self->state->setup;
    float *impulses = self->state->impulses;
    if (has_axis(setup)) {
        solve_axis(self, bodies, soft, substep);
    }
    if (has_cone(setup)) {
        solve_limit(self, bodies, ROW_CONE, setup->cone - self->cone.error, soft, substep);
    }
    float changes[MOST_LOCKS];
    for (uint32_t i = 0; i < self->lock_count; i++) {
        float mending =
            cadre_clamp(soft.rate * self->locks[i].error, -10 * PUSH_SPEED, 10 * PUSH_SPEED);
        changes[i] = -soft.mass_share * (speed_along(self, bodies, &self->locks[i]) + mending);
    }
    solve_locks(self, changes);
    joint_row sum = {0};
    for (uint32_t i = 0; i < self->lock_count; i++) {
        changes[i] -= soft.impulse_share * impulses[i];
        impulses[i] += changes[i];
        add_row(&sum, &self->locks[i], changes[i]);
    }
    apply(self, bodies, &sum, 1);
    if (soft.rate == 0) {
        check_load(self, substep);
    }
}
