# Fused multiply-adds would make the simulation differ between machines.
determinism_flags = ['-ffp-contract=off', '-fno-math-errno']

abi = declare_dependency(
  include_directories: '.',
  compile_args: determinism_flags,
  dependencies: libm,
)
