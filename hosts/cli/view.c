// cadre view: shows one model. It is a game with a single exhibit, scaled to fit a sphere of 1 m so
// that light, shadows and fog suit a model of any size. A JSON level is shown at its own size.
#include "playing.h"

#include "files/level_file.h"

#include "assets/posed_bounds.h"
#include "text/spelling.h"
#include <cadre/animation.h>
#include <cadre/pieces.h>
#include <kernel/layout.h>
#include <os/paths.h>

#include <stdlib.h>

#define FIELD_OF_VIEW 0.6f
#define BOUNDS_SAMPLES 8
#define LISTED_CLIPS 12

typedef struct viewer {
    cadre_driver driver;
    cadre_game *game;
    const char *path;
    cadre_path folder;
    cadre_asset asset;
    const cadre_model *model; ///< Null for a JSON level.
    cadre_animation animation;
    const cadre_rig *rig;

    uint32_t choice; ///< 0 is the rest pose, and N is clip N - 1.
    double time;
    bool held;
    bool changed;
    char caption[4096];

    // The camera orbits a sphere, which is of 1 m around the origin for a model.
    cadre_vec3 centre;
    float radius;
    cadre_vec3 half_size; ///< Of the box that is framed, in radii.
    float yaw, pitch, zoom;
    bool dragging;
} viewer;

static cadre_name chosen_clip(const viewer *self) {
    char index[16];
    snprintf(index, sizeof index, "%u", self->choice - 1);
    if (self->choice == 0) {
        return (cadre_name){0};
    }
    // Clips may share a name or have none, and one may be named like another's index.
    cadre_name name = cadre_name_of(self->model->clips[self->choice - 1].name);
    bool names_it = name.hash && self->animation.find_clip(self->rig, name) == self->choice - 1;
    return names_it ? name : cadre_name_of(index);
}

/// Around the moment that is held, or else the whole clip.
static bool measure(const viewer *self, cadre_box *bounds, cadre_error *error) {
    const cadre_model *model = self->model;
    cadre_affine *palette = calloc(model->bone_count + 1, sizeof *palette);
    float *weights = calloc(model->weight_count + 1, sizeof *weights);
    bool allocated = palette && weights;
    bool moves = self->choice > 0 && !self->held;
    *bounds = cadre_box_empty();
    for (uint32_t i = 0; allocated && i < (moves ? BOUNDS_SAMPLES + 1 : 1); i++) {
        double time = moves ? model->clips[self->choice - 1].duration * (double)i / BOUNDS_SAMPLES
                            : self->time;
        cadre_pose pose = {0};
        cadre_pose_add_layer(
            &pose,
            (cadre_layer){.clip = chosen_clip(self), .time = time, .weight = 1, .once = true});
        self->animation.sample(self->rig, &pose, palette, weights);
        *bounds = cadre_box_union(*bounds, cadre_posed_bounds(model, palette, weights));
    }
    free(palette);
    free(weights);
    return allocated || cadre_fail(error, "out of memory");
}

static void write_caption(viewer *self) {
    const cadre_model *model = self->model;
    FILE *text = fmemopen(self->caption, sizeof self->caption - 1, "w");
    if (!text) {
        return;
    }
    uint32_t first = self->choice / LISTED_CLIPS * LISTED_CLIPS;
    fprintf(text, "%.200s: %u clips%s\n", self->path, model->clip_count,
            model->clip_count ? "; Up and Down choose" : "");
    for (uint32_t i = first;
         model->clip_count && i <= model->clip_count && i < first + LISTED_CLIPS; i++) {
        const char *mark = i == self->choice ? ">" : " ";
        if (i == 0) {
            fprintf(text, "%s rest pose\n", mark);
        } else {
            const cadre_clip *clip = &model->clips[i - 1];
            fprintf(text, "%s %u  %.100s  %.2f s\n", mark, i - 1, clip->name,
                    (double)clip->duration);
        }
    }
    fclose(text);
}

