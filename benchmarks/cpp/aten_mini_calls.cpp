#include <aten_mini/ATen.h>
#include <aten_mini/CPUFunctions.h>

#include "calls.h"

void register_aten_mini_calls() { register_calls("aten_mini"); }
