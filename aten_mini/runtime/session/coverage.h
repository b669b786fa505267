#pragma once

#include <aten_mini/runtime/session/program_impl.h>

namespace at::inline mini::runtime::detail {

/// Raises, with the whole list, if the program needs operators that its device lacks.
void check_device_has_all(const ProgramImpl& program);

}  // namespace at::inline mini::runtime::detail
