// The part of the tape that runs for each new shape.

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/runtime/plan/size_tape.h>

namespace at::inline mini::runtime::detail {

bool SizeTape::take(WordId first, IntArrayRef words, int64_t* all) const {
  const int64_t* traced = seen.data() + first;
  const int64_t* fixed = fixed_bits_.data() + first;
  int64_t* to = all + first;
  int64_t changed = 0;
  for (const int64_t word : words) {
    changed |= (word ^ *traced++) & *fixed++;
    *to++ = word;
  }
  return changed == 0;
}

bool SizeTape::derive(int64_t* words) const {
  // The most are those of two layouts.
  int64_t operands[4 * kMaxDims + 8];
  int64_t* next = words;
  for (const Derived& word : derived_) {
    for (uint32_t i = 0; i < word.operand_count; ++i) {
      operands[i] = words[operands_[word.first_operand + i]];
    }
    *--next = word.function != nullptr ? word.function({operands, word.operand_count}) : word.value;
    if (word.is_fixed && *next != word.value) return false;
  }
  return true;
}

}  // namespace at::inline mini::runtime::detail