static bool pose_exhibit(viewer *self, cadre_error *error) {
    cadre_box bounds;
    if (!measure(self, &bounds, error)) {
        return false;
    }
    cadre_vec3 half = cadre_box_half(bounds);
    double radius = hypot(hypot((double)half.x, (double)half.y), (double)half.z);
    float scale = isnormal((float)(1 / radius)) ? (float)(1 / radius) : 1;
    self->half_size = cadre_scale(half, scale);

    typedef struct {
        cadre_name clip;
        double time;
        bool held;
    } showing;
    static const cadre_field fields[] = {CADRE_FIELD(showing, clip), CADRE_FIELD(showing, time),
                                         CADRE_FIELD(showing, held)};
    cadre_world *world = cadre_game_world(self->game);
    const cadre_tick *editor = cadre_world_editor(world);
    cadre_batch one;
    if (!cadre_look_up(editor, cadre_find(editor, "model"), &one)) {
        return cadre_fail(error, "%s: the exhibit is missing", self->path);
    }
    *one.models = self->asset;
    *one.scales = cadre_vec3_of(scale, scale, scale);
    *one.positions = cadre_scale(cadre_box_centre(bounds), -scale);
    cadre_layout_convert(&(cadre_layout)CADRE_LAYOUT("showing", showing, fields),
                         &(showing){chosen_clip(self), self->time, self->held},
                         cadre_world_type(world, 0)->state, one.states);
    write_caption(self);
    return cadre_world_commit(world, NULL, error);
}

/// From where a model's box just fits the picture, as seen at first.
static float framing_distance(const viewer *self, cadre_quat rotation, cadre_vec2 size) {
    const float margin = 1.08f;
    float up = cadre_tan(FIELD_OF_VIEW / 2) / margin;
    float across = size.x > 0 && size.y > 0 ? up * size.x / size.y : up;
    float distance = 1.2f;
    for (int corner = 0; corner < 8; corner++) {
        cadre_vec3 signs = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        cadre_vec3 p =
            cadre_rotate(cadre_quat_inverse(rotation), cadre_mul(self->half_size, signs));
        distance = cadre_max(distance, p.z + cadre_max(fabsf(p.x) / across, fabsf(p.y) / up));
    }
    return distance;
}

static bool begin_frame(cadre_driver *driver, cadre_play *play, cadre_error *error) {
    viewer *self = driver->self;
    if (self->changed && !(pose_exhibit(self, error) && cadre_play_jump(play, error))) {
        return false;
    }
    self->changed = false;
    const float first_yaw = 0.6f;
    const float first_pitch = 0.3f;
    float distance =
        self->radius * self->zoom *
        framing_distance(self, cadre_quat_yaw_pitch(first_yaw, first_pitch), cadre_play_size(play));
    cadre_quat rotation = cadre_quat_yaw_pitch(
        first_yaw + self->yaw, cadre_clamp(first_pitch + self->pitch, -1.55f, 1.55f));
    cadre_play_set_camera(
        play, &(cadre_camera){
                  .position =
                      cadre_add(self->centre, cadre_rotate(rotation, (cadre_vec3){0, 0, distance})),
                  .rotation = rotation,
                  .fov = FIELD_OF_VIEW,
                  .near_plane = distance / 50,
                  .far_plane = distance + 4 * self->radius,
              });
    return true;
}

static void choose(viewer *self, bool down) {
    if (!self->model) {
        return;
    }
    uint32_t choices = self->model->clip_count + 1;
    self->choice = (self->choice + (down ? 1 : choices - 1)) % choices;
    self->time = 0;
    self->held = false;
    self->changed = true;
}

