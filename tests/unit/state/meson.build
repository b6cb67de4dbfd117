whole_skirmish = suites['skirmish']['plugins'] + ['ai', 'combat_effects', 'combat_hud', 'render_null']

suites += {
  'rewind': {'sources': files('test_rewind.c'), 'dependencies': runtime_internals, 'plugins': whole_skirmish},
  'state': {'sources': files('test_state.c'), 'dependencies': runtime_internals, 'plugins': whole_skirmish},
}
