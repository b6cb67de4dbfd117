#include "blocks.h"

#include <cadre/random.h>

#include <limits.h>
#include <stdio.h>

#define SECTOR_WIDTH 60
#define SECTOR_BLOCKS 30

static FILE *create(const char *folder, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "wb");
}

static bool write_cube(const char *folder) {
    static const uint16_t faces[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                     2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    FILE *file = create(folder, "cube.bin");
    if (!file) {
        return false;
    }
    for (int corner = 0; corner < 8; corner++) {
        cadre_vec3 point = {(float)(corner & 1), (float)(corner >> 1 & 1), (float)(corner >> 2)};
        fwrite(&point, sizeof point, 1, file);
    }
    fwrite(faces, sizeof faces, 1, file);
    return fclose(file) == 0;
}

bool blocks_write_level(const char *folder, const cuboid *blocks) {
    FILE *file = write_cube(folder) ? create(folder, BLOCKS_LEVEL) : NULL;
    if (!file) {
        return false;
    }
    fputs("{\"asset\": {\"version\": \"2.0\"},"
          "\"buffers\": [{\"uri\": \"cube.bin\", \"byteLength\": 168}],"
          "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 168}],"
          "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 8,"
          "\"type\": \"VEC3\", \"min\": [0, 0, 0], \"max\": [1, 1, 1]}, {\"bufferView\": 0,"
          "\"byteOffset\": 96, \"componentType\": 5123, \"count\": 36, \"type\": \"SCALAR\"}],"
          "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1}]}],"
          "\"nodes\": [",
          file);
    int count = 0;
    for (const cuboid *at = blocks; at->height > 0; at++, count++) {
        fprintf(file, "%s{\"mesh\": 0, \"translation\": [%g, %g, %g], \"scale\": [%g, %g, %g]}",
                count ? "," : "", (double)at->west, count ? 0 : (double)-at->height,
                (double)at->south, (double)(at->east - at->west), (double)at->height,
                (double)(at->north - at->south));
    }
    fputs("], \"scenes\": [{\"nodes\": [0", file);
    for (int i = 1; i < count; i++) {
        fprintf(file, ",%d", i);
    }
    fputs("]}]}", file);
    return fclose(file) == 0;
}

bool blocks_write_front(const char *folder, int sectors) {
    cuboid blocks[2 + MOST_SECTORS * SECTOR_BLOCKS] = {
        {0, (float)(sectors * SECTOR_WIDTH), -40, 40, 1}};
    FILE *file = create(folder, "game.json");
    if (!file) {
        return false;
    }
    fprintf(file,
            "{\"extends\": \"skirmish\", \"level\": \"" BLOCKS_LEVEL "\","
            "\"settings\": {\"navigation\": {\"cell_size\": 0.25}}, \"entities\": ["
            "{\"name\": \"match\", \"score_limit\": 1e6, \"team_size\": %d},",
            sectors * SECTOR_SOLDIERS / 2);
    for (int sector = 0; sector < sectors; sector++) {
        cadre_random random = {1};
        int west = sector * SECTOR_WIDTH;
        for (int i = 0; i < SECTOR_BLOCKS; i++) {
            float x = (float)west + cadre_random_between(&random, 0, SECTOR_WIDTH - 5);
            float z = cadre_random_between(&random, -28, 28);
            blocks[1 + sector * SECTOR_BLOCKS + i] =
                (cuboid){x, x + 5, z, z + 0.5f, i % 2 ? 1.2f : 3};
        }
        for (int i = 0; i < 8; i++) {
            fprintf(file, "{\"type\": \"spawn_point\", \"team\": %d, \"position\": [%d, 0, %d]},",
                    i % 2, west + 8 + 15 * (i / 2), i % 2 ? 35 : -35);
        }
    }
    fputs("]}", file);
    return fclose(file) == 0 && blocks_write_level(folder, blocks);
}
