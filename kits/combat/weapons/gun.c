// How any gun shoots: its magazine and rate of fire, and the flight of one bullet.
#include "weapons.h"

#define BLOOM_RECOVERY 3.0f // The share of the bloom that goes in a second.
#define NEAR_MISS 1.5f      // Metres from a bullet at which it is noticed.
#define SKIN 0.05f          // Keeps a test of the way to a surface from meeting the surface.

typedef struct shooter {
    const cadre_tick *tick;
    const cadre_collision *collision;
    cadre_entity entity, weapon;
    cadre_entity root; ///< What he rides on, or else himself.
    int32_t team;
} shooter;

void gun_reload(void *context, const cadre_tick *tick, cadre_entity weapon, combat_gun *gun) {
    (void)context;
    if (gun->reloading <= 0 && gun->ammunition < gun->magazine) {
        gun->reloading = cadre_max(gun->reload_time, tick->dt);
        cadre_emit(tick, weapon, "reload");
    }
}

void gun_tend(void *context, const cadre_tick *tick, cadre_entity weapon, combat_gun *gun) {
    // What a tick overshoots is credited to the next shot, so the rate of fire need not divide the
    // tick rate.
    gun->cooldown = gun->cooldown > 0 ? gun->cooldown - tick->dt : 0;
    gun->bloom = gun->bloom > 1e-4f ? gun->bloom / (1 + BLOOM_RECOVERY * tick->dt) : 0;
    if (gun->reloading > 0) {
        gun->reloading = cadre_max(gun->reloading - tick->dt, 0);
        gun->ammunition = gun->reloading > 0 ? gun->ammunition : gun->magazine;
    } else if (gun->ammunition == 0) {
        gun_reload(context, tick, weapon, gun);
    }
}

static bool is_character(const cadre_tick *tick, cadre_entity entity) {
    cadre_body body;
    return cadre_body_of(tick, entity, &body) && (body.shape.layers & COMBAT_LAYER_CHARACTER);
}

static bool lets_bullets_pass(const shooter *by, cadre_entity entity) {
    return cadre_entity_equal(combat_root_of(by->tick, entity), by->root) ||
           (is_character(by->tick, entity) &&
            combat_are_allies(by->team, combat_target_of(by->tick, entity).team));
}

// Without a hit, it writes the end of the ray as the point.
static bool trace(const shooter *by, cadre_ray ray, cadre_hit *hit) {
    bool struck = by->collision->cast_ray_level(by->collision->self, by->tick->level, &ray, hit);
    if (struck) {
        ray.length = hit->distance;
    } else {
        *hit = (cadre_hit){.distance = ray.length,
                           .point = cadre_add_scaled(ray.origin, ray.direction, ray.length)};
    }
    cadre_hit shapes[32];
    uint32_t count =
        cadre_search_ray(by->tick, (cadre_query){.solid = true}, ray, shapes, CADRE_COUNT(shapes));
    for (uint32_t i = 0; i < count; i++) {
        if (!lets_bullets_pass(by, shapes[i].entity)) {
            *hit = shapes[i];
            return true;
        }
    }
    return struck;
}

static bool is_clear(const shooter *by, cadre_vec3 from, cadre_vec3 to, float short_by) {
    cadre_ray ray = cadre_ray_between(from, to);
    ray.length -= short_by;
    cadre_hit hit;
    return ray.length <= 0 || !trace(by, ray, &hit);
}

// From the muzzle to what is under the crosshair. A muzzle may be stuck through a wall, or just
// below the edge that its shooter looks over; then the bullet starts from his eye, which is always
// on his own side and as exposed as its target.
static cadre_ray line_of_fire(const shooter *by, cadre_vec3 muzzle, float range) {
    const cadre_tick *tick = by->tick;
    combat_look look = combat_look_of(tick, by->entity);
    cadre_ray sight = {combat_sight_origin(tick, by->entity, look.yaw), combat_direction(look),
                       range};
    cadre_hit mark;
    trace(by, sight, &mark);

    cadre_vec3 eye = combat_above(tick, by->entity, combat_sight_of(tick, by->entity).eye_height);
    bool from_muzzle = cadre_dot(cadre_sub(mark.point, muzzle), sight.direction) > SKIN &&
                       is_clear(by, eye, muzzle, 0) && is_clear(by, muzzle, mark.point, SKIN);
    cadre_ray line = cadre_ray_between(from_muzzle ? muzzle : eye, mark.point);
    return (cadre_ray){line.origin, line.length > 0 ? line.direction : sight.direction, range};
}

// Anywhere in a cone, but more often near its middle.
static cadre_vec3 scatter(cadre_vec3 direction, float spread, cadre_random *random) {
    cadre_vec2 around = cadre_sin_cos(cadre_random_between(random, 0, CADRE_TAU));
    float off = cadre_random_between(random, 0, spread);
    cadre_vec3 strayed = cadre_normalize(cadre_vec3_of(around.x * off, around.y * off, 1));
    return cadre_rotate(cadre_quat_facing(direction), strayed);
}

