# Configures only if nvcc can build the backend. It is a project of its own because a failure of
# enable_language cannot be caught.
cmake_minimum_required(VERSION 3.22...3.31)
project(cuda_trial LANGUAGES CXX CUDA)

if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "nvcc must be 12 or later, got ${CMAKE_CUDA_COMPILER_VERSION}.")
endif()

# An nvcc may accept a host compiler, and still not read its C++20 headers.
file(WRITE "${PROJECT_BINARY_DIR}/trial.cu" "#include <memory>\n#include <string>\n#include <tuple>\n"
                                            "__global__ void kernel() {}\nint main() {}\n")
try_compile(works "${PROJECT_BINARY_DIR}/trial" SOURCES "${PROJECT_BINARY_DIR}/trial.cu"
            COMPILE_DEFINITIONS -std=c++20 OUTPUT_VARIABLE output)
if(NOT works)
  message(FATAL_ERROR "nvcc cannot compile C++20:\n${output}")
endif()
