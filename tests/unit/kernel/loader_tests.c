// Real libraries through dlopen, and the order in which plugins open and close.
#include "kernel_tests.h"

#include <dirent.h>
#include <stdlib.h>

static test_path fixture(const char *name) {
    char relative[256];
    snprintf(relative, sizeof relative, "tests/unit/kernel/%s.so", name);
    return build_path(relative);
}

// Overwrites the file in place, as `cp` does, with a fraction of a fixture.
static void overwrite(const char *path, const char *name, double fraction) {
    static char bytes[1 << 20];
    FILE *source = fopen(fixture(name).text, "rb");
    FILE *target = fopen(path, "wb");
    ck_assert(source && target);
    size_t size = fread(bytes, 1, sizeof bytes, source);
    fwrite(bytes, 1, (size_t)((double)size * fraction), target);
    fclose(source);
    fclose(target);
}

static int count_files_and_mappings(void) {
    int count = 0;
    DIR *files = opendir("/proc/self/fd");
    FILE *mappings = fopen("/proc/self/maps", "r");
    ck_assert(files && mappings);
    while (readdir(files)) {
        count++;
    }
    for (char line[1024]; fgets(line, sizeof line, mappings);) {
        count += strstr(line, "cadre-plugin") || strstr(line, "/first.so");
    }
    closedir(files);
    fclose(mappings);
    return count;
}

START_TEST(what_is_no_plugin_is_refused_with_path_and_reason) {
    cadre_registry *registry = load_plugins(NULL, NULL);
    char both_versions[64];
    snprintf(both_versions, sizeof both_versions, "ABI %d.7, but this host has ABI %d.%d",
             CADRE_ABI_MAJOR + 1, CADRE_ABI_MAJOR, CADRE_ABI_MINOR);
    assert_refused(cadre_registry_load(registry, fixture("newer").text, &error), both_versions);
    assert_refused(cadre_registry_load(registry, fixture("no_entry").text, &error),
                   "no_entry.so: not a plugin");
    assert_refused(cadre_registry_load(registry, "absent.so", &error), "absent.so: No such file");
    assert_refused(cadre_registry_load(registry, "/", &error), "not a regular file");
    assert_refused(cadre_registry_load(registry, source_path("dev").text, &error),
                   "not a shared library");
    ck_assert_ptr_null(cadre_registry_module(registry, 2));
    cadre_registry_destroy(registry);
}

START_TEST(older_shorter_descriptor_runs) {
    cadre_registry *registry = load_plugins(NULL, NULL);
    assert_ok(cadre_registry_load(registry, fixture("older").text, &error));
    assert_ok(cadre_registry_open(registry, &error));
    assert_refused(cadre_registry_load(registry, fixture("first").text, &error), "already loaded");
    cadre_registry_destroy(registry);
}

START_TEST(private_copy_survives_its_file_being_rewritten) {
    test_path path = scratch_path("live.so");
    cadre_library old, next;
    overwrite(path.text, "first", 1);
    assert_ok(cadre_library_open(&old, path.text, true, &error));
    overwrite(path.text, "second", 0);
    assert_refused(cadre_library_open(&next, path.text, true, &error), "empty");
    overwrite(path.text, "second", 0.5);
    assert_refused(cadre_library_open(&next, path.text, true, &error), "cut short");
    overwrite(path.text, "second", 1);
    assert_ok(cadre_library_open(&next, path.text, true, &error));
    ck_assert_str_eq(old.plugin.version, "1");
    ck_assert_str_eq(next.plugin.version, "2");
    cadre_library_close(&old);
    cadre_library_close(&next);
}

START_TEST(library_that_cannot_unload_is_still_replaced) {
    const char *builds[][2] = {{"resident", "0"}, {"resident", "0"}, {"second", "2"}};
    for (int i = 0; i < 3; i++) {
        cadre_library library;
        assert_ok(cadre_library_open(&library, fixture(builds[i][0]).text, true, &error));
        ck_assert_str_eq(library.plugin.version, builds[i][1]);
        cadre_library_close(&library);
    }
}

START_TEST(unloading_leaves_no_file_or_mapping) {
    int before = count_files_and_mappings();
    for (int i = 0; i < 200; i++) {
        cadre_library library;
        assert_ok(cadre_library_open(&library, fixture("first").text, i % 2, &error));
        ck_assert_int_gt(count_files_and_mappings(), before);
        cadre_library_close(&library);
    }
    ck_assert_int_eq(count_files_and_mappings(), before);
}

typedef struct answers {
    uint32_t size;
    void *self;
    int (*old_slot)(void *self);
    int (*new_slot)(void *self);
} answers;

