// The most that one model may hold. docs/models.md lists them for users.
#pragma once

#define MAX_FILE_BYTES (1ull << 30)
#define MAX_DECODED_BYTES (1ull << 32)
#define MAX_JSON_VALUES (1u << 23)
#define MAX_JSON_DEPTH 128u

#define MAX_NODES (1u << 18)
#define MAX_PARTS (1u << 20)
#define MAX_SKINS 4096u
#define MAX_JOINTS 4096u
#define MAX_BONES (1u << 20)
#define MAX_INFLUENCE_SETS 16u

#define MAX_VERTICES (1u << 24)
#define MAX_INDICES (3u << 25)
#define MAX_DRAWN (1u << 28)
#define MAX_MORPHS 1024u
#define MAX_WEIGHTS (1u << 20)
#define MAX_KEY_NUMBERS (1u << 27)
#define MAX_TEXTURE_SIDE 16384u

/// Small enough that the square of a number is still a finite float.
#define MAX_MAGNITUDE 1e15f
