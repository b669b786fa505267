if(NOT ATEN_MINI_SANITIZER STREQUAL address OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

# What guides a fuzzer: the branches of all that checks arguments or plans a model, and in the
# parsers each comparison too.
set(library "${PROJECT_SOURCE_DIR}/aten_mini")
set(branches -fsanitize-coverage=inline-8bit-counters,pc-table)
set(comparisons ${branches} -fsanitize-coverage=trace-cmp -O1)
file(GLOB_RECURSE checks "${library}/core/*.cpp" "${library}/structured/*.cpp"
     "${library}/ops/*.cpp")
set_property(SOURCE ${checks} TARGET_DIRECTORY aten_mini APPEND PROPERTY COMPILE_OPTIONS ${branches})
target_compile_options(aten_mini_planner PRIVATE ${branches})
target_compile_options(aten_mini_running PRIVATE ${branches})
set_property(SOURCE "${library}/ops/product/einsum.cpp"
             "${library}/runtime/archive/json_parser.cpp"
             TARGET_DIRECTORY aten_mini APPEND PROPERTY COMPILE_OPTIONS ${comparisons})
target_compile_options(aten_mini_reader PRIVATE ${comparisons})