typedef struct user {
    answers needed;
    char letter;
} user;

static char story[64];

static int answer(void *self) {
    return ((user *)self)->letter;
}

static bool open_user(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    char letter = ((const cadre_module *)host)->library.plugin.name[0];
    story[strlen(story)] = ((user *)self)->letter = letter;
    return letter != 'x' || cadre_fail(error, "no device");
}

static void close_user(void *self) {
    story[strlen(story)] = (char)(((user *)self)->letter - 'a' + 'A');
}

static const answers old_table = {offsetof(answers, new_slot), NULL, answer, answer};

#define USER(name, ...)                                                                            \
    (&(const cadre_plugin){CADRE_PLUGIN_HEAD(name, "1"), .context_size = sizeof(user),             \
                           .open = open_user, .close = close_user, __VA_ARGS__})
#define NEEDS(interface) .needs = CADRE_NEEDS(CADRE_NEED(user, needed, interface))
#define OFFERS(interface) .provides = CADRE_PROVIDES({interface, &old_table})

static cadre_registry *registry_of(const cadre_plugin *const *plugins) {
    cadre_registry *registry = load_plugins(NULL, NULL);
    memset(story, 0, sizeof story);
    for (; *plugins; plugins++) {
        assert_ok(cadre_registry_add(registry, *plugins, &error));
    }
    return registry;
}

START_TEST(plugins_open_after_their_needs_and_close_before_them) {
    const cadre_plugin *plugins[] = {USER("a", NEEDS("b/1")), USER("c", OFFERS("c/1")),
                                     USER("b", NEEDS("c/1"), OFFERS("b/1")), NULL};
    cadre_registry *registry = registry_of(plugins);
    assert_ok(cadre_registry_open(registry, &error));
    const answers *needed = cadre_registry_named(registry, "a")->context;
    ck_assert_int_eq(needed->old_slot(needed->self), 'b');
    ck_assert(needed->new_slot == NULL);
    cadre_registry_close(cadre_registry_named(registry, "b"));
    assert_ok(cadre_registry_open(registry, &error));
    cadre_registry_destroy(registry);
    ck_assert_str_eq(story, "cbaABbaABC");
}

START_TEST(missing_duplicate_and_circular_needs_name_the_plugins) {
    const cadre_plugin *missing[] = {USER("a", NEEDS("b/2")), USER("b", OFFERS("b/1")), NULL};
    const cadre_plugin *circle[] = {USER("a", NEEDS("b/1"), OFFERS("a/1")),
                                    USER("b", NEEDS("a/1"), OFFERS("b/1")), NULL};
    const cadre_plugin *twice[] = {USER("a", OFFERS("i/1")), USER("b", OFFERS("i/1")), NULL};
    const cadre_plugin *failing[] = {USER("x", OFFERS("x/1")), NULL};
    const cadre_plugin *const *sets[] = {missing, circle, twice, failing};
    const char *messages[] = {"plugin a needs b/2", "a needs b needs a", "a and b both provide i/1",
                              "plugin x: no device"};
    cadre_registry *registry = registry_of(sets[_i]);
    assert_refused(cadre_registry_open(registry, &error), messages[_i]);
    cadre_registry_destroy(registry);
    ck_assert_str_eq(story, sets[_i] == failing ? "xX" : "");
}

START_TEST(a_choice_settles_two_providers) {
    const cadre_plugin *twice[] = {USER("a", OFFERS("i/1")), USER("b", OFFERS("i/1")), NULL};
    cadre_registry *registry = registry_of(twice);
    assert_ok(cadre_registry_choose(registry, "i", "b", &error));
    assert_ok(cadre_registry_open(registry, &error));
    answers found;
    ck_assert(cadre_registry_find(registry, "i/1", &found, sizeof found));
    ck_assert_int_eq(found.old_slot(found.self), 'b');
    cadre_registry_destroy(registry);
}

void add_loader_tests(Suite *suite) {
    add_test(suite, what_is_no_plugin_is_refused_with_path_and_reason);
    add_test(suite, older_shorter_descriptor_runs);
    add_test(suite, private_copy_survives_its_file_being_rewritten);
    add_test(suite, library_that_cannot_unload_is_still_replaced);
    add_test(suite, unloading_leaves_no_file_or_mapping);
    add_test(suite, plugins_open_after_their_needs_and_close_before_them);
    add_loop_test(suite, missing_duplicate_and_circular_needs_name_the_plugins, 4);
    add_test(suite, a_choice_settles_two_providers);
}
