project('jeep', 'c', default_options: ['c_std=c17', 'buildtype=debugoptimized'])

# The host finds it by name in build/, beside game.json.
shared_library(
  'jeep',
  ['driving.c', 'jeep.c', 'wheels.c'],
  name_prefix: '',
  gnu_symbol_visibility: 'hidden',
  dependencies: dependency('cadre'),
)
