// Pages of memory that fault when touched, or that child processes share. What returns null or
// false leaves the cause in errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

size_t cadre_page_size(void);

/// Takes addresses that fault. With `at`, it replaces pages that were reserved there before.
void *cadre_pages_reserve(void *at, size_t size);

/// Lets reserved pages be read and written.
bool cadre_pages_allow(void *start, size_t size);

/// Lets them only be read.
bool cadre_pages_allow_reading(void *start, size_t size);

/// Whether this process has anything at an address.
bool cadre_pages_exist_at(uintptr_t address);

/// A fault in this range calls the listener from a signal handler, and the listener must end the
/// process. A process has one such range.
void cadre_pages_watch(void *start, size_t size, void (*listener)(void *address));

/// Zeroed memory that stays shared with the children that this process goes on to start.
void *cadre_pages_share(size_t size);

void cadre_pages_free(void *start, size_t size);
