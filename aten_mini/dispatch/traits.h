#pragma once

#include <cstdint>

namespace at::inline mini {

// The enumerators are in the generated <aten_mini/OperatorIds.h>. Only code that names one includes
// that, so a new operator rebuilds no other kernel. The numbers change between versions.

/// One of the library's own overloads, such as `OpId::add_out`, whether this build has it or not.
/// Every outside operator is `OpId::Other`.
enum class OpId : uint16_t;

/// The formula of a pointwise operator, such as `FormulaId::Add`. It is `Other` for an outside
/// operator's and where the meta function picks one of several, and `None` if there is none.
enum class FormulaId : uint16_t;

/// When the values of its inputs can make an impl raise, after the meta function accepted the call.
enum class CanFail : uint8_t {
  Never,
  /// Only if no input is floating point, as in a division by zero.
  OnIntegers,
  /// With any dtype, as through an index. Every outside operator is taken to.
  OnValues,
};

/// What the YAML says of an operator beside its schema. SchemaResult says what it may alias.
/// A hand-written composite can fail and draw numbers through its calls, which their traits tell.
struct OperatorTraits {
  OpId id{};
  FormulaId formula{};
  CanFail can_fail = CanFail::OnValues;
  bool is_random = false;
  /// Whether the shape of a result may depend on the values of an input.
  bool shape_depends_on_values = false;
};

}  // namespace at::inline mini
