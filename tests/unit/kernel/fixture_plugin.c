// Built several ways, to give the loader real libraries that are old, new, or no plugin at all.
#include <cadre/plugin.h>

#if defined(NO_ENTRY)
CADRE_EXPORT const int unrelated = 1;
#elif defined(NEWER_MAJOR)
CADRE_EXPORT const cadre_plugin cadre_plugin_entry = {CADRE_ABI_MAJOR + 1, 7, sizeof(cadre_plugin),
                                                      .name = "fixture", .version = "1"};
#elif defined(OLDER)
// What lies beyond its size must never be read.
CADRE_EXPORT const cadre_plugin cadre_plugin_entry = {CADRE_ABI_MAJOR,
                                                      0,
                                                      offsetof(cadre_plugin, context_size),
                                                      "fixture",
                                                      "1",
                                                      .context_size = 9,
                                                      .needs =
                                                          CADRE_NEEDS({"absent/1", 0, 0, false})};
#else
CADRE_PLUGIN("fixture", VERSION)
#endif
