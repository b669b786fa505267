cmake_minimum_required(VERSION 3.22...3.31)
project(steady_state LANGUAGES CXX)

find_package(aten_mini CONFIG REQUIRED)
add_executable(steady_state main.cpp)
target_link_libraries(steady_state PRIVATE aten_mini::aten_mini)
set_target_properties(steady_state PROPERTIES ENABLE_EXPORTS ON)
