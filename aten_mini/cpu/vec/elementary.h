#pragma once

// All of ops/elementary.h for vectors. Each function keeps its bound with and without a fused
// multiply-add.

#include <aten_mini/cpu/vec/exponential.h>
#include <aten_mini/cpu/vec/logarithmic.h>
#include <aten_mini/cpu/vec/power.h>
#include <aten_mini/cpu/vec/trigonometric.h>
