// An interface that the engine has never heard of.
#pragma once

#include <stdint.h>

#define TEST_ORACLE "test.oracle/1"

typedef struct test_oracle {
    uint32_t size;
    void *self;
    int32_t answer;
} test_oracle;
