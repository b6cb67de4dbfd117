// The OpenAL plugin on its loopback device. The test stands in for the view, and measures the mix.
#include <cadre/audio.h>
#include <cadre/math.h>
#include <cadre/scene.h>
#include <harness.h>
#include <rationed_memory.h>

#include <unistd.h>

#define FILE_RATE 24000
#define FRAME 0.05f
enum {
    FRAME_SAMPLES = CADRE_AUDIO_MIX_RATE / 20
};
#define RANGE 160.0f

typedef struct stage {
    cadre_registry *registry;
    cadre_module *module;
    cadre_audio audio;
    cadre_camera cameras[2];
    uint32_t camera_count;
    uint32_t warnings;
} stage;

/// The root of the mean square, for each ear.
typedef struct loudness {
    float left, right;
} loudness;

typedef struct wave_format {
    uint16_t tag, channels;
    uint32_t rate, bytes_per_second;
    uint16_t frame_size, bits;
} wave_format;

static wave_format pcm(uint16_t channels, uint16_t bits, uint32_t rate) {
    uint16_t frame_size = (uint16_t)(channels * bits / 8);
    return (wave_format){bits == 32 ? 3 : 1, channels, rate, rate * frame_size, frame_size, bits};
}

/// A 1 kHz tone at half of full scale, in 8 or 16 bits or in floats.
static cadre_asset write_tone(const stage *self, const char *name, wave_format format,
                              float seconds) {
    test_path path = scratch_path(name);
    FILE *file = fopen(path.text, "wb");
    ck_assert_ptr_nonnull(file);
    uint32_t frames = (uint32_t)lroundf(seconds * (float)format.rate);
    uint32_t size = frames * format.frame_size;
    fputs("RIFF", file);
    fwrite(&(uint32_t){36 + size}, 4, 1, file);
    fputs("WAVEfmt ", file);
    fwrite(&(uint32_t){sizeof format}, 4, 1, file);
    fwrite(&format, sizeof format, 1, file);
    fputs("data", file);
    fwrite(&size, 4, 1, file);
    for (uint32_t i = 0; i < frames * format.channels; i++) {
        uint32_t frame = i / format.channels;
        float value = 0.5f * sinf(CADRE_TAU * 1000 * (float)frame / (float)format.rate);
        int16_t word = (int16_t)(value * 32768);
        uint8_t byte = (uint8_t)lroundf(128 + value * 128);
        const void *sample = format.bits == 32   ? (void *)&value
                             : format.bits == 16 ? (void *)&word
                                                 : (void *)&byte;
        fwrite(sample, format.bits / 8, 1, file);
    }
    fclose(file);
    const cadre_host *host = cadre_registry_host(self->registry);
    return (cadre_asset){host->intern(host, path.text).hash};
}

static cadre_asset tone(const stage *self, float seconds) {
    return write_tone(self, "tone.wav", pcm(1, 16, FILE_RATE), seconds);
}

static void count_warning(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)plugin, (void)severity, (void)text;
    ((stage *)user)->warnings++;
}

static void open_stage(stage *self, const cadre_registry_options *options, uint32_t voices,
                       bool loopback) {
    typedef struct {
        uint32_t voices;
        bool loopback;
    } chosen;
    static const cadre_field fields[] = {CADRE_FIELD(chosen, voices),
                                         CADRE_FIELD(chosen, loopback)};
    static const cadre_layout layout = CADRE_LAYOUT("chosen", chosen, fields);
    *self = (stage){.camera_count = 1};
    self->cameras[0].rotation = self->cameras[1].rotation = cadre_quat_identity();
    cadre_registry_options usual = {.threads = 1, .user = self, .log = count_warning};
    self->registry = load_plugins(options ? options : &usual, CADRE_NAMES("audio_openal"));
    self->module = cadre_registry_named(self->registry, "audio_openal");
    self->module->host.convert(&layout, &(chosen){voices, loopback}, self->module->settings,
                               self->module->context);
    assert_ok(cadre_registry_open(self->registry, &error));
    ck_assert(cadre_module_find(self->module, CADRE_AUDIO, &self->audio, sizeof self->audio));
}

static stage shared;

static void set_up(uint32_t voices) {
    open_stage(&shared, NULL, voices, true);
}

static void show(stage *self, float dt, bool after_tick) {
    const cadre_presenter_vtable *listener = self->module->library.plugin.presenters[0];
    for (uint32_t i = 0; i < self->camera_count; i++) {
        cadre_game_view view = {
            .index = i, .count = self->camera_count, .camera = self->cameras[i]};
        cadre_scene scene = {.self = self->module->context, .view = &view, .dt = dt};
        if (after_tick) {
            listener->sync(&scene, NULL, NULL);
        }
        listener->draw(&scene, NULL);
    }
}

