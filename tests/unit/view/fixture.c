// The fixture of the view's tests.
#include "fixture.h"

#include <cadre/render_checks.h>
#include <stdlib.h>

void add_tests(Suite *suite) {
    add_kernel_tests(suite);
    add_interpolation_tests(suite);
    add_pose_tests(suite);
    add_clip_tests(suite);
    add_attachment_tests(suite);
    add_game_view_tests(suite);
    add_reload_tests(suite);
    add_rendering_tests(suite);
    add_scene_tests(suite);
    add_piece_tests(suite);
    add_pointer_tests(suite);
    add_text_tests(suite);
}

// The puppet

static const cadre_field puppet_fields[] = {
    CADRE_FIELD(puppet, velocity),
    CADRE_FIELD(puppet, spin),
    CADRE_FIELD(puppet, clip_speed),
    CADRE_FIELD(puppet, clip_time),
};

static void update_puppets(const cadre_tick *now, const cadre_batch *batch) {
    puppet *puppets = batch->states;
    for (uint32_t i = 0; i < batch->count; i++) {
        puppet *self = &puppets[i];
        batch->positions[i] = cadre_add_scaled(batch->positions[i], self->velocity, now->dt);
        if (cadre_length(self->spin) > 0) {
            cadre_quat turn =
                cadre_quat_about(cadre_normalize(self->spin), cadre_length(self->spin) * now->dt);
            batch->rotations[i] = cadre_quat_normalize(cadre_quat_mul(turn, batch->rotations[i]));
        }
        self->clip_time += self->clip_speed * now->dt;
    }
}

static void pose_puppet(const cadre_tick *now, const void *state, cadre_pose *pose) {
    (void)now;
    const puppet *self = state;
    bool plays = self->clip_speed != 0 || self->clip_time != 0;
    cadre_pose_add_layer(
        pose, (cadre_layer){cadre_name_of("turn"), .time = self->clip_time, .weight = plays});
}

static const cadre_entity_vtable puppet_type = {
    CADRE_ENTITY_TYPE(puppet, puppet_fields),
    .tags = CADRE_NAMES(CADRE_CUBE),
    .update = update_puppets,
    .pose = pose_puppet,
};

static const cadre_plugin puppets_plugin = {
    CADRE_PLUGIN_HEAD("puppets", "1.0.0"),
    .entity_types = CADRE_LIST(&puppet_type),
    .actions = CADRE_ACTIONS({"fire", CADRE_ACTION_BUTTON, ""}, {"look", CADRE_ACTION_YAW, ""}),
};

// The renderer

static void describe(void *self, cadre_renderer_info *info) {
    info->shadow_size = ((fixture *)self)->shadow_size;
    info->lod_error = 1;
}

static cadre_mesh create_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    return (cadre_mesh){cadre_check_mesh(desc, error) ? ++((fixture *)self)->meshes : 0};
}

static cadre_texture create_texture(void *self, const cadre_texture_desc *desc,
                                    cadre_error *error) {
    ((fixture *)self)->last_red = desc->pixels[0];
    return (cadre_texture){cadre_check_texture(desc, error) ? ++((fixture *)self)->textures : 0};
}

static cadre_material create_material(void *self, const cadre_material_desc *desc,
                                      cadre_error *error) {
    return (cadre_material){cadre_check_material(desc, error) ? ++((fixture *)self)->materials : 0};
}

static void prepare(void *self, const cadre_draw *draws, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ((fixture *)self)->prepared_skins += draws[i].flags == CADRE_DRAW_SKINNED;
    }
}

static void destroy_mesh(void *self, cadre_mesh mesh) {
    ((fixture *)self)->destroyed += mesh.id != 0;
}

static void destroy_texture(void *self, cadre_texture texture) {
    ((fixture *)self)->destroyed += texture.id != 0;
}

static void destroy_material(void *self, cadre_material material) {
    ((fixture *)self)->destroyed += material.id != 0;
}

// The host

static void note_warning(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)plugin, (void)severity;
    fixture *self = user;
    self->warnings++;
    snprintf(self->warning, sizeof self->warning, "%s", text);
}

