include_guard(GLOBAL)

include("${CMAKE_CURRENT_LIST_DIR}/FloatingPoint.cmake")

# In the source tree the generator is in tools/; an installed package has it beside this file.
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/codegen/__main__.py")
  set_property(GLOBAL PROPERTY ATEN_MINI_GENERATOR_ROOT "${CMAKE_CURRENT_LIST_DIR}")
else()
  set_property(GLOBAL PROPERTY ATEN_MINI_GENERATOR_ROOT "${CMAKE_CURRENT_LIST_DIR}/../tools")
endif()

# How <target> compiles and links its CUDA kernels.
function(_aten_mini_set_up_cuda target)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "The CUDA kernels of ${target} need enable_language(CUDA).")
  endif()
  if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)  # CMake knows this flag from 3.25.2 on
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  endif()
  set_target_properties(${target} PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static)
  # Without contraction, a formula rounds as it does on the CPU. Warning 186 is about `x < 0` on an
  # unsigned type, which a formula for all dtypes has every right to say.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--diag-suppress=186>")
endfunction()

# Runs the generator now, and again whenever it or the YAML changes, and adds what it wrote to
# <target>. The generator leaves unchanged files alone, so a new run rebuilds only what differs.
# Further arguments go to the generator.
function(_aten_mini_generate target yaml namespace output backends)
  if(NOT Python_EXECUTABLE)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
  endif()
  execute_process(COMMAND "${Python_EXECUTABLE}" -c "import yaml"
                  RESULT_VARIABLE lacks_yaml OUTPUT_QUIET ERROR_QUIET)
  if(lacks_yaml)
    message(FATAL_ERROR "The operator generator needs PyYAML. Install it with\n"
                        "  ${Python_EXECUTABLE} -m pip install pyyaml\n"
                        "or set Python_EXECUTABLE to an interpreter that has it.")
  endif()

  get_property(root GLOBAL PROPERTY ATEN_MINI_GENERATOR_ROOT)
  file(GLOB_RECURSE generator CONFIGURE_DEPENDS "${root}/codegen/*.py")
  set(inputs "${yaml}")
  if(IS_DIRECTORY "${yaml}")
    file(GLOB inputs CONFIGURE_DEPENDS "${yaml}/*.yaml")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs} ${generator})
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -B -m codegen "${yaml}" --namespace "${namespace}"
            --output "${output}" --backends ${backends} ${ARGN}
    WORKING_DIRECTORY "${root}" RESULT_VARIABLE failed ERROR_VARIABLE reason)
  if(failed)
    message(FATAL_ERROR " ${reason}")
  endif()

  file(GLOB sources "${output}/sources/*.cpp" "${output}/cuda/*.cu")
  file(GLOB elements "${output}/cpu/*_elements.cpp")
  target_sources(${target} PRIVATE ${sources} ${elements})
  # For the vectoriser. GCC would keep a branch around arithmetic that could raise a flag.
  set_property(SOURCE ${elements} TARGET_DIRECTORY ${target}
               PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> -fno-trapping-math)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${output}>")
  if("CUDA" IN_LIST backends)
    _aten_mini_set_up_cuda(${target})
  endif()
  file(GLOB loops "${output}/cpu/*_loops.cpp")
  if(loops)
    aten_mini_add_cpu_loops(${target} ${loops})
  endif()
endfunction()

# aten_mini_add_operators(<target> YAML <file> [NAMESPACE <name>])
#
# Generates every form of the operators in <file> and adds them to <target>, which supplies their
# meta functions and impls. The namespace, by default the target's name, is theirs in schemas, in
# C++ and in include paths. They run on the CPU and on Meta. The target is built without
# -ffast-math; see Note [Exact floating point].
function(aten_mini_add_operators target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "YAML;NAMESPACE" "")
  if(NOT arg_YAML OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "Usage: aten_mini_add_operators(<target> YAML <file> [NAMESPACE <name>])")
  endif()
  if(NOT arg_NAMESPACE)
    set(arg_NAMESPACE ${target})
  endif()
  if(arg_NAMESPACE STREQUAL "aten")
    message(FATAL_ERROR "The namespace aten belongs to the built-in operators.")
  endif()
  get_filename_component(yaml "${arg_YAML}" ABSOLUTE)
  get_filename_component(yaml_folder "${yaml}" DIRECTORY)
  # A family's header of formulas is looked for beside the YAML too.
  target_include_directories(${target} PRIVATE "${yaml_folder}")
  target_link_libraries(${target} PUBLIC aten_mini::aten_mini)
  _aten_mini_floating_point_options(exact_compile exact_link)
  target_compile_options(${target} PRIVATE "${exact_compile}")
  target_link_options(${target} PRIVATE "${exact_link}")
  _aten_mini_generate(${target} "${yaml}" ${arg_NAMESPACE}
                      "${CMAKE_CURRENT_BINARY_DIR}/${target}_generated/${arg_NAMESPACE}" CPU)
endfunction()