/// Shows a frame and mixes its time. Gains take a moment to change, so only its middle counts.
static loudness hear(stage *self, float dt, bool after_tick) {
    show(self, dt, after_tick);
    float samples[FRAME_SAMPLES][2];
    ck_assert(self->audio.mix(self->audio.self, samples[0], FRAME_SAMPLES));
    loudness sum = {0, 0};
    for (uint32_t i = FRAME_SAMPLES / 2; i < FRAME_SAMPLES * 9 / 10; i++) {
        sum.left += samples[i][0] * samples[i][0];
        sum.right += samples[i][1] * samples[i][1];
    }
    return (loudness){sqrtf(sum.left / (0.4f * FRAME_SAMPLES)),
                      sqrtf(sum.right / (0.4f * FRAME_SAMPLES))};
}

static loudness next_frame(void) {
    return hear(&shared, FRAME, true);
}

static bool is_audible(loudness heard) {
    return heard.left + heard.right > 1e-3f;
}

static uint32_t frames_until_silence(void) {
    uint32_t frames = 0;
    while (is_audible(next_frame())) {
        ck_assert_uint_lt(frames++, 100);
    }
    return frames;
}

static cadre_sound sound_at(cadre_asset file, float x, float z) {
    return (cadre_sound){.file = file, .position = {x, 0, z}, .range = RANGE};
}

static loudness heard_alone(cadre_sound sound) {
    frames_until_silence();
    cadre_play_sound(&shared.audio, sound);
    return next_frame();
}

static void tear_down(void) {
    cadre_registry_destroy(shared.registry);
}

START_TEST(a_sound_comes_from_its_side_of_the_camera) {
    set_up(8);
    cadre_asset file = tone(&shared, 0.1f);
    loudness left = heard_alone(sound_at(file, -5, 0)), right = heard_alone(sound_at(file, 5, 0));
    loudness ahead = heard_alone(sound_at(file, 0, -5));
    ck_assert_float_gt(left.left, 4 * left.right);
    ck_assert_float_gt(right.right, 4 * right.left);
    ck_assert(is_audible(ahead));
    ck_assert_float_eq_tol(ahead.left, ahead.right, 1e-3);
    // After a quarter turn to the left, what was ahead is on the right.
    shared.cameras[0].rotation = cadre_quat_yaw_pitch(CADRE_PI / 2, 0);
    ck_assert_float_eq_tol(heard_alone(sound_at(file, 0, -5)).right, right.right, 1e-3);
    tear_down();
}
END_TEST

START_TEST(a_sound_falls_off_to_nothing_at_its_range) {
    set_up(8);
    cadre_asset file = tone(&shared, 0.1f);
    float full = heard_alone(sound_at(file, 0, -1)).left;
    const float expected[][2] = {{10, 1}, {20, 7.0f / 15}, {80, 1.0f / 15}, {160, 0}, {1e9f, 0}};
    for (uint32_t i = 0; i < CADRE_COUNT(expected); i++) {
        float heard = heard_alone(sound_at(file, 0, -expected[i][0])).left;
        ck_assert_float_eq_tol(heard / full, expected[i][1], 0.01);
    }
    cadre_sound everywhere = {.file = file, .position = {1e6f, 0, 0}, .gain = 0.5f};
    ck_assert_float_eq_tol(heard_alone(everywhere).left / full, 0.5, 0.01);
    tear_down();
}
END_TEST

START_TEST(the_nearest_game_view_hears_a_sound_and_only_once) {
    set_up(8);
    cadre_asset file = tone(&shared, 0.1f);
    loudness alone = heard_alone(sound_at(file, -5, 0));
    shared.camera_count = 2;
    shared.cameras[1].position.x = 30;
    loudness second = heard_alone(sound_at(file, 25, 0));
    ck_assert_float_eq_tol(second.left, alone.left, 1e-3);
    ck_assert_float_eq_tol(second.right, alone.right, 1e-3);
    ck_assert_float_eq_tol(heard_alone(sound_at(file, 5, 0)).right, alone.left, 1e-3);
    tear_down();
}
END_TEST

START_TEST(a_sound_lasts_its_length_over_its_pitch) {
    set_up(8);
    cadre_asset file = tone(&shared, 0.4f);
    cadre_play_sound(&shared.audio, (cadre_sound){.file = file});
    ck_assert_uint_eq(frames_until_silence(), 8);
    cadre_play_sound(&shared.audio, (cadre_sound){.file = file, .pitch = 2});
    ck_assert_uint_eq(frames_until_silence(), 4);
    ck_assert_uint_eq(frames_until_silence(), 0);
    tear_down();
}
END_TEST

