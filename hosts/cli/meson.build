# The root meson.build links these, so that the program is at the top of the build folder.
cli_sources = files(
  'arguments.c',
  'bake.c',
  'doctor.c',
  'inspect.c',
  'installed.c',
  'keeping.c',
  'main.c',
  'new.c',
  'output.c',
  'playing.c',
  'plugins.c',
  'run.c',
  'schema.c',
  'view.c',
)
cli_dependencies = [game]
