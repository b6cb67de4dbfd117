suites += {
  'state': {
    'sources': files('test_state.c'),
    'dependencies': game,
    'plugins': suites['skirmish']['plugins'] + ['ai', 'combat_effects', 'combat_hud', 'render_null'],
  },
}
