if(NOT ATEN_MINI_HAS_CUDA)
  return()
endif()
set(here "${CMAKE_CURRENT_LIST_DIR}")

# The library once more, with its CUDA backend compiled as C++, under sanitizers, over a fake
# runtime. All other objects are the library's own.
file(GLOB_RECURSE backend CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/aten_mini/cuda/*.cpp")
list(FILTER backend EXCLUDE REGEX "/not_built.cpp$")
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/aten_mini/cuda/*.cu"
     "${ATEN_MINI_GENERATED_DIR}/cuda/*.cu" "${here}/fake/*.cu")
foreach(source IN LISTS kernels)
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)[.]cu$" "\\1_\\2" name "${source}")
  set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/fake_cuda/${name}.cpp")
  file(CONFIGURE OUTPUT "${wrapper}"
       CONTENT "#include \"${here}/fake/host_kernels.h\"\n#include \"${source}\"\n")
  list(APPEND backend "${wrapper}")
  # The formulas' kernels take far longer to compile than to run, and the others the reverse.
  if(NOT source MATCHES "_(loops|elements)[.]cu$")
    set_source_files_properties("${wrapper}" PROPERTIES COMPILE_OPTIONS -O1)
  endif()
endforeach()

set(sanitizers -fsanitize=address,alignment -fno-sanitize-recover=all)
add_library(aten_mini_fake_cuda SHARED ${backend}
  "$<FILTER:$<TARGET_OBJECTS:aten_mini>,EXCLUDE,/cuda/([^/]+/)?[^/]+$>")
get_target_property(cpu_loops aten_mini ATEN_MINI_CPU_LOOPS)
get_target_property(dependencies aten_mini LINK_LIBRARIES)
target_link_libraries(aten_mini_fake_cuda PRIVATE
  ${cpu_loops} aten_mini_long_tail aten_mini_reader aten_mini_planner aten_mini_running
  ${dependencies})
add_dependencies(aten_mini_fake_cuda aten_mini)
target_include_directories(aten_mini_fake_cuda
  PUBLIC "${PROJECT_SOURCE_DIR}" "${ATEN_MINI_GENERATED_DIR}")
target_include_directories(aten_mini_fake_cuda
  SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_compile_options(aten_mini_fake_cuda PRIVATE -O0 -fwrapv ${sanitizers})
target_link_options(aten_mini_fake_cuda PUBLIC ${sanitizers})
# Under the library's own name, it can take that one's place in a Python process.
set_target_properties(aten_mini_fake_cuda PROPERTIES
  OUTPUT_NAME aten_mini LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/fake_cuda")

# The libraries that the backend opens by name.
set(libraries "${CMAKE_CURRENT_BINARY_DIR}/fake_cuda/libraries")
function(add_fake_library name file_name version)
  add_library(aten_mini_${name} SHARED "${here}/fake/${name}.cpp")
  target_compile_options(aten_mini_${name} PRIVATE ${sanitizers})
  target_link_libraries(aten_mini_${name} PRIVATE aten_mini_fake_cuda)
  set_target_properties(aten_mini_${name} PROPERTIES
    OUTPUT_NAME ${file_name} SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY "${libraries}")
endfunction()
add_fake_library(fake_driver cuda 1)
add_fake_library(fake_cublas cublas 13)

add_executable(aten_mini_fake_cuda_tests
  "${here}/kernels_test.cpp" "${here}/fake/plumbing_checks.cpp" "${here}/fake/run_checks.cpp"
  "${here}/../cpu/samples.cpp")
target_compile_definitions(aten_mini_fake_cuda_tests PRIVATE
  ATEN_MINI_FAKE_CUDA ATEN_MINI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(aten_mini_fake_cuda_tests PRIVATE -O0)
target_link_libraries(aten_mini_fake_cuda_tests PRIVATE aten_mini_fake_cuda GTest::gtest_main)
add_dependencies(aten_mini_fake_cuda_tests aten_mini_fake_driver aten_mini_fake_cublas)
gtest_discover_tests(aten_mini_fake_cuda_tests TEST_PREFIX Fake DISCOVERY_MODE PRE_TEST
  TEST_FILTER -WithoutCublas.* PROPERTIES ENVIRONMENT "LD_LIBRARY_PATH=${libraries}")
add_test(NAME FakeCudaWithoutCublas COMMAND aten_mini_fake_cuda_tests --gtest_filter=WithoutCublas.*)

find_program(CUOBJDUMP cuobjdump HINTS "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/bin")
add_test(NAME CudaDisassembly
  COMMAND "${CMAKE_COMMAND}" "-DCUOBJDUMP=${CUOBJDUMP}"
          "-DOBJECT=$<FILTER:$<TARGET_OBJECTS:aten_mini>,INCLUDE,/cuda/binary_loops>"
          -P "${here}/CheckDisassembly.cmake")
set_tests_properties(CudaDisassembly PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")

# Python loads the library late, which the CUDA runtime's thread-local data can make impossible.
if(ATEN_MINI_SHARED)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME CudaLibraryLoadsLate
    COMMAND Python::Interpreter -c "import ctypes; ctypes.CDLL('$<TARGET_FILE:aten_mini>')")
endif()