START_TEST(a_pause_is_silent_and_loses_nothing) {
    set_up(8);
    cadre_play_sound(&shared.audio, (cadre_sound){.file = tone(&shared, 0.4f)});
    ck_assert(!is_audible(hear(&shared, 0, false)));
    ck_assert(is_audible(next_frame()));
    for (int i = 0; i < 20; i++) {
        ck_assert(!is_audible(hear(&shared, 0, false)));
    }
    ck_assert_uint_eq(frames_until_silence(), 7);
    tear_down();
}
END_TEST

START_TEST(a_loop_follows_its_owner_and_ends_when_nobody_asks) {
    set_up(8);
    cadre_asset file = tone(&shared, 0.1f);
    loudness one = heard_alone(sound_at(file, -5, 0));
    frames_until_silence();
    for (int frame = 0; frame < 24; frame++) {
        bool ticks = frame % 4 == 0, on_left = frame < 12;
        if (ticks) {
            cadre_loop_sound(&shared.audio, sound_at(file, on_left ? -5 : 5, 0),
                             (cadre_entity){1, 1});
        }
        loudness heard = hear(&shared, FRAME, ticks);
        if (frame != 12) { // In that one it glides across.
            ck_assert_float_eq_tol(on_left ? heard.left : heard.right, one.left, 0.01);
        }
    }
    ck_assert_uint_le(frames_until_silence(), 1);
    tear_down();
}
END_TEST

START_TEST(the_quietest_sound_gives_up_its_voice) {
    set_up(1);
    cadre_asset file = tone(&shared, 0.2f);
    loudness near = heard_alone(sound_at(file, -5, 0));
    frames_until_silence();
    cadre_play_sound(&shared.audio, sound_at(file, 40, 0));
    cadre_play_sound(&shared.audio, sound_at(file, -5, 0));
    cadre_play_sound(&shared.audio, sound_at(file, 20, 0));
    loudness heard = next_frame();
    ck_assert_float_eq_tol(heard.left, near.left, 1e-3);
    ck_assert_float_eq_tol(heard.right, near.right, 1e-3);
    tear_down();
}
END_TEST

START_TEST(every_sample_format_is_as_loud) {
    set_up(8);
    float usual = heard_alone((cadre_sound){.file = tone(&shared, 0.1f)}).left;
    cadre_asset bytes = write_tone(&shared, "bytes.wav", pcm(1, 8, 44100), 0.1f);
    cadre_asset floats = write_tone(&shared, "floats.wav", pcm(1, 32, 48000), 0.1f);
    cadre_asset stereo = write_tone(&shared, "stereo.wav", pcm(2, 16, 48000), 0.1f);
    ck_assert_float_eq_tol(heard_alone((cadre_sound){.file = bytes}).left, usual, 0.005);
    ck_assert_float_eq_tol(heard_alone((cadre_sound){.file = floats}).left, usual, 0.005);
    ck_assert_float_eq_tol(heard_alone((cadre_sound){.file = stereo}).left, 0.5 / M_SQRT2, 0.005);
    tear_down();
}
END_TEST

START_TEST(a_bad_file_is_refused_by_name_and_warned_of_once) {
    set_up(8);
    const cadre_audio *audio = &shared.audio;
    assert_refused(
        cadre_load_sound(audio, write_tone(&shared, "a.wav", pcm(6, 16, 8000), 1), &error),
        "a.wav: it has 6 channels");
    assert_refused(cadre_load_sound(audio, write_tone(&shared, "b.wav", pcm(1, 16, 7), 1), &error),
                   "b.wav: its rate of 7 Hz");
    assert_refused(
        cadre_load_sound(audio, write_tone(&shared, "c.wav", pcm(1, 16, 8000), 0), &error),
        "c.wav: it holds no samples");
    assert_refused(cadre_load_sound(audio, (cadre_asset){1}, &error),
                   "not one of the game's files");
    cadre_asset cut = tone(&shared, 0.1f);
    for (off_t size = 60; size >= 0; size--) {
        ck_assert_int_eq(truncate(scratch_path("tone.wav").text, size), 0);
        assert_refused(cadre_load_sound(audio, cut, &error), "tone.wav: cannot be read as a WAV");
    }
    cadre_sound unloaded = {.file = write_tone(&shared, "d.wav", pcm(3, 16, 8000), 1)};
    ck_assert(!is_audible(heard_alone(unloaded)) && !is_audible(heard_alone(unloaded)));
    ck_assert_uint_eq(shared.warnings, 1);
    tear_down();
}
END_TEST

