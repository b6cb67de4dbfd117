// A pool of threads that runs one parallel loop at a time, in which the caller takes part.
#pragma once

#include <cadre/host.h>

#define CADRE_MAX_THREADS 64

typedef struct cadre_job_pool cadre_job_pool;

/// How many processors this process may run on.
uint32_t cadre_processor_count(void);

/// `threads` includes the caller's. Null on failure.
cadre_job_pool *cadre_job_pool_start(uint32_t threads, cadre_error *error);

/// Null is ignored.
void cadre_job_pool_stop(cadre_job_pool *pool);

/// As cadre_host's `run_jobs`.
void cadre_job_pool_run(cadre_job_pool *pool, cadre_job *job, void *data, uint32_t count);
