#pragma once

// Tensors and every operator: all that plain ATen code needs.

#include <aten_mini/Functions.h>
#include <aten_mini/Tensor.h>
#include <aten_mini/core/activity.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/target.h>
#include <aten_mini/cpu/xnnpack/kernels.h>
#include <aten_mini/ops/from_memory.h>
#include <aten_mini/ops/print.h>
#include <aten_mini/ops/tensor_indexing.h>
#include <aten_mini/ops/tensor_operators.h>
#include <aten_mini/structured/type_promotion.h>
