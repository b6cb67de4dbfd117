// Runs a suite and reports it as TAP, which meson reads.
#include "harness.h"

#include <game/world.h>

#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static test_path scratch;
static int skipped;

void add_loop_test(Suite *suite, const TTest *test, int count) {
    TCase *own_case = tcase_create(test->name);
    tcase_set_timeout(own_case, 180);
    tcase_add_loop_test(own_case, test, 0, count);
    suite_add_tcase(suite, own_case);
}

void add_test(Suite *suite, const TTest *test) {
    add_loop_test(suite, test, 1);
}

void add_test_if(Suite *suite, const TTest *test, bool possible, const char *reason) {
    if (possible) {
        add_test(suite, test);
    } else {
        printf("ok %d %s # SKIP %s\n", ++skipped, test->name, reason);
    }
}

void add_data_loop_test(Suite *suite, const TTest *test, int count) {
    const char *data = getenv("CADRE_TEST_DATA");
    if (data && *data) {
        add_loop_test(suite, test, count);
    } else {
        add_test_if(suite, test, false, "CADRE_TEST_DATA is not set");
    }
}

void add_data_test(Suite *suite, const TTest *test) {
    add_data_loop_test(suite, test, 1);
}

static test_path join(const char *folder, const char *relative) {
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, relative);
    return path;
}

test_path data_path(const char *relative) {
    return join(getenv("CADRE_TEST_DATA"), relative);
}

test_path source_path(const char *relative) {
    return join(SOURCE_FOLDER, relative);
}

test_path build_path(const char *relative) {
    return join(BUILD_FOLDER, relative);
}

test_path scratch_path(const char *relative) {
    test_path own;
    snprintf(own.text, sizeof own.text, "%s/%d", scratch.text, (int)getpid());
    mkdir(own.text, 0700);
    return join(own.text, relative);
}

cadre_registry *load_plugins(const cadre_registry_options *options, const char *const *plugins) {
    cadre_registry *registry = NULL;
    assert_ok(registry = cadre_registry_create(options, &error));
    assert_ok(cadre_registry_add(registry, &test_assets_plugin, &error));
    assert_ok(cadre_registry_add(registry, &cadre_tables_plugin, &error));
    for (; plugins && *plugins; plugins++) {
        test_path path;
        snprintf(path.text, sizeof path.text, "%s/plugins/%s.so", BUILD_FOLDER, *plugins);
        assert_ok(cadre_registry_load(registry, path.text, &error));
        if (strncmp(*plugins, "spatial_", 8) == 0 &&
            !cadre_registry_named(registry, "shape_search")) {
            assert_ok(
                cadre_registry_load(registry, build_path("plugins/shape_search.so").text, &error));
        }
    }
    return registry;
}

cadre_registry *open_plugins(const cadre_registry_options *options, const char *const *plugins) {
    cadre_registry *registry = load_plugins(options, plugins);
    assert_ok(cadre_registry_open(registry, &error));
    return registry;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int report(SRunner *runner) {
    int count = srunner_ntests_run(runner);
    TestResult **results = srunner_results(runner);
    for (int i = 0; i < count; i++) {
        bool passed = tr_rtype(results[i]) == CK_PASS;
        printf("%s %d %s\n", passed ? "ok" : "not ok", skipped + i + 1, tr_tcname(results[i]));
        if (!passed) {
            fprintf(stderr, "%s:%d: %s: %s\n", tr_lfile(results[i]), tr_lno(results[i]),
                    tr_tcname(results[i]), tr_msg(results[i]));
        }
    }
    printf("1..%d\n", skipped + count);
    free(results);
    return srunner_ntests_failed(runner) != 0;
}

int main(void) {
    const char *temporary = getenv("TMPDIR");
    scratch = join(temporary ? temporary : "/tmp", "cadre-test-XXXXXX");
    if (!mkdtemp(scratch.text)) {
        perror(scratch.text);
        return 1;
    }
    Suite *suite = suite_create("cadre");
    add_tests(suite);
    fflush(stdout);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    int status = report(runner);
    srunner_free(runner);
    nftw(scratch.text, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return status;
}