static void warn_those_near(const shooter *by, cadre_ray path) {
    const cadre_tick *tick = by->tick;
    cadre_vec3 half = cadre_scale(path.direction, path.length / 2);
    cadre_box box = cadre_box_around(
        cadre_add(path.origin, half),
        cadre_add(cadre_vec3_abs(half), cadre_vec3_of(NEAR_MISS, NEAR_MISS, NEAR_MISS)));
    cadre_entity found[256];
    cadre_query query = {.tag = cadre_name_of(COMBAT_TARGET), .ignore = by->entity, .box = &box};
    uint32_t count = cadre_search(tick, query, found, CADRE_COUNT(found));
    for (uint32_t i = 0; i < count; i++) {
        cadre_body body;
        if (!cadre_body_of(tick, found[i], &body)) {
            continue;
        }
        float along = cadre_dot(cadre_sub(body.shape.centre, path.origin), path.direction);
        cadre_vec3 nearest =
            cadre_add_scaled(path.origin, path.direction, cadre_clamp(along, 0, path.length));
        if (along > 0 && cadre_body_distance(&body, nearest) < NEAR_MISS &&
            !combat_are_allies(by->team, combat_target_of(tick, found[i]).team)) {
            combat_damage miss = {0, by->entity, by->team, path.origin, nearest, false};
            cadre_send(tick, found[i], &combat_near_miss_message, &miss);
        }
    }
}

static void strike(const shooter *by, cadre_vec3 origin, const cadre_hit *hit, float amount) {
    const cadre_tick *tick = by->tick;
    combat_damage damage = {amount, by->entity, by->team, origin, hit->point, false};
    cadre_send(tick, hit->entity, &combat_damage_message, &damage);
    cadre_count(tick, "hits", cadre_has_tag(tick, hit->entity, COMBAT_TARGET));
    if (!is_character(tick, hit->entity)) {
        cadre_emit_at(tick, by->weapon, hit->point, &combat_impact_event,
                      &(combat_impact){hit->normal, hit->entity});
    }
}

static cadre_vec3 offset_from(cadre_transform frame, cadre_vec3 offset) {
    return cadre_add(frame.position, cadre_rotate(frame.rotation, offset));
}

// An attached weapon is placed only at the end of the tick, so this samples the hand that holds it.
static cadre_vec3 muzzle_of(const cadre_tick *tick, cadre_entity weapon, const combat_gun *gun) {
    cadre_transform joint;
    cadre_joint(tick, weapon, gun->muzzle_joint, &joint);
    cadre_vec3 muzzle = offset_from(joint, gun->muzzle_offset);
    cadre_attachment grip;
    if (!cadre_attachment_of(tick, weapon, &grip)) {
        return muzzle;
    }
    cadre_transform placed = cadre_locate(tick, weapon);
    cadre_vec3 on_weapon =
        cadre_rotate(cadre_quat_inverse(placed.rotation), cadre_sub(muzzle, placed.position));
    cadre_transform hand;
    cadre_joint(tick, grip.parent, grip.joint, &hand);
    return offset_from(hand, cadre_add(grip.position, cadre_rotate(grip.rotation, on_weapon)));
}

static void shoot(const shooter *by, const combat_gun *gun) {
    const cadre_tick *tick = by->tick;
    cadre_vec3 muzzle = muzzle_of(tick, by->weapon, gun);
    cadre_ray path = line_of_fire(by, muzzle, gun->range);
    cadre_random random = cadre_random_for(tick, by->weapon);
    float spread = combat_spread(gun, combat_arms_of(tick, by->entity).unsteadiness);
    path.direction = scatter(path.direction, spread, &random);
    cadre_hit hit;
    if (trace(by, path, &hit)) {
        strike(by, path.origin, &hit, gun->damage);
    }
    path.length = hit.distance;
    warn_those_near(by, path);

    combat_shot shot = {by->entity,  by->team,          hit.point,
                        gun->report, gun->muzzle_joint, gun->muzzle_offset};
    cadre_emit_at(tick, by->weapon, muzzle, &combat_shot_event, &shot);
}

void gun_fire(void *context, const cadre_tick *tick, cadre_entity weapon, combat_gun *gun,
              cadre_entity holder) {
    if (gun->cooldown > 0 || gun->reloading > 0 || gun->ammunition == 0) {
        return;
    }
    shooter by = {.tick = tick,
                  .collision = &((const weapons_context *)context)->collision,
                  .entity = holder,
                  .weapon = weapon,
                  .root = combat_root_of(tick, holder),
                  .team = combat_target_of(tick, holder).team};
    shoot(&by, gun);
    gun->ammunition--;
    gun->cooldown = cadre_max(gun->cooldown + gun->interval, 0);
    gun->bloom += gun->bloom_per_shot;
    cadre_count(tick, "shots", 1);
    cadre_send(tick, holder, &combat_recoil_message, &(combat_recoil){gun->loudness});
}
