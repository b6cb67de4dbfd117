plugins += {
  'ai': {
    'sources': files(
      'ai.c',
      'behaviour.c',
      'diagnostics.c',
      'gunnery.c',
      'mind.c',
      'mind_fields.c',
      'objective.c',
      'perception.c',
      'route.c',
      'shooting.c',
      'steering.c',
      'survey.c',
      'throwing.c',
    ),
  },
}