START_TEST(a_sound_that_is_not_a_number_is_not_played) {
    set_up(8);
    cadre_asset file = tone(&shared, 0.1f);
    ck_assert(!is_audible(heard_alone(sound_at(file, NAN, 0))));
    ck_assert(!is_audible(heard_alone((cadre_sound){.file = file, .pitch = INFINITY})));
    ck_assert(is_audible(heard_alone(sound_at(file, 0, 0))));
    tear_down();
}
END_TEST

START_TEST(a_failed_allocation_is_an_error_and_leaks_nothing) {
    test_memory memory = {0};
    cadre_registry_options options = rationed(&memory);
    open_stage(&shared, &options, 8, true);
    cadre_asset file = tone(&shared, 0.1f);
    memory.refuse = memory.requests + 1 + (uint32_t)_i;
    assert_refused(cadre_load_sound(&shared.audio, file, &error), "out of memory");
    assert_ok(cadre_load_sound(&shared.audio, file, &error));
    uint32_t requests = memory.requests;
    ck_assert(is_audible(heard_alone((cadre_sound){.file = file})));
    ck_assert_uint_eq(memory.requests, requests);
    tear_down();
    ck_assert_int_eq(memory.blocks, 0);
}
END_TEST

START_TEST(without_a_card_nothing_fails_and_nothing_is_printed) {
    test_path no_cards = scratch_path("alsa.conf"), printed = scratch_path("stderr.txt");
    fclose(fopen(no_cards.text, "w"));
    setenv("ALSOFT_DRIVERS", "alsa", 1);
    setenv("ALSA_CONFIG_PATH", no_cards.text, 1);
    ck_assert_ptr_nonnull(freopen(printed.text, "w", stderr));
    open_stage(&shared, NULL, 8, false);
    cadre_sound sound = {.file = tone(&shared, 0.1f)};
    assert_ok(cadre_load_sound(&shared.audio, sound.file, &error));
    cadre_play_sound(&shared.audio, sound);
    cadre_loop_sound(&shared.audio, sound, (cadre_entity){1, 1});
    show(&shared, FRAME, true);
    ck_assert(!shared.audio.mix(shared.audio.self, (float[2]){0}, 1));
    tear_down();
    ck_assert_uint_eq(shared.warnings, 0);
    fputc('.', stderr);
    fflush(stderr);
    ck_assert_int_eq(lseek(STDERR_FILENO, 0, SEEK_END), 1);
}
END_TEST

static bool unplugged;

/// The plugin finds this before OpenAL's own, and asks it only whether the device is connected.
__attribute__((visibility("default"))) void alcGetIntegerv(void *device, int name, int count,
                                                           int *values);
void alcGetIntegerv(void *device, int name, int count, int *values) {
    (void)device, (void)name, (void)count;
    *values = !unplugged;
    unplugged = false;
}

START_TEST(sound_returns_after_a_card_is_unplugged) {
    set_up(8);
    cadre_sound sound = {.file = tone(&shared, 1)};
    int frames = 0;
    for (int phase = 0; phase < 2; phase++) {
        cadre_loop_sound(&shared.audio, sound, (cadre_entity){1, 1});
        ck_assert_float_gt(next_frame().left, 0.1f);
        unplugged = true;
        do {
            cadre_loop_sound(&shared.audio, sound, (cadre_entity){1, 1});
            show(&shared, FRAME, true);
        } while (++frames < 200 && !shared.audio.mix(shared.audio.self, (float[2]){0}, 1));
    }
    ck_assert(frames >= 2 * 39 && frames <= 2 * 41);
    tear_down();
}
END_TEST

void add_tests(Suite *suite) {
    // OpenAL looks for a sound server even to make a loopback device.
    setenv("ALSOFT_DRIVERS", "null", 1);
    add_test(suite, a_sound_comes_from_its_side_of_the_camera);
    add_test(suite, a_sound_falls_off_to_nothing_at_its_range);
    add_test(suite, the_nearest_game_view_hears_a_sound_and_only_once);
    add_test(suite, a_sound_lasts_its_length_over_its_pitch);
    add_test(suite, a_pause_is_silent_and_loses_nothing);
    add_test(suite, a_loop_follows_its_owner_and_ends_when_nobody_asks);
    add_test(suite, the_quietest_sound_gives_up_its_voice);
    add_test(suite, every_sample_format_is_as_loud);
    add_test(suite, a_bad_file_is_refused_by_name_and_warned_of_once);
    add_test(suite, a_sound_that_is_not_a_number_is_not_played);
    add_loop_test(suite, a_failed_allocation_is_an_error_and_leaks_nothing, 2);
    add_test(suite, sound_returns_after_a_card_is_unplugged);
    add_test(suite, without_a_card_nothing_fails_and_nothing_is_printed);
}
