// Hashes a file block by block.
#include "file_hash.h"

#include <errno.h>
#include <string.h>
#include <xxhash.h>

bool cadre_hash_file(const char *path, uint64_t *hash, cadre_error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        return cadre_fail(error, "%s: %s", path, strerror(errno));
    }
    *hash = 0;
    char block[1 << 14];
    while (!feof(stream) && !ferror(stream)) {
        size_t size = fread(block, 1, sizeof block, stream);
        *hash = XXH3_64bits_withSeed(block, size, *hash);
    }
    bool read = !ferror(stream) || cadre_fail(error, "%s: %s", path, strerror(errno));
    fclose(stream);
    return read;
}
