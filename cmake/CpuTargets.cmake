include_guard(GLOBAL)

# aten_mini_add_cpu_loops(<target> <source>...)
#
# Compiles the sources once for each instruction set, with the settings of <target>, and adds the
# objects to it. The library picks among them at run time. The object libraries are listed in the
# target's ATEN_MINI_CPU_LOOPS property.
function(aten_mini_add_cpu_loops target)
  set(instruction_sets baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    list(APPEND instruction_sets avx2 avx512)
    # Few machines lack AVX2, so these loops are built for a short build.
    set(baseline_options "$<$<CONFIG:Release>:-O1$<SEMICOLON>-ftree-vectorize>")
  endif()
  # aten_mini/cpu/target.cpp asks the CPU for the same features.
  set(avx2_options -mavx2 -mfma -mf16c -mtune=haswell -DAT_CPU_TARGET_AVX2)
  set(avx512_options -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mf16c
                     -DAT_CPU_TARGET_AVX512)

  foreach(instruction_set IN LISTS instruction_sets)
    set(loops ${target}_${instruction_set})
    if(NOT TARGET ${loops})
      add_library(${loops} OBJECT)
      set_target_properties(${loops} PROPERTIES
        POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON
        INTERPROCEDURAL_OPTIMIZATION OFF)
      target_compile_features(${loops} PRIVATE cxx_std_20)
      target_include_directories(${loops} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
      target_compile_definitions(${loops} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
      # Conversions are left to the vectoriser, which at -O2 GCC uses only on loops of a known
      # length. Below -O2, GCC clears the upper halves of the AVX registers only with the expensive
      # optimisations. See also Note [Exact floating point].
      target_compile_options(${loops} PRIVATE
        $<TARGET_PROPERTY:${target},COMPILE_OPTIONS>
        "$<$<CONFIG:Sanitized>:-Og;-DAT_CPU_SANITIZED>"
        $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>
        $<$<CXX_COMPILER_ID:GNU>:-fexpensive-optimizations>
        "SHELL:-fno-fast-math -ffp-contract=off -fno-math-errno" ${${instruction_set}_options})
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:${loops}>)
      set_property(TARGET ${target} APPEND PROPERTY ATEN_MINI_CPU_LOOPS ${loops})
    endif()
    target_sources(${loops} PRIVATE ${ARGN})
  endforeach()
endfunction()
