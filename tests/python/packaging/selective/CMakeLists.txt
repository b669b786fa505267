# Programs that link a static, selective library: from its sources if LIBRARY_SOURCE names them,
# and else from an installed package.

cmake_minimum_required(VERSION 3.22...3.31)
project(selective LANGUAGES CXX)

if(LIBRARY_SOURCE)
  set(ATEN_MINI_SHARED OFF)
  set(ATEN_MINI_CUDA OFF)
  add_subdirectory("${LIBRARY_SOURCE}" aten_mini)
else()
  find_package(aten_mini CONFIG REQUIRED)
endif()

foreach(program run_model call_left_out name_left_out)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE aten_mini::aten_mini)
  target_link_options(${program} PRIVATE -s)
endforeach()
set_target_properties(name_left_out PROPERTIES EXCLUDE_FROM_ALL ON)
