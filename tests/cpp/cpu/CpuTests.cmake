# The references visit millions of elements, so unlike the tests they are optimised.
set(references "${CMAKE_CURRENT_LIST_DIR}/samples.cpp" "${CMAKE_CURRENT_LIST_DIR}/ulp.cpp")
target_sources(aten_mini_tests PRIVATE ${references})
set_source_files_properties(${references} PROPERTIES COMPILE_OPTIONS -O2)

# Loops of the tests' own. They are not optimised, so they show every function that could leak.
aten_mini_add_cpu_loops(aten_mini_tests "${CMAKE_CURRENT_LIST_DIR}/loops/test_loops.cpp")

# A machine that lacks some of these dot products runs the next lower ones.
if(TARGET aten_mini_avx2)
  set(dot_products avx_vnni avx512 avx512_vnni)
else()
  set(dot_products baseline dotprod i8mm)
endif()
foreach(capability IN LISTS dot_products)
  add_test(NAME CpuNarrow.${capability} COMMAND aten_mini_tests --gtest_filter=CpuNarrow*)
  set_tests_properties(CpuNarrow.${capability} PROPERTIES
    ENVIRONMENT ATEN_MINI_CPU_CAPABILITY=${capability})
endforeach()

if(NOT TARGET aten_mini_avx2)
  return()
endif()

# The discovered tests run the best instruction set that the machine has, and these the lower ones.
foreach(instruction_set baseline avx2)
  add_test(NAME CpuKernels.${instruction_set} COMMAND aten_mini_tests --gtest_filter=Cpu*)
  set_tests_properties(CpuKernels.${instruction_set} PROPERTIES
    ENVIRONMENT ATEN_MINI_CPU_CAPABILITY=${instruction_set})
endforeach()

foreach(instruction_set avx2 avx512)
  set(objects $<TARGET_OBJECTS:aten_mini_${instruction_set}>
              $<TARGET_OBJECTS:aten_mini_tests_${instruction_set}>)
  add_test(NAME CpuLoopSymbols.${instruction_set}
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DOBJECTS=${objects}"
            -DINSTRUCTION_SET=${instruction_set}
            -P "${CMAKE_CURRENT_LIST_DIR}/CheckLoopSymbols.cmake")
endforeach()
