suites += {
  'audio': {
    'sources': files('test_audio.c'),
    'dependencies': declare_dependency(link_args: '-Wl,--export-dynamic-symbol=alcGetIntegerv'),
    'plugins': ['audio_openal'],
  },
}
