// What the suites of providers have in common. Each defines INTERFACE before it uses CALL.
#pragma once

#include "population.h"
#include "sample_files.h"

/// Calls a slot, which a failure that follows is then blamed on.
#define CALL(table, slot, ...) (conform_calling(#slot, INTERFACE), (table).slot(__VA_ARGS__))

/// Fails the check, with a message, unless the condition holds.
#define EXPECT(condition, ...) ((condition) ? (void)0 : conform_fail(__VA_ARGS__))

/// Opens the plugin in the sample game if its suite has one, and copies its table.
void provider_open(fixture *self, const conform_trial *trial, const char *interface, void *table,
                   uint32_t size);

/// Fails the check if two lengths differ by more than the tolerance, or one is a NaN.
void provider_expect_near(const char *what, float found, float expected, float tolerance);

/// Spawns a dummy, and commits. It is a solid capsule 1.8 m tall, with a radius of 0.35 m.
cadre_entity provider_add_dummy(fixture *self, cadre_vec3 position);

/// Commits what the check has changed.
void provider_commit(fixture *self);

/// How far along a ray a box begins; infinite if the ray misses it.
float provider_ray_to_box(cadre_ray ray, cadre_box box);