static void orbit(viewer *self, uint32_t control, float value) {
    const float per_count = 0.008f;
    if (control == CADRE_MOUSE_LEFT) {
        self->dragging = value > 0;
    } else if (control == CADRE_MOUSE_X && self->dragging) {
        self->yaw = cadre_wrap_angle(self->yaw - value * per_count);
    } else if (control == CADRE_MOUSE_Y && self->dragging) {
        self->pitch = cadre_clamp(self->pitch - value * per_count, -1.85f, 1.25f);
    } else if (value > 0 && (control == CADRE_KEY_LEFT || control == CADRE_KEY_RIGHT)) {
        self->yaw =
            cadre_wrap_angle(self->yaw + (control == CADRE_KEY_LEFT ? 1 : -1) * CADRE_PI / 12);
    } else if (value > 0 &&
               (control == CADRE_MOUSE_WHEEL_UP || control == CADRE_MOUSE_WHEEL_DOWN)) {
        float factor = control == CADRE_MOUSE_WHEEL_UP ? 1 / 1.15f : 1.15f;
        self->zoom = cadre_clamp(self->zoom * factor, 0.02f, 20);
    } else if (value > 0 && control == CADRE_KEY_HOME) {
        self->yaw = self->pitch = 0;
        self->zoom = 1;
    }
}

static bool hear(cadre_driver *driver, cadre_play *play, const cadre_device_event *event) {
    viewer *self = driver->self;
    if (event->kind != CADRE_DEVICE_CONTROL && event->kind != CADRE_DEVICE_REPEAT) {
        return false;
    }
    orbit(self, event->control, event->value);
    if (event->value > 0 && (event->control == CADRE_KEY_DOWN || event->control == CADRE_KEY_UP)) {
        choose(self, event->control == CADRE_KEY_DOWN);
    } else if (cadre_is_press(event, CADRE_KEY_SPACE)) {
        cadre_play_clock(play)->paused = !cadre_play_clock(play)->paused;
    }
    return false;
}

static bool find_clip(viewer *self, const char *name, cadre_error *error) {
    uint32_t clip = self->animation.find_clip(self->rig, cadre_name_of(name));
    if (clip != CADRE_NO_INDEX) {
        self->choice = clip + 1;
        return true;
    }
    cadre_spelling spelling = {.given = name};
    for (uint32_t i = 0; i < self->model->clip_count; i++) {
        cadre_spelling_consider(&spelling, self->model->clips[i].name);
    }
    const char *hint = cadre_spelling_hint(&spelling);
    return cadre_fail(error, "%s: no clip \"%s\"%s", self->path, name,
                      *hint ? hint : "; cadre inspect lists them");
}

static bool load_model(viewer *self, const cli_arguments *arguments, cadre_error *error) {
    const cadre_assets *assets = cadre_game_assets(self->game);
    if (!assets->load(assets->self, self->path, &self->asset, error)) {
        return false;
    }
    self->model = assets->model(assets->self, self->asset);
    if (!self->model) {
        return cadre_fail(
            error, "%s: expected a .glb or .gltf file, as from Blender's File > Export > glTF 2.0",
            self->path);
    }
    cadre_registry_find(cadre_game_registry(self->game), CADRE_ANIMATION, &self->animation,
                        sizeof self->animation);
    self->rig = self->animation.rig ? self->animation.rig(self->animation.self, self->asset) : NULL;
    if (!self->rig) {
        return cadre_fail(error, "%s: cannot be posed", self->path);
    }
    const char *clip = cli_text(arguments, "--clip");
    self->held = cli_has(arguments, "--time");
    self->time = fmax(cli_number(arguments, "--time", 0), 0);
    if (self->held && !clip) {
        return cadre_fail(error, "--time needs a --clip");
    }
    return (!clip || find_clip(self, clip, error)) && pose_exhibit(self, error);
}

