// The contact solver's arithmetic, written once for any width. The file that includes it defines
// `wide`, WIDTH, WIDE_FUNCTION, SOLVER and these: all, get, set, least, most, root, if_above,
// gather and scatter.

typedef struct wide3 {
    wide x, y, z;
} wide3;

/// The velocities, or the moves, of the two sides.
typedef struct wide_pair {
    wide3 linear_a, angular_a, linear_b, angular_b;
} wide_pair;

/// Some lanes of a bundle.
typedef struct slice {
    bundle *of;
    uint32_t lane;
} slice;

WIDE_FUNCTION wide3 get3(const lanes3 *source, uint32_t lane) {
    return (wide3){get(&source->x, lane), get(&source->y, lane), get(&source->z, lane)};
}

WIDE_FUNCTION wide dot(wide3 a, wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

WIDE_FUNCTION wide3 minus(wide3 a, wide3 b) {
    return (wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE_FUNCTION wide3 plus_times(wide3 a, wide3 b, wide factor) {
    return (wide3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

/// `half` is 0 for the velocities and 1 for the moves.
WIDE_FUNCTION wide_pair read_pair(const bundle_pass *pass, slice at, uint32_t half) {
    wide a[6];
    wide b[6];
    gather(pass->bodies, at.of->a + at.lane, half, a);
    gather(pass->bodies, at.of->b + at.lane, half, b);
    return (wide_pair){
        {a[0], a[1], a[2]}, {a[3], a[4], a[5]}, {b[0], b[1], b[2]}, {b[3], b[4], b[5]}};
}

WIDE_FUNCTION void write_velocities(const bundle_pass *pass, slice at, const wide_pair *v) {
    const wide a[] = {v->linear_a.x,  v->linear_a.y,  v->linear_a.z,
                      v->angular_a.x, v->angular_a.y, v->angular_a.z};
    const wide b[] = {v->linear_b.x,  v->linear_b.y,  v->linear_b.z,
                      v->angular_b.x, v->angular_b.y, v->angular_b.z};
    scatter(pass->bodies, at.of->a + at.lane, a);
    scatter(pass->bodies, at.of->b + at.lane, b);
}

WIDE_FUNCTION wide turning_along(const wide_pair *v, const bundle_row *row, uint32_t lane) {
    return dot(v->angular_b, get3(&row->arm_b, lane)) - dot(v->angular_a, get3(&row->arm_a, lane));
}

WIDE_FUNCTION void apply_turn(wide_pair *v, const bundle_row *row, uint32_t lane, wide impulse) {
    v->angular_a = plus_times(v->angular_a, get3(&row->turn_a, lane), -impulse);
    v->angular_b = plus_times(v->angular_b, get3(&row->turn_b, lane), impulse);
}

WIDE_FUNCTION void apply_push(wide_pair *v, slice at, wide3 direction, wide impulse) {
    v->linear_a =
        plus_times(v->linear_a, direction, -impulse * get(&at.of->inverse_mass_a, at.lane));
    v->linear_b =
        plus_times(v->linear_b, direction, impulse * get(&at.of->inverse_mass_b, at.lane));
}

WIDE_FUNCTION void apply_slides(wide_pair *v, slice at, const wide impulses[2]) {
    for (uint32_t i = 0; i < 2; i++) {
        apply_push(v, at, get3(&at.of->tangents[i], at.lane), impulses[i]);
        apply_turn(v, &at.of->slides[i], at.lane, impulses[i]);
    }
}

WIDE_FUNCTION void apply_twist(wide_pair *v, slice at, wide impulse) {
    v->angular_a = plus_times(v->angular_a, get3(&at.of->twist_a, at.lane), -impulse);
    v->angular_b = plus_times(v->angular_b, get3(&at.of->twist_b, at.lane), impulse);
}

WIDE_FUNCTION void start_slice_warm(const bundle_pass *pass, slice at) {
    wide_pair v = read_pair(pass, at, 0);
    wide total = all(0);
    for (const bundle_point *point = at.of->points; point < at.of->points + at.of->point_count;
         point++) {
        apply_turn(&v, &point->row, at.lane, get(&point->impulse, at.lane));
        total = total + get(&point->impulse, at.lane);
    }
    const wide slides[] = {get(&at.of->slide_impulses[0], at.lane),
                           get(&at.of->slide_impulses[1], at.lane)};
    apply_push(&v, at, get3(&at.of->normal, at.lane), total);
    apply_slides(&v, at, slides);
    apply_twist(&v, at, get(&at.of->twist_impulse, at.lane));
    write_velocities(pass, at, &v);
}

// A point with a gap may close it and no more. One that overlaps is pushed apart softly.
WIDE_FUNCTION void solve_points(const bundle_pass *pass, slice at, softness soft, wide_pair *v) {
    wide_pair moves = read_pair(pass, at, 1);
    wide3 normal = get3(&at.of->normal, at.lane);
    wide parted = dot(minus(moves.linear_b, moves.linear_a), normal);
    wide parting = dot(minus(v->linear_b, v->linear_a), normal);
    wide yield = get(&at.of->inverse_mass_a, at.lane) + get(&at.of->inverse_mass_b, at.lane);
    wide total = all(0);
    for (uint32_t turn = 0, count = at.of->point_count; turn < (at.of->struck ? 3 * count : count);
         turn++) {
        bundle_point *point = &at.of->points[turn < count ? turn : turn % count];
        wide gap =
            get(&point->separation, at.lane) + parted + turning_along(&moves, &point->row, at.lane);
        wide allowed = if_above(gap, all(0), gap * all(1 / pass->substep),
                                most(gap * all(soft.rate), all(-PUSH_SPEED)));
        wide mass =
            get(&point->mass, at.lane) * if_above(gap, all(0), all(1), all(soft.mass_share));
        wide before = get(&point->impulse, at.lane);
        wide kept = before * if_above(gap, all(0), all(1), all(1 - soft.impulse_share));
        wide after = most(
            kept - mass * (parting + allowed + turning_along(v, &point->row, at.lane)), all(0));
        set(&point->impulse, at.lane, after);
        set(&point->peak, at.lane, most(after, get(&point->peak, at.lane)));
        apply_turn(v, &point->row, at.lane, after - before);
        parting = parting + (after - before) * yield;
        total = total + (after - before);
    }
    apply_push(v, at, normal, total);
}

WIDE_FUNCTION void solve_friction(slice at, wide_pair *v) {
    bundle *of = at.of;
    wide load = all(0);
    wide leverage = all(0);
    for (const bundle_point *point = of->points; point < of->points + of->point_count; point++) {
        load = load + get(&point->impulse, at.lane);
        leverage = leverage + get(&point->impulse, at.lane) * get(&point->lever, at.lane);
    }
    wide twisted = get(&of->twist_impulse, at.lane);
    wide most_twist = leverage * get(&of->friction, at.lane);
    wide twisting = dot(minus(v->angular_b, v->angular_a), get3(&of->normal, at.lane));
    wide twist =
        least(most(twisted - get(&of->twist_mass, at.lane) * twisting, -most_twist), most_twist);
    set(&of->twist_impulse, at.lane, twist);
    apply_twist(v, at, twist - twisted);

    wide speeds[2];
    wide wanted[2];
    for (uint32_t i = 0; i < 2; i++) {
        speeds[i] = dot(minus(v->linear_b, v->linear_a), get3(&of->tangents[i], at.lane)) +
                    turning_along(v, &of->slides[i], at.lane);
    }
    for (uint32_t i = 0; i < 2; i++) {
        wanted[i] = get(&of->slide_impulses[i], at.lane) -
                    get(&of->slide_mass[i], at.lane) * speeds[0] -
                    get(&of->slide_mass[i + 1], at.lane) * speeds[1];
    }
    wide grip = load * get(&of->friction, at.lane);
    wide size = root(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
    wide share = if_above(size, grip, grip / most(size, all(1e-30f)), all(1));
    wide changes[2];
    for (uint32_t i = 0; i < 2; i++) {
        changes[i] = wanted[i] * share - get(&of->slide_impulses[i], at.lane);
        set(&of->slide_impulses[i], at.lane, wanted[i] * share);
    }
    apply_slides(v, at, changes);
}

// These impulses are not kept, since the next step must not begin with them.
WIDE_FUNCTION void bounce_slice(const bundle_pass *pass, slice at) {
    wide_pair v = read_pair(pass, at, 0);
    wide3 normal = get3(&at.of->normal, at.lane);
    wide given[4] = {all(0), all(0), all(0), all(0)};
    for (uint32_t turn = 0; turn < 4 * at.of->point_count; turn++) {
        uint32_t i = turn % at.of->point_count;
        const bundle_point *point = &at.of->points[i];
        wide rebound = get(&point->rebound, at.lane);
        wide parting =
            dot(minus(v.linear_b, v.linear_a), normal) + turning_along(&v, &point->row, at.lane);
        wide wanted = most(given[i] + get(&point->mass, at.lane) * (rebound - parting), all(0));
        wanted = if_above(least(rebound, get(&point->peak, at.lane)), all(0), wanted, all(0));
        apply_push(&v, at, normal, wanted - given[i]);
        apply_turn(&v, &point->row, at.lane, wanted - given[i]);
        given[i] = wanted;
    }
    write_velocities(pass, at, &v);
}

#define FOR_EACH_SLICE(at, pass)                                                                   \
    for (slice at = {(pass)->bundles, 0}; (at).of < (pass)->bundles + (pass)->count;               \
         (at).lane = ((at).lane + WIDTH) % LANES, (at).of += (at).lane == 0)

WIDE_FUNCTION void start_warm(const bundle_pass *pass) {
    FOR_EACH_SLICE(at, pass) {
        start_slice_warm(pass, at);
    }
}

WIDE_FUNCTION void push_apart(const bundle_pass *pass) {
    FOR_EACH_SLICE(at, pass) {
        wide_pair v = read_pair(pass, at, 0);
        solve_points(pass, at, pass->soft, &v);
        write_velocities(pass, at, &v);
    }
}

WIDE_FUNCTION void relax(const bundle_pass *pass) {
    FOR_EACH_SLICE(at, pass) {
        wide_pair v = read_pair(pass, at, 0);
        solve_points(pass, at, RIGID_SOFTNESS, &v);
        solve_friction(at, &v);
        write_velocities(pass, at, &v);
    }
}

WIDE_FUNCTION void bounce(const bundle_pass *pass) {
    FOR_EACH_SLICE(at, pass) {
        if (at.of->bounces) {
            bounce_slice(pass, at);
        }
    }
}

const bundle_solver SOLVER = {start_warm, push_apart, relax, bounce};
