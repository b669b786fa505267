// Must not compile: a left-out operator has no table.

#include <aten_mini/Operators.h>

int main() { return at::ops::sin_out.has_kernel(at::DispatchKey::CPU) ? 0 : 1; }