/// Keeps each block's size in a cache line before it.
static void *reallocate(void *user, const char *plugin, void *block, uint64_t size) {
    const size_t line = 64;
    fixture *self = user;
    bool counted = plugin && !strcmp(plugin, "view");
    if (counted && size && self->allocations_until_failure-- == 0) {
        return NULL;
    }
    uint64_t *old = block ? (uint64_t *)((char *)block - line) : NULL;
    uint64_t old_size = old ? *old : 0;
    uint64_t *head = size ? aligned_alloc(line, (size + 2 * line - 1) / line * line) : NULL;
    if (head) {
        *head = size;
    }
    if (head && old) {
        memcpy((char *)head + line, block, size < old_size ? size : old_size);
    }
    free(old);
    if (counted) {
        self->allocations += size != 0;
        self->bytes += (int64_t)size - (int64_t)old_size;
    }
    return head ? (char *)head + line : NULL;
}

cadre_camera camera_at(cadre_vec3 position) {
    return (cadre_camera){position, {0, 0, 0, 1}, .fov = 1, .near_plane = 0.1f, .far_plane = 2000};
}

cadre_asset asset_named(const char *name) {
    return (cadre_asset){cadre_name_of(name).hash};
}

fixture *fixture_open(fixture_options options) {
    fixture *self = calloc(1, sizeof *self);
    ck_assert_ptr_nonnull(self);
    self->allocations_until_failure = -1;
    self->shadow_size = options.shadow_size;
    cadre_registry_options host = {.threads = options.threads ? options.threads : 1,
                                   .scalar = options.scalar,
                                   .user = self,
                                   .log = note_warning,
                                   .reallocate = reallocate};
    self->registry =
        load_plugins(&host, CADRE_NAMES("animation", "basics", "pieces", "spatial_bvh", "view"));
    assert_ok(cadre_registry_add(self->registry, &puppets_plugin, &error));
    cadre_module *own = NULL;
    if (options.plugin) {
        assert_ok(own = cadre_registry_add(self->registry, options.plugin, &error));
    }
    assert_ok(cadre_registry_open(self->registry, &error));
    self->plugin = own ? own->context : NULL;
    add_models(self->registry);
    cadre_world_header header = {.tick = options.tick, .level = asset_named(options.level)};
    assert_ok(self->world = cadre_world_open(self->registry, &header, &error));
    cadre_registry_find(self->registry, CADRE_VIEW, &self->view, sizeof self->view);

    self->renderer = (cadre_renderer){.size = sizeof self->renderer,
                                      .self = self,
                                      .describe = describe,
                                      .create_mesh = create_mesh,
                                      .create_texture = create_texture,
                                      .create_material = create_material,
                                      .destroy_mesh = destroy_mesh,
                                      .destroy_texture = destroy_texture,
                                      .destroy_material = destroy_material,
                                      .prepare = prepare};
    self->view.use_renderer(self->view.self, &self->renderer);
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        self->cameras[i] = camera_at(V(0, 0, 20));
        self->views[i] = (cadre_game_view_desc){
            .size = sizeof self->views[i], .player = i, .camera = &self->cameras[i]};
        self->view_list[i] = &self->views[i];
    }
    self->request = (cadre_frame_request){.size = sizeof self->request,
                                          .width = WIDTH,
                                          .height = HEIGHT,
                                          .view_count = 1,
                                          .views = self->view_list};
    self->shown_ticks = (double)options.tick - 1;
    return self;
}

void fixture_close(fixture *self) {
    cadre_world_destroy(self->world);
    cadre_registry_destroy(self->registry);
    ck_assert_int_eq(self->bytes, 0);
    free(self);
}

void skip_uploads(fixture *self) {
    show(self, 0);
    self->meshes = self->materials = self->textures = 0;
}

const cadre_tick *editor(fixture *self) {
    return cadre_world_editor(self->world);
}

cadre_batch edit(fixture *self, cadre_entity entity) {
    cadre_batch one;
    ck_assert(cadre_look_up(editor(self), entity, &one));
    return one;
}

cadre_entity add_puppet(fixture *self, const char *model, cadre_vec3 position, puppet motion) {
    cadre_prefab prefab = *cadre_world_prefab(self->world, cadre_name_of("puppet"));
    prefab.transform.position = position;
    prefab.model = asset_named(model);
    prefab.state = &motion;
    return cadre_world_spawn(self->world, &prefab, cadre_name_of(NULL));
}

