// What every Check suite shares: its main function, real plugins, and the test data.
// Run one case with CK_RUN_CASE=name, and under a debugger with CK_FORK=no.
#pragma once

#include <cadre/assets.h>
#include <kernel/registry.h>

#include <check.h>

/// Each suite defines this, and adds its tests with the functions below.
void add_tests(Suite *suite);

void add_test(Suite *suite, const TTest *test);

/// Runs with `_i` from 0 to count - 1.
void add_loop_test(Suite *suite, const TTest *test, int count);

/// Counts as skipped, for the given reason, unless `possible`.
void add_test_if(Suite *suite, const TTest *test, bool possible, const char *reason);

/// Counts as skipped without CADRE_TEST_DATA.
void add_data_test(Suite *suite, const TTest *test);
void add_data_loop_test(Suite *suite, const TTest *test, int count);

typedef struct test_path {
    char text[1024];
} test_path;

test_path data_path(const char *relative);
test_path source_path(const char *relative);
test_path build_path(const char *relative);

/// A file name in a folder that is this test's alone, and is removed after the suite.
test_path scratch_path(const char *relative);

/// Asserts that a call which takes `&error` succeeds, showing the message if it does not.
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        cadre_error error = {{0}};                                                                 \
        bool succeeded = (call);                                                                   \
        ck_assert_msg(succeeded, "%s: %s", #call, error.message);                                  \
    } while (0)

/// Asserts that such a call fails, with a message that contains `words`.
#define assert_refused(call, words)                                                                \
    do {                                                                                           \
        cadre_error error = {{0}};                                                                 \
        bool succeeded = (call);                                                                   \
        ck_assert_msg(!succeeded, "%s should fail", #call);                                        \
        ck_assert_msg(strstr(error.message, words), "no \"%s\" in: %s", words, error.message);     \
    } while (0)

/// Loads these of our plugins, beside one that provides the assets, and leaves them unopened.
/// `options` may be null, and so may `plugins`, which otherwise comes from CADRE_NAMES.
cadre_registry *load_plugins(const cadre_registry_options *options, const char *const *plugins);

/// The same, opened.
cadre_registry *open_plugins(const cadre_registry_options *options, const char *const *plugins);

/// Those assets load any path through the model reader, if there is one. This adds a model that the
/// test has made and keeps.
cadre_asset add_model(cadre_registry *registry, const char *name, const cadre_model *model);

extern const cadre_plugin test_assets_plugin;
