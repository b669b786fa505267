# Times C++ calls beside libtorch's, against an installed aten_mini:
#
#   cmake -S benchmarks/cpp -B BUILD -Daten_mini_DIR="$(python -m aten_mini --cmake-dir)" \
#         -DTORCH_ROOT="$(python -c 'import torch; print(torch.__path__[0])')"
#   cmake --build BUILD && BUILD/call_benchmark
cmake_minimum_required(VERSION 3.25)
project(aten_mini_benchmarks LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)

find_package(aten_mini CONFIG REQUIRED)
find_package(benchmark CONFIG REQUIRED)

# PyTorch's own CMake package would ask for the CUDA toolkit that its wheel was built with.
set(TORCH_ROOT "" CACHE PATH "The folder of the installed torch package")
find_path(TORCH_INCLUDE_DIR ATen/ATen.h HINTS ${TORCH_ROOT}/include REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu HINTS ${TORCH_ROOT}/lib REQUIRED)
find_library(TORCH_C10_LIBRARY c10 HINTS ${TORCH_ROOT}/lib REQUIRED)

add_executable(call_benchmark main.cpp aten_mini_calls.cpp libtorch_calls.cpp)
target_include_directories(call_benchmark SYSTEM PRIVATE ${TORCH_INCLUDE_DIR})
target_link_libraries(call_benchmark PRIVATE
  aten_mini::aten_mini benchmark::benchmark ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
