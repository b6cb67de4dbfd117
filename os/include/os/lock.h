// A lock between the threads of one process.
#pragma once

#include <pthread.h>
#include <stdbool.h>

/// All zero is a free lock, and it needs no clean-up.
typedef struct cadre_lock {
    pthread_mutex_t mutex;
} cadre_lock;

void cadre_lock_take(cadre_lock *lock);

/// False at once if any thread holds it, this one included.
bool cadre_lock_try(cadre_lock *lock);

void cadre_lock_release(cadre_lock *lock);
