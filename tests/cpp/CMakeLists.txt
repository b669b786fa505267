find_package(GTest)
if(NOT GTest_FOUND)
  message(WARNING "GoogleTest was not found, so the C++ tests are left out.")
  return()
endif()
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(aten_mini_tests ${sources})
target_include_directories(aten_mini_tests PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
# Tests spend their time in the library, so optimising them would only slow the build.
target_compile_options(aten_mini_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
target_compile_definitions(aten_mini_tests PRIVATE ATEN_MINI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(aten_mini_tests PRIVATE aten_mini::aten_mini GTest::gtest_main)
gtest_discover_tests(aten_mini_tests DISCOVERY_MODE PRE_TEST)

add_executable(aten_mini_failed_allocations robustness/failed_allocations.cpp)
foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES)
  get_target_property(value aten_mini_tests ${property})
  set_property(TARGET aten_mini_failed_allocations PROPERTY ${property} ${value})
endforeach()
# They take longest, so they start first.
gtest_discover_tests(aten_mini_failed_allocations DISCOVERY_MODE PRE_TEST PROPERTIES COST 100)

include(cpu/CpuTests.cmake OPTIONAL)
include(cuda/CudaTests.cmake)
include(selection/SelectionTests.cmake)
