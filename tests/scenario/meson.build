# Each name is a unittest module, test_NAME.py, that drives the built host.
foreach name : [
  'crowd',
  'layout',
  'level_change',
  'readme',
  'art',
  'art_village',
  'bake',
  'command_line',
  'fireworks',
  'game_files',
  'inspect',
  'math_header',
  'input',
  'loop',
  'playing_skirmish',
  'run',
  'skirmish',
  'sound',
  'window',
]
  test(
    name,
    python,
    args: [files('run.py'), 'test_' + name],
    env: test_environment,
    protocol: 'tap',
    suite: 'scenario',
    timeout: 900,
  )
endforeach
