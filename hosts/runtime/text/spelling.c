// "Did you mean", by edit distance: an insertion, deletion, change or swap costs one, and letter
// case costs nothing.
#include "spelling.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_WORD = 255
};

static bool same_letter(char a, char b) {
    return a == b || ((a ^ b) == ('a' ^ 'A') && (a | b) >= 'a' && (a | b) <= 'z');
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint32_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = (uint32_t)j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        const uint32_t *two_above = rows[(i + 1) % 3];
        row[0] = (uint32_t)i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

/// Steps over one character and any combining accents after it, and says whether there were some.
static bool skip_letter(const uint8_t **text) {
    bool combined = false;
    for (++*text; (**text & 0xc0) == 0x80 || **text == 0xcc || **text == 0xcd; ++*text) {
        combined |= **text >= 0xcc;
    }
    return combined;
}

/// macOS writes an accented letter as two characters where others write one. They look the same.
static bool differ_in_how_accents_are_stored(const char *first, const char *second) {
    const uint8_t *a = (const uint8_t *)first, *b = (const uint8_t *)second;
    bool differ = false;
    while (*a && *b) {
        const uint8_t *a_start = a, *b_start = b;
        bool a_is_combined = skip_letter(&a), b_is_combined = skip_letter(&b);
        if (a_is_combined != b_is_combined && *(a_is_combined ? b_start : a_start) >= 0x80) {
            differ = true;
        } else if (a - a_start != b - b_start ||
                   memcmp(a_start, b_start, (size_t)(a - a_start)) != 0) {
            return false;
        }
    }
    return differ && !*a && !*b;
}

const char *cadre_spelling_remark(const char *given, const char *meant) {
    return differ_in_how_accents_are_stored(given, meant)
               ? " Its accents are stored another way (NFC or NFD): copy the name"
               : "";
}

void cadre_spelling_consider(cadre_spelling *spelling, const char *word) {
    const char *given = spelling->given;
    size_t given_length = strlen(given);
    size_t length = word ? strlen(word) : 0;
    if (length == 0 || length > LONGEST_WORD || given_length > LONGEST_WORD) {
        return;
    }
    const char *remark = cadre_spelling_remark(given, word);
    uint32_t distance = *remark ? 0 : edit_distance(given, given_length, word, length);
    bool similar = distance < given_length && distance <= (given_length + 2) / 3;
    bool shortened = given_length >= 3 && strcasestr(word, given);
    if ((similar || shortened) && (!spelling->hint[0] || distance < spelling->distance)) {
        spelling->distance = distance;
        memcpy(spelling->nearest, word, length + 1);
        snprintf(spelling->hint, sizeof spelling->hint, "; did you mean \"%s\"?%s", word, remark);
    }
}
