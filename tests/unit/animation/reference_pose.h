// What a pose means, worked out slowly, one node at a time, with doubles and the C library.
#pragma once

#include <cadre/animation.h>

/// A node's position, rotation, scale or morph weights, after all the layers.
void reference_value(const cadre_model *model, const cadre_pose *pose, uint32_t node,
                     uint32_t target, double value[4]);

/// In model space.
cadre_affine reference_node(const cadre_model *model, const cadre_pose *pose, uint32_t node);

void reference_slerp(double from[4], const double to[4], double t);
