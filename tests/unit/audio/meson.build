suites += {'audio': {'sources': files('test_audio.c'), 'plugins': ['audio_openal']}}
