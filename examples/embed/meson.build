project('embed', 'c', default_options: ['c_std=c17'])

cadre = dependency('cadre-host')

# The engine finds its plugins from the folder that holds the `cadre` program.
executable(
  'embed',
  'embed.c',
  c_args: '-DCADRE_HOME="@0@"'.format(cadre.get_variable('bindir')),
  dependencies: cadre,
)
