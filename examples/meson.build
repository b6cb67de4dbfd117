# The shipped games. The host finds one by name in games/ beside itself, and a link there means that
# an edit to a game needs no build.
shipped_games = [
  'crowd',
  'dungeon',
  'jeep',
  'skirmish',
  'towers',
  'wrecking',
]

games_folder = meson.project_build_root() / 'games'
run_command('mkdir', '-p', games_folder, check: true)
foreach name : shipped_games
  run_command('ln', '-sfn', meson.current_source_dir() / name, games_folder / name, check: true)
endforeach

# Built and installed beside the engine's own plugins.
plugins += {
  'crowd': {'sources': files('crowd/crowd.c')},
  'dungeon': {
    'sources': files(
      'dungeon/floor.c',
      'dungeon/hero.c',
      'dungeon/masonry.c',
      'dungeon/monster.c',
      'dungeon/party.c',
      'dungeon/plugin.c',
      'dungeon/screen.c',
      'dungeon/treasure.c',
    ),
  },
  'jeep': {'sources': files('jeep/driving.c', 'jeep/jeep.c', 'jeep/wheels.c')},
  'wrecking': {
    'sources': files(
      'wrecking/brick.c',
      'wrecking/building.c',
      'wrecking/crane.c',
      'wrecking/hud.c',
      'wrecking/job.c',
      'wrecking/plugin.c',
    ),
  },
}

# It is a project of its own too, which reads the same list.
towers_sources = []
foreach source : fs.read('towers/sources.txt').split()
  towers_sources += files('towers' / source)
endforeach
plugins += {'towers': {'sources': towers_sources}}
