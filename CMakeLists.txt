cmake_minimum_required(VERSION 3.22...3.31)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(aten_mini VERSION ${version} LANGUAGES CXX)

set(tests_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(tests_by_default ON)
endif()
option(ATEN_MINI_SHARED "Build a shared library, not a static one" ON)
option(ATEN_MINI_PYTHON "Build the Python module, which needs nanobind" OFF)
option(ATEN_MINI_TESTS "Build the C++ tests, which need GoogleTest" ${tests_by_default})
option(ATEN_MINI_WERROR "Make compiler warnings errors" OFF)

if(ATEN_MINI_PYTHON AND NOT ATEN_MINI_SHARED)
  message(FATAL_ERROR "The Python module needs ATEN_MINI_SHARED=ON.")
endif()

include(cmake/BuildSettings.cmake)
include(cmake/CpuTargets.cmake)
include(cmake/Codegen.cmake)

set(ATEN_MINI_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
add_subdirectory(aten_mini)
include(cmake/Install.cmake)

if(ATEN_MINI_PYTHON)
  add_subdirectory(python)
endif()
if(ATEN_MINI_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
