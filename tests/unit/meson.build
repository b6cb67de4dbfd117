harness = declare_dependency(
  link_with: static_library(
    'harness',
    'harness/harness.c',
    'harness/test_assets.c',
    c_args: [
      '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
      '-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
    ],
    dependencies: [check, runtime],
    build_by_default: false,
  ),
  include_directories: 'harness',
  dependencies: [check, runtime, contracts],
)

# Each folder adds to `suites`, as {name: {'sources', 'dependencies', 'plugins', 'libraries',
# 'depends'}}. A suite counts as skipped if one of its `plugins` is left out of the build, or one of
# its `libraries`, given as {name: dependency}, is not found.
suites = {}
foreach folder : [
  'ai',
  'audio',
  'bodies',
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
  needed = suite.get('depends', []) + [plugin_libraries['shape_search']]
  libraries = []
  missing = []
  foreach plugin : suite.get('plugins', [])
    needed += plugin_libraries.get(plugin, [])
    missing += plugin in plugin_libraries ? [] : plugin
  endforeach
  foreach library_name, library : suite.get('libraries', {}) + {'check': check}
    libraries += library
    missing += library.found() ? [] : library_name
  endforeach

  if missing.length() > 0
    report = 'ok 1 @0@ # SKIP without @1@\\n1..1\\n'.format(name, ', '.join(missing))
    test(name, find_program('printf'), args: report, protocol: 'tap', suite: 'unit')
    continue
  endif
  program = executable(
    'test_' + name,
    suite['sources'],
    build_by_default: false,
    dependencies: [harness, libraries, suite.get('dependencies', [])],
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
endforeach
