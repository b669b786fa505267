#include <ATen/core/Tensor.h>
#include <ATen/ops/add.h>
#include <ATen/ops/add_cpu_dispatch.h>
#include <ATen/ops/empty.h>

#include "calls.h"

void register_libtorch_calls() { register_calls("libtorch"); }
