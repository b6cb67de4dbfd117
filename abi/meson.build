# Fused multiply-adds would make the simulation differ between machines.
determinism_flags = ['-ffp-contract=off', '-fno-math-errno']

# Counting branches costs little, and lets libFuzzer use the same build as the sanitized tests.
coverage_flags = []
if cc.get_id() == 'clang' and get_option('b_sanitize').contains('address')
  coverage_flags = ['-fsanitize-coverage=inline-8bit-counters,pc-table']
endif

abi = declare_dependency(
  include_directories: '.',
  compile_args: determinism_flags + coverage_flags,
  dependencies: libm,
)
