#pragma once

#include <aten_mini/runtime/session/program_impl.h>

namespace at::inline mini::runtime::detail {

/// See `Program::describe`.
Report preview(const ProgramImpl& program, TensorList inputs);

}  // namespace at::inline mini::runtime::detail
