# The C and C++ examples, as an outside project builds them:
#   cmake -S examples -B build-examples -Daten_mini_DIR="$(python -m aten_mini --cmake-dir)"

cmake_minimum_required(VERSION 3.22...3.31)
project(aten_mini_examples LANGUAGES C CXX)

if(NOT TARGET aten_mini::aten_mini)
  find_package(aten_mini CONFIG REQUIRED)
endif()

foreach(example direct_calls custom_generator logging_fallback run_model decode)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE aten_mini::aten_mini)
endforeach()

add_executable(run_model_c run_model.c)
target_link_libraries(run_model_c PRIVATE aten_mini::aten_mini)

add_subdirectory(custom_operators)
