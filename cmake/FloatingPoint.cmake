include_guard(GLOBAL)

# Note [Exact floating point]
# The formulas round by adding and subtracting a large number, and tell NaN, infinities and the two
# zeros apart. -ffast-math, -Ofast and their parts would undo that, and on a link line they add code
# that makes the whole process flush subnormals to zero. These options come after any from outside,
# and cancel them. Without contraction, a formula rounds the same way wherever it is inlined.
#
# Sets <compile> and <link> to the options. SHELL: keeps CMake from dropping one as a duplicate.
function(_aten_mini_floating_point_options compile link)
  # Clang warns if -fno-fast-math is what ends contraction.
  set(options "$<$<CXX_COMPILER_ID:Clang>:-ffp-contract=off >-fno-fast-math -ffp-contract=off")
  set(${compile} "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${options}>" PARENT_SCOPE)
  # Only another level cancels -Ofast.
  set(${link} "$<HOST_LINK:SHELL:-fno-fast-math -fno-unsafe-math-optimizations -O2>" PARENT_SCOPE)
endfunction()
