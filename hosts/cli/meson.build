# The root meson.build links these, so that the program is at the top of the build folder.
cli_sources = files(
  'arguments.c',
  'bake.c',
  'crash.c',
  'diff.c',
  'divergence.c',
  'doctor.c',
  'dump.c',
  'inspect.c',
  'installed.c',
  'keeping.c',
  'main.c',
  'new.c',
  'output.c',
  'playing.c',
  'plugins.c',
  'replay.c',
  'run.c',
  'schema.c',
  'view.c',
)
cli_dependencies = [game]
