add_library(myops SHARED moving_sum.cpp)
aten_mini_add_operators(myops YAML operators.yaml)

add_executable(use_myops main.cpp)
target_link_libraries(use_myops PRIVATE myops)