static bool load_level(viewer *self, const cli_arguments *arguments, cadre_error *error) {
    if (cli_has(arguments, "--clip") || cli_has(arguments, "--time")) {
        return cadre_fail(error, "%s: a level has no clips", self->path);
    }
    cadre_pieces pieces;
    cadre_registry_find(cadre_game_registry(self->game), CADRE_PIECES, &pieces, sizeof pieces);
    cadre_box bounds = cadre_box_empty();
    uint32_t count = 0;
    for (const cadre_standing_piece *one; (one = pieces.standing(pieces.self, count)); count++) {
        bounds = cadre_box_union(bounds, one->bounds);
    }
    if (count == 0) {
        return cadre_fail(error, "%s: it has no pieces to show", self->path);
    }
    self->centre = cadre_box_centre(bounds);
    self->radius = cadre_max(cadre_length(cadre_box_half(bounds)), 0.001f);
    self->half_size = cadre_scale(cadre_box_half(bounds), 1 / self->radius);
    snprintf(self->caption, sizeof self->caption, "%.200s: %u pieces\n", self->path, count);
    return true;
}

/// A level's entities are left out, since their types are those of some game's plugins.
static void describe_game(cadre_game_options *options, viewer *self) {
    options->game = "view";
    options->installed_plugins_only = true;
    if (!cadre_level_is_json(self->path)) {
        options->text = "{\"plugins\": [\"exhibit\", \"animation\"], \"tick_rate\": 60,"
                        " \"entities\": [{\"type\": \"exhibit\", \"name\": \"model\"}]}";
        return;
    }
    self->folder = cadre_path_folder(self->path);
    options->text = "{\"tick_rate\": 60, \"settings\": {\"view\": {\"fog_density\": 0}}}";
    options->folder = self->folder.text;
    options->level = self->path;
    options->static_level = true;
}

static bool show(cli_playing *playing, viewer *self, const cli_arguments *arguments,
                 cadre_error *error) {
    describe_game(&playing->game_options, self);
    cadre_play_options *options = &playing->play_options;
    options->title = self->path;
    options->view_options |= CADRE_VIEW_NO_ANIMATION_LOD;
    options->ticks = options->headless ? &playing->ticks : options->ticks;
    if (!cli_playing_open_game(playing, error)) {
        return false;
    }
    self->game = playing->game;
    bool loaded = cadre_level_is_json(self->path) ? load_level(self, arguments, error)
                                                  : load_model(self, arguments, error);
    if (!loaded || !cli_playing_start(playing, error)) {
        return false;
    }
    self->driver = (cadre_driver){
        .self = self,
        .keys = "Up, Down   choose a clip\nSpace   pause\ndrag, Left, Right   orbit\n"
                "wheel   zoom\nHome   frame the model again\n",
        .caption = options->headless ? NULL : self->caption,
        .hear = hear,
        .begin_frame = begin_frame,
    };
    cadre_play_add_driver(playing->play, &self->driver);
    return cadre_play_run(playing->play, error);
}

static cli_status view(const cli_arguments *arguments, cadre_error *error) {
    cli_playing playing;
    viewer self = {.path = cli_operand(arguments, 0), .radius = 1, .zoom = 1};
    bool shown =
        cli_playing_prepare(&playing, arguments, error) && show(&playing, &self, arguments, error);
    playing.quiet = true;
    return cli_playing_end(&playing, shown, error);
}

static const cli_flag view_flags[] = {
    {"--clip", CLI_TEXT, "NAME|INDEX", .help = "play this clip, instead of showing the rest pose"},
    {"--time", CLI_NUMBER, "SECONDS", .help = "hold the clip at this moment"},
    {"--ticks", CLI_INTEGER, "N", .help = "stop after N sixtieths of a second; headless, 0"},
    {.name = NULL},
};

const cli_command cli_view_command = {
    .name = "view",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Shows a glTF model or a JSON level, framed, and plays a model's clips.",
    .example = "cadre view soldier.glb --clip run --time 0.2 --headless --screenshot run.png",
    .flags = CLI_FLAG_TABLES(view_flags, cli_display_flags, cli_report_flags),
    .run = view,
};
