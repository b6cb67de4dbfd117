// What every fuzz target shares. A target is one file that defines the first two functions, and a
// line in meson.build; `.ci/fuzz` builds and runs it.
#pragma once

#include <game/bytes.h>
#include <game/game.h>

#include <stdlib.h>

/// Opens what the target needs, and adds its seeds.
void fuzz_start(void);

/// Gives one input to the parser. Mend checksums first, or the fuzzer never gets past them.
void fuzz_try(cadre_reader input);

// driver.c

void fuzz_add_seed(cadre_reader content);

typedef struct fuzz_path {
    char text[1024];
} fuzz_path;

/// In a folder that is this target's alone.
fuzz_path fuzz_scratch_path(const char *relative);
fuzz_path fuzz_source_path(const char *relative);

/// Writes a file in the target's folder.
fuzz_path fuzz_write(const char *relative, cadre_reader content);

/// For the caller to free.
cadre_bytes fuzz_read(const char *path);
void fuzz_add_seed_file(const char *path);

/// One thread, and no block over a few megabytes, so that a huge count is a quick failure.
cadre_registry_options fuzz_registry_options(void);

/// Stops the run, which makes the input a finding.
_Noreturn void fuzz_fail(const char *what, const char *detail);

#define fuzz_expect(condition) ((condition) ? (void)0 : fuzz_fail("not so", #condition))

/// For a call that takes `&error`.
#define fuzz_must(call)                                                                            \
    do {                                                                                           \
        cadre_error error = {{0}};                                                                 \
        if (!(call)) {                                                                             \
            fuzz_fail(#call, error.message);                                                       \
        }                                                                                          \
    } while (0)

/// A refusal must name its file.
void fuzz_expect_named(const cadre_error *error, const char *path);

// yard.c

/// Copies tests/fuzz/yard and Skirmish's models into the target's folder, and bakes the level.
void fuzz_furnish_yard(void);

/// Opens a game file in the target's folder, where only plugins that need no device are found.
cadre_game *fuzz_open_game(const char *relative, bool view, cadre_error *failure);

/// Runs ticks, with a player who presses everything in turn, and frames if there is a view. False
/// if a tick fails, which a strange state may well cause.
bool fuzz_play(cadre_game *game, uint32_t ticks, cadre_error *error);
void fuzz_input_for(uint64_t tick, cadre_input inputs[CADRE_MAX_PLAYERS]);

// records.c

/// A state as files and packets hold it, from its image; and the other way.
void fuzz_put_compressed(cadre_bytes *bytes, cadre_reader image);
void fuzz_put_expanded(cadre_bytes *bytes, cadre_reader compressed);

/// Adds a save or a replay as a seed, without its checksums and with its states expanded.
void fuzz_add_seed_records(const char *path);

/// The other way. An input that begins with the magic is written as it is.
fuzz_path fuzz_write_records(const char *relative, const char *magic, cadre_reader input);

// libFuzzer's own mutations, and its hook for ours: binary_mutator.c or json_mutator.c.

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