cadre_entity add_camera(fixture *self, uint32_t player, cadre_vec3 position, cadre_entity follow) {
    typedef struct {
        uint32_t player;
        cadre_entity follow;
    } settings;
    static const cadre_field fields[] = {CADRE_FIELD(settings, player),
                                         CADRE_FIELD(settings, follow)};
    static const cadre_layout layout = CADRE_LAYOUT("settings", settings, fields);
    self->views[player].camera = NULL;
    return cadre_spawn(editor(self), (cadre_spawn_desc){.prefab = cadre_name_of("camera"),
                                                        .position = position,
                                                        .layout = &layout,
                                                        .values = &(settings){player, follow}});
}

void start(fixture *self) {
    assert_ok(cadre_world_commit(self->world, NULL, &error));
    assert_ok(cadre_world_sync(self->world, CADRE_SYNC_JUMP, &error));
}

void tick(fixture *self) {
    assert_ok(cadre_world_update(self->world, NULL, &error));
    assert_ok(cadre_world_sync(self->world, CADRE_SYNC_STEP, &error));
}

const cadre_frame *show(fixture *self, float blend) {
    double now = (double)cadre_world_header_of(self->world)->tick - 1 + blend;
    self->request.blend = blend;
    self->request.dt = (float)(now - self->shown_ticks) * TICK;
    self->shown_ticks = now;
    assert_ok(self->frame = self->view.compose(self->view.self, &self->request, &error));
    assert_ok(cadre_check_frame(self->frame, &error));
    return self->frame;
}

cadre_drawn drawn(fixture *self, cadre_entity entity) {
    cadre_drawn found = {.size = sizeof found};
    ck_assert_msg(self->view.describe_drawn(self->view.self, entity, &found),
                  "entity %u is not drawn at tick %g", entity.index, self->shown_ticks);
    return found;
}

bool is_drawn_in(fixture *self, uint32_t game_view, cadre_entity entity) {
    for (uint32_t i = 0; i < self->view.drawn_count(self->view.self, game_view); i++) {
        if (cadre_entity_equal(self->view.drawn_entity(self->view.self, game_view, i), entity)) {
            return true;
        }
    }
    return false;
}

const cadre_instance *instance_of(fixture *self, cadre_entity entity) {
    const cadre_render_view *view = self->frame->views[0];
    for (uint32_t i = 0; i < view->opaque_count + view->blended_count; i++) {
        const cadre_draw *draw =
            i < view->opaque_count ? &view->opaque[i] : &view->blended[i - view->opaque_count];
        for (uint32_t k = 0; k < draw->instance_count; k++) {
            if (self->frame->instances[draw->first_instance + k].id == entity.index + 1) {
                return &self->frame->instances[draw->first_instance + k];
            }
        }
    }
    ck_abort_msg("entity %u has no instance at tick %g", entity.index, self->shown_ticks);
    return NULL;
}

cadre_affine hand_of(fixture *self, cadre_entity arm) {
    const cadre_instance *instance = instance_of(self, arm);
    ck_assert_uint_le(instance->first_bone + 2, self->frame->bone_count);
    cadre_affine hand = cadre_affine_identity();
    hand.m[0][3] = ARM_LENGTH;
    hand = cadre_affine_mul(&self->frame->bones[instance->first_bone + 1], &hand);
    return cadre_affine_mul(&instance->world, &hand);
}

cadre_view_counters counters(fixture *self) {
    cadre_view_counters totals = {.size = sizeof totals};
    self->view.count(self->view.self, &totals);
    return totals;
}

float degrees_between(cadre_quat a, cadre_quat b) {
    cadre_quat turn = cadre_quat_mul(a, cadre_quat_inverse(b));
    return 2 * atan2f(cadre_length(V(turn.x, turn.y, turn.z)), fabsf(turn.w)) * 180 / CADRE_PI;
}

cadre_vec3 random_vector(cadre_random *random, float limit) {
    cadre_vec3 vector;
    vector.x = cadre_random_between(random, -limit, limit);
    vector.y = cadre_random_between(random, -limit, limit);
    vector.z = cadre_random_between(random, -limit, limit);
    return vector;
}
