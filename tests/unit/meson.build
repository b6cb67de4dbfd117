harness = declare_dependency(
  link_with: static_library(
    'harness',
    'harness/harness.c',
    'harness/test_assets.c',
    c_args: [
      '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
      '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
    ],
    dependencies: [check, kernel],
    build_by_default: false,
  ),
  include_directories: 'harness',
  dependencies: [check, kernel, contracts],
)

# Each folder adds to `suites`, as {name: {'sources', 'dependencies', 'plugins', 'depends'}}. A
# suite is left out if one of its plugins is.
suites = {}
foreach folder : [
  'ai',
  'audio',
  'collision',
  'game',
  'kernel',
  'gltf',
  'animation',
  'math',
  'play',
  'presentation',
  'renderer',
  'navigation',
  'online',
  'skirmish',
  'spatial',
  'state',
  'view',
]
  subdir(folder)
endforeach

foreach name, suite : suites
  needed = suite.get('depends', [])
  buildable = true
  foreach plugin : suite.get('plugins', [])
    buildable = buildable and plugin in plugin_libraries
    needed += plugin_libraries.get(plugin, [])
  endforeach
  if buildable
    program = executable(
      'test_' + name,
      suite['sources'],
      build_by_default: false,
      dependencies: [harness, suite.get('dependencies', [])],
    )
    test(
      name,
      program,
      depends: needed,
      env: test_environment,
      protocol: 'tap',
      suite: 'unit',
      timeout: 600,
    )
  endif
endforeach
