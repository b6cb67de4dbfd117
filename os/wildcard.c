#include <os/wildcard.h>

#include <fnmatch.h>

bool cadre_wildcard_matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, 0) == 0;
}
