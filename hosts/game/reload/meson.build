reload_sources = files(
  'file_watch.c',
  'history.c',
  'portable_state.c',
  'reloader.c',
  'revision.c',
  'rewind.c',
  'takeover.c',
)
