// In Linux's C libraries PTHREAD_MUTEX_INITIALIZER is all zero, and a mutex owns no memory.
#include <os/lock.h>

void cadre_lock_take(cadre_lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

bool cadre_lock_try(cadre_lock *lock) {
    return pthread_mutex_trylock(&lock->mutex) == 0;
}

void cadre_lock_release(cadre_lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}
