// The job pool: one parallel loop at a time, in which the calling thread takes part.
#pragma once

#include <cadre/host.h>

#include <pthread.h>
#include <stdatomic.h>

#define MAX_THREADS 64

typedef struct job_pool {
    pthread_mutex_t lock;
    pthread_cond_t work_posted, work_done;
    pthread_t workers[MAX_THREADS - 1];
    uint32_t worker_count;
    uint32_t helping; // Workers inside the current loop.
    uint64_t loop;    // Counts loops, so that a worker joins each once.
    bool stopping;
    cadre_job *job; // Null between loops.
    void *data;
    uint32_t count;
    atomic_uint_fast64_t next;
} job_pool;

/// Call jobs_stop even if it fails.
bool jobs_start(job_pool *pool, uint32_t threads, cadre_error *error);
void jobs_stop(job_pool *pool);
void jobs_run(job_pool *pool, cadre_job *job, void *data, uint32_t count);
