check = dependency('check', required: get_option('tests'))

test_environment = {
  'CADRE_BUILD': meson.project_build_root(),
  'CADRE_SOURCE': meson.project_source_root(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  # Before LLVM 17, LeakSanitizer may misread a library's thread-local block and crash.
  'LSAN_OPTIONS': 'intercept_tls_get_addr=0:print_suppressions=0:suppressions=' +
    meson.current_source_dir() / 'leaks.supp',
}

subdir('unit')
subdir('scenario')
subdir('abi')
subdir('bench')
subdir('fuzz')
