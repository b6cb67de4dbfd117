// What can be told of entity types without running them: from their tables and their imports.
#include "declarations.h"
#include "symbols.h"

#include <game/world.h>

static void check_enumerators(const cadre_layout *layout, const cadre_field *field) {
    for (const cadre_enumerator *named = field->enumerators; named && named->name; named++) {
        for (const cadre_enumerator *earlier = field->enumerators; earlier < named; earlier++) {
            if (strcmp(earlier->name, named->name) == 0) {
                conform_fail("%s.%s has the enumerator %s twice", layout->name, field->name,
                             named->name);
            }
        }
    }
}

/// Finds what the kernel accepts, but would go wrong in a game file or a save.
static void check_meanings(const cadre_layout *layout) {
    for (const cadre_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        if (!(field->min <= field->max)) {
            conform_fail("%s.%s can hold nothing: its min is %g and its max %g", layout->name,
                         field->name, field->min, field->max);
        }
        if (field->refers_to && field->kind != CADRE_KIND_NAME) {
            conform_fail("%s.%s has a refers_to, but is no cadre_name", layout->name, field->name);
        }
        if (field->renamed_from && cadre_layout_field(layout, field->renamed_from)) {
            conform_fail("%s.%s is renamed from %s, which is still a field", layout->name,
                         field->name, field->renamed_from);
        }
        check_enumerators(layout, field);
        if (field->layout) {
            check_meanings(field->layout);
        }
    }
}

/// The kernel judges the tables, in a world where nothing of the plugin's is ever called.
static void check_fields(const conform_trial *trial) {
    cadre_plugin plugin = conform_load(trial).plugin;
    cadre_plugin tables = {CADRE_PLUGIN_HEAD(plugin.name, plugin.version),
                           .entity_types = plugin.entity_types, .actions = plugin.actions,
                           .commands = plugin.commands};
    cadre_error error;
    cadre_registry *registry =
        cadre_registry_create(&(cadre_registry_options){.threads = 1}, &error);
    conform_require(registry && cadre_registry_add(registry, &tables, &error) &&
                        cadre_registry_open(registry, &error),
                    &error);
    cadre_world *world = cadre_world_open(registry, &(cadre_world_header){0}, &error);
    conform_require(world, &error);
    for (uint32_t i = 0; cadre_world_type(world, i); i++) {
        check_meanings(cadre_world_type(world, i)->state);
    }
    for (uint32_t i = 0; cadre_world_command(world, i); i++) {
        check_meanings(cadre_world_command(world, i));
    }
}

// Imports

/// `words` has a space before and after each.
static bool is_among(const char *words, const char *name, size_t length) {
    char word[64];
    snprintf(word, sizeof word, " %.*s ", (int)length, name);
    return strstr(words, word) != NULL;
}

/// Each function of libm has a twin for floats and one for long doubles.
static bool is_among_libm(const char *words, const char *name) {
    size_t length = strlen(name);
    return is_among(words, name, length) ||
           (length > 1 && strchr("fl", name[length - 1]) && is_among(words, name, length - 1));
}

static bool is_unrepeatable(const char *name) {
    static const char *const clocks_and_dice =
        " time clock clock_gettime gettimeofday timespec_get times ftime rand rand_r srand random "
        "random_r srandom drand48 erand48 lrand48 nrand48 mrand48 jrand48 srand48 arc4random "
        "arc4random_uniform arc4random_buf getrandom getentropy ";
    return is_among(clocks_and_dice, name, strlen(name)) ||
           is_among_libm(" sin cos tan sincos asin acos atan atan2 ", name) ||
           (strncmp(name, "_ZNSt", 5) == 0 &&
            (strstr(name, "clock3now") || strstr(name, "random_device")));
}

static bool is_transcendental(const char *name) {
    return is_among_libm(" exp exp2 exp10 expm1 log log2 log10 log1p pow cbrt hypot sinh cosh tanh "
                         "asinh acosh atanh erf erfc tgamma lgamma ",
                         name);
}

static void check_imports(const conform_trial *trial) {
    cadre_error names;
    if (symbols_find(trial, CADRE_SYMBOLS_IMPORTED, is_unrepeatable, &names)) {
        conform_fail("it imports %s", names.message);
    }
    // <cadre/math.h> has no stand-in for these, so view code is given the benefit of the doubt.
    if (symbols_find(trial, CADRE_SYMBOLS_IMPORTED, is_transcendental, &names)) {
        if (!(trial->subject->aspects & ASPECT_VIEW_CODE)) {
            conform_fail("it imports %s", names.message);
        }
        conform_note("it imports %s, which only its view code may call", names.message);
    }
}

const conform_check field_checks[] = {
    {"entity.fields", "A field table describes the whole of its struct, and makes sense.",
     "Declare every member once, with the macro for its shape; docs/plugins.md lists them.",
     ASPECT_ENTITIES, CADRE_NAMES("plugin.slots"), .run = check_fields},
    {"entity.imports",
     "A plugin of entity types imports no clock, no rand, and nothing of libm's that differs "
     "between machines, such as its trigonometry.",
     "Use tick->number, cadre_random_for, and cadre_sin and the rest of <cadre/math.h>. View code "
     "has scene->time, and may use those too or move to a plugin of its own.",
     ASPECT_ENTITIES, .run = check_imports},
    {0},
};
