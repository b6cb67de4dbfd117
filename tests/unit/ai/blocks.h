// Levels made of blocks, for the AI's tests and the benchmark.
#pragma once

#include <stdbool.h>

/// Stands on the floor, which is at y = 0.
typedef struct cuboid {
    float west, east, south, north; ///< The least and the greatest x, and then z.
    float height;
} cuboid;

/// The first block is the floor, whose height is ignored.
#define BLOCKS(...) ((const cuboid[]){__VA_ARGS__, {0, 0, 0, 0, 0}})

#define BLOCKS_LEVEL "field.gltf"
#define SECTOR_SOLDIERS 64
#define MOST_SECTORS 10

/// Writes BLOCKS_LEVEL into the folder.
bool blocks_write_level(const char *folder, const cuboid *blocks);

/// Writes a game.json and its level: Skirmish on a front of equal sectors side by side, each with
/// its cover and its soldiers.
bool blocks_write_front(const char *folder, int sectors);
