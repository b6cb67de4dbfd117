// "Did you mean", by edit distance: an insertion, deletion, change or swap costs one, and letter
// case costs nothing.
#include <game/spelling.h>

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

void cadre_spelling_consider(cadre_spelling *spelling, const char *word) {
    const char *given = spelling->given;
    size_t given_length = strlen(given);
    size_t length = word ? strlen(word) : 0;
    if (length == 0 || length > LONGEST_WORD || given_length > LONGEST_WORD) {
        return;
    }
    uint32_t distance = edit_distance(given, given_length, word, length);
    bool similar = distance < given_length && distance <= (given_length + 2) / 3;
    bool shortened = given_length >= 3 && strcasestr(word, given);
    if ((similar || shortened) && (!spelling->hint[0] || distance < spelling->distance)) {
        spelling->distance = distance;
        memcpy(spelling->nearest, word, length + 1);
        snprintf(spelling->hint, sizeof spelling->hint, "; did you mean \"%s\"?", word);
    }
}
