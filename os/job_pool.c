#include <os/fault_guard.h>
#include <os/float_mode.h>
#include <os/job_pool.h>

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

struct cadre_job_pool {
    pthread_mutex_t lock;
    pthread_cond_t work_posted, work_done;
    pthread_t workers[CADRE_MAX_THREADS - 1];
    uint32_t worker_count;
    uint32_t helping; // Workers inside the current loop.
    uint64_t loop;    // Counts loops, so that a worker joins each once.
    bool stopping;
    cadre_job *job; // Null between loops.
    void *data;
    uint32_t count;
    atomic_uint_fast64_t next;
};

enum {
    SIGNAL_STACK_SIZE = 1 << 16
};

// 0 for the thread that owns the pool.
static uint32_t worker_number(const cadre_job_pool *pool) {
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        if (pthread_equal(pool->workers[i], pthread_self())) {
            return i + 1;
        }
    }
    return 0;
}

static void take_jobs(cadre_job_pool *pool, uint32_t worker) {
    uint64_t index;
    while ((index = atomic_fetch_add(&pool->next, 1)) < pool->count) {
        cadre_guard_job(pool->job, pool->data, (uint32_t)index, worker);
    }
}

static void serve(cadre_job_pool *pool) {
    uint64_t joined = 0;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->job || joined == pool->loop) {
            pthread_cond_wait(&pool->work_posted, &pool->lock);
            continue;
        }
        joined = pool->loop;
        pool->helping++;
        pthread_mutex_unlock(&pool->lock);
        float_mode_reset();
        take_jobs(pool, worker_number(pool));
        pthread_mutex_lock(&pool->lock);
        if (--pool->helping == 0) {
            pthread_cond_signal(&pool->work_done);
        }
    }
    pthread_mutex_unlock(&pool->lock);
}

// A host's signal handler needs a stack of its own to tell of a job that has overflowed this one.
// A sanitizer may have given the thread one already.
static void *work(void *pool) {
    char signal_stack[SIGNAL_STACK_SIZE];
    stack_t before;
    bool lacks_one = sigaltstack(NULL, &before) == 0 && before.ss_flags & SS_DISABLE;
    if (lacks_one) {
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    }
    serve(pool);
    if (lacks_one) {
        sigaltstack(&before, NULL);
    }
    return NULL;
}

uint32_t cadre_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

cadre_job_pool *cadre_job_pool_start(uint32_t threads, cadre_error *error) {
    if (threads > CADRE_MAX_THREADS) {
        cadre_fail(error, "%u threads are more than the limit of %d", threads, CADRE_MAX_THREADS);
        return NULL;
    }
    cadre_job_pool *pool = calloc(1, sizeof *pool);
    if (!pool) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_posted, NULL);
    pthread_cond_init(&pool->work_done, NULL);
    // Workers inherit this mask, which leaves requests to stop to the host's own thread.
    sigset_t requests, before;
    sigemptyset(&requests);
    sigaddset(&requests, SIGINT);
    sigaddset(&requests, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &requests, &before);
    int failure = 0;
    while (!failure && pool->worker_count + 1 < threads) {
        failure = pthread_create(&pool->workers[pool->worker_count], NULL, work, pool);
        pool->worker_count += !failure;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure) {
        cadre_fail(error, "cannot start %u threads: %s", threads, strerror(failure));
        cadre_job_pool_stop(pool);
        return NULL;
    }
    return pool;
}

void cadre_job_pool_stop(cadre_job_pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        pthread_join(pool->workers[i], NULL);
    }
    pthread_cond_destroy(&pool->work_done);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

// False if a loop is already running, which means that the caller is one of its jobs.
static bool post(cadre_job_pool *pool, cadre_job *job, void *data, uint32_t count) {
    pthread_mutex_lock(&pool->lock);
    bool idle = !pool->job;
    if (idle) {
        pool->job = job;
        pool->data = data;
        pool->count = count;
        pool->loop++;
        atomic_store(&pool->next, 0);
        pthread_cond_broadcast(&pool->work_posted);
    }
    pthread_mutex_unlock(&pool->lock);
    return idle;
}

void cadre_job_pool_run(cadre_job_pool *pool, cadre_job *job, void *data, uint32_t count) {
    if (count < 2 || !pool->worker_count || !post(pool, job, data, count)) {
        uint32_t worker = worker_number(pool);
        for (uint32_t index = 0; index < count; index++) {
            job(data, index, worker);
        }
        return;
    }
    take_jobs(pool, 0);
    pthread_mutex_lock(&pool->lock);
    while (pool->helping) {
        pthread_cond_wait(&pool->work_done, &pool->lock);
    }
    pool->job = NULL;
    pthread_mutex_unlock(&pool->lock);
}
