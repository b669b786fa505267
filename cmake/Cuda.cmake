# Settles ATEN_MINI_CUDA, sets ATEN_MINI_HAS_CUDA, and enables the language if that is true.

set(ATEN_MINI_CUDA AUTO CACHE STRING "Build the CUDA backend: ON, OFF, or AUTO with nvcc and a GPU")
set_property(CACHE ATEN_MINI_CUDA PROPERTY STRINGS AUTO ON OFF)

# Configures cuda_trial with this project's settings. Sets <result> to the path of the log if that
# fails, and else to nothing.
function(_aten_mini_try_nvcc result)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/cuda_trial")
  file(REMOVE_RECURSE "${folder}")
  file(WRITE "${folder}/settings.cmake" "")
  foreach(name IN ITEMS CUDA_COMPILER CUDA_HOST_COMPILER CUDA_FLAGS CUDA_ARCHITECTURES CXX_COMPILER
                        MAKE_PROGRAM TOOLCHAIN_FILE)
    if(CMAKE_${name})
      file(APPEND "${folder}/settings.cmake"
           "set(CMAKE_${name} [==[${CMAKE_${name}}]==] CACHE STRING \"\")\n")
    endif()
  endforeach()
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cuda_trial" -B "${folder}"
            -G "${CMAKE_GENERATOR}" -C "${folder}/settings.cmake"
    RESULT_VARIABLE failed OUTPUT_FILE "${folder}/log.txt" ERROR_FILE "${folder}/log.txt")
  set(${result} "" PARENT_SCOPE)
  if(failed)
    set(${result} "${folder}/log.txt" PARENT_SCOPE)
  endif()
endfunction()

set(ATEN_MINI_HAS_CUDA OFF)
if(NOT ATEN_MINI_CUDA)
  return()
endif()

execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE lacks_gpu OUTPUT_QUIET ERROR_QUIET)
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(ATEN_MINI_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
               PATH_SUFFIXES bin)
  if(ATEN_MINI_NVCC)
    set(CMAKE_CUDA_COMPILER "${ATEN_MINI_NVCC}")
  endif()
endif()
set(has_nvcc OFF)
if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
  set(has_nvcc ON)
endif()

string(TOUPPER "${ATEN_MINI_CUDA}" choice)
if(choice STREQUAL "AUTO" AND (NOT lacks_gpu EQUAL 0 OR NOT has_nvcc))
  message(STATUS "Building without CUDA, which needs nvcc and a driver, or ATEN_MINI_CUDA=ON")
  return()
elseif(NOT has_nvcc)
  message(FATAL_ERROR "ATEN_MINI_CUDA=ON, but nvcc was not found. Put it on PATH, or set CUDACXX.")
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS} AND lacks_gpu EQUAL 0
   AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.24)
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
if(choice STREQUAL "AUTO" AND NOT ATEN_MINI_NVCC_WORKS)
  _aten_mini_try_nvcc(log)
  if(log)
    message(STATUS "Building without CUDA, since nvcc does not work: see ${log}")
    return()
  endif()
  set(ATEN_MINI_NVCC_WORKS ON CACHE INTERNAL "")
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "ATEN_MINI_CUDA=ON needs nvcc 12 or later, got ${CMAKE_CUDA_COMPILER_VERSION}.")
endif()

# No later option cancels this one. See Note [Exact floating point].
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(inherited_options COMPILE_OPTIONS)
if("${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${build_type}} ${inherited_options}" MATCHES "-use_fast_math")
  message(FATAL_ERROR "aten_mini cannot be built with --use_fast_math, nvcc's fast-math.")
endif()

set(ATEN_MINI_HAS_CUDA ON)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(cuda_options -Xcompiler=-Wall,-Wextra,-fno-fast-math,-ffp-contract=off)
if(ATEN_MINI_WERROR)
  list(APPEND cuda_options --Werror=all-warnings)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
