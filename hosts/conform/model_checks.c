// A model reader, given sound files and damaged ones.
#include "provider.h"

#include <conform/model_invariants.h>
#include <os/input_file.h>
#include <os/paths.h>

#include <stdlib.h>

#define INTERFACE CADRE_MODEL_READER

static void refuse_model(const char *condition) {
    conform_fail("it returns a model of which this is not true: %s", condition);
}

/// The sample game cannot open without a sound reader, so this has none.
static void open_reader(fixture *self, const conform_trial *trial, cadre_model_reader *reader) {
    fixture_open(self, trial, (fixture_options){0});
    cadre_module_find(self->module, INTERFACE, reader, sizeof *reader);
}

/// Returns its content hash, or 0 if it is refused.
static uint64_t try_file(const cadre_model_reader *reader, const char *path) {
    cadre_error error = {""};
    const cadre_model *model = CALL(*reader, read, reader->self, path, &error);
    if (!model) {
        EXPECT(strncmp(error.message, path, strlen(path)) == 0,
               "its message does not begin with the file's path: \"%.200s\"", error.message);
        return 0;
    }
    model_check_invariants(model, refuse_model);
    uint64_t hash = model->content_hash;
    CALL(*reader, release, reader->self, model);
    return hash;
}

static void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        conform_skip("cannot write %s", path);
    }
}

static cadre_input_content read_sample(const conform_trial *trial, const char *name) {
    cadre_input_content content;
    cadre_error error;
    conform_require(
        cadre_input_read(cadre_path_join(trial->subject->samples, name).text, 1, &content, &error),
        &error);
    return content;
}

static void check_sound_files(const conform_trial *trial) {
    fixture self;
    cadre_model_reader reader;
    cadre_error error;
    open_reader(&self, trial, &reader);
    cadre_path path = cadre_path_join(trial->subject->samples, SAMPLE_RIG);
    const cadre_model *model = CALL(reader, read, reader.self, path.text, &error);
    if (!model) {
        conform_skip("it does not read glTF: %s", error.message);
    }
    model_check_invariants(model, refuse_model);
    EXPECT(model->node_count == 2 && model->part_count == 1 && model->clip_count == 1,
           "a file of 2 nodes, 1 part and 1 clip has %u, %u and %u", model->node_count,
           model->part_count, model->clip_count);
    provider_expect_near("the top of a unit cube", model->bounds.max.y, 0.5f, 1e-4f);
    const cadre_model *undrawn =
        reader.read_undrawn ? reader.read_undrawn(reader.self, path.text, &error) : model;
    EXPECT(undrawn && undrawn->content_hash == model->content_hash,
           "a server gets another content hash for the same file");
    cadre_input_content buffer = read_sample(trial, SAMPLE_BUFFER);
    cadre_path buffer_path = cadre_path_join(trial->subject->samples, SAMPLE_BUFFER);
    buffer.data[0] ^= 1;
    write_bytes(buffer_path.text, buffer.data, buffer.size);
    uint64_t edited = try_file(&reader, path.text);
    buffer.data[0] ^= 1;
    write_bytes(buffer_path.text, buffer.data, buffer.size);
    EXPECT(edited != model->content_hash,
           "an edit to its vertices leaves the content hash as it was");
}

static void check_bad_files(const conform_trial *trial) {
    fixture self;
    cadre_model_reader reader;
    open_reader(&self, trial, &reader);
    cadre_path path = cadre_path_join(trial->subject->samples, "damaged.gltf");
    EXPECT(!try_file(&reader, path.text), "it reads a file that does not exist");
    EXPECT(!try_file(&reader, trial->subject->samples), "it reads a folder");
    cadre_input_content rig = read_sample(trial, SAMPLE_RIG);
    cadre_random random = fixture_random(&self, "damage", 0);
    for (size_t at = 0; at < rig.size; at++) {
        char old = rig.data[at];
        bool is_digit = old >= '0' && old <= '9';
        if (is_digit || at % 64 == 0) {
            conform_doing("reading a file that is damaged at byte %zu", at);
            rig.data[at] = (char)('0' + (old + 1 + cadre_random_below(&random, 9) - '0' + 50) % 10);
            write_bytes(path.text, rig.data, is_digit ? rig.size : at);
            rig.data[at] = old;
            try_file(&reader, path.text);
        }
    }
    free(rig.data);
    fixture_close(&self);
    checked_allocator_expect_no_leak(&self.allocator, "after damaged files");
}

const conform_check model_checks[] = {
    {"model.sound_files", "A sound file gives a model whose hash follows all of its content.",
     "Fill in every member as <cadre/model.h> says, and hash each file that the model refers to.",
     ASPECT_MODEL_READER, CADRE_NAMES("plugin.runs"), .run = check_sound_files},
    {"model.bad_files",
     "A damaged file is refused by its path, or gives a model that is safe to use.",
     "Check every index, count and offset against what it refers to, and free all on a failure.",
     ASPECT_MODEL_READER, CADRE_NAMES("plugin.runs"), .provokes = true, .run = check_bad_files},
    {0},
};
