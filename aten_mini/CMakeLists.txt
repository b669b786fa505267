if(ATEN_MINI_SHARED)
  add_library(aten_mini SHARED)
  # Calls inside the library bind at link time, and need no look-up at load time.
  target_link_options(aten_mini PRIVATE LINKER:-Bsymbolic-functions)
  set(link_scope PRIVATE)
else()
  add_library(aten_mini STATIC)
  set(link_scope INTERFACE)
endif()
# A program keeps only the functions that it can reach.
target_link_options(aten_mini ${link_scope} LINKER:--gc-sections)
add_library(aten_mini::aten_mini ALIAS aten_mini)

# The tables of operators are full of pointers. Packed, their relocations take a thirtieth of the
# room, but only newer linkers and C libraries know that form.
if(NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXSourceRuns)
  set(CMAKE_REQUIRED_FLAGS -fPIE)
  set(CMAKE_REQUIRED_LINK_OPTIONS -pie -Wl,--fatal-warnings,-z,pack-relative-relocs)
  check_cxx_source_runs("int zero; int* volatile p = &zero; int main() { return p != &zero; }"
                        ATEN_MINI_PACKS_RELOCATIONS)
  unset(CMAKE_REQUIRED_FLAGS)
  unset(CMAKE_REQUIRED_LINK_OPTIONS)
endif()
if(ATEN_MINI_PACKS_RELOCATIONS)
  target_link_options(aten_mini ${link_scope} LINKER:-z,pack-relative-relocs)
endif()

target_compile_features(aten_mini PUBLIC cxx_std_20)
target_include_directories(aten_mini PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")

find_package(Threads REQUIRED)
target_link_libraries(aten_mini PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp dispatch/*.cpp structured/*.cpp ops/*.cpp
     cpu/*.cpp)
set(loops ${sources})
list(FILTER loops INCLUDE REGEX "/cpu/[^/]+/[^/]+_loops.cpp$")
list(FILTER sources EXCLUDE REGEX "/cpu/([^/]+/[^/]+_loops|xnnpack/[^/]+).cpp$")

# The long tail of composites spends its time in the operators that it calls. So it is compiled for
# size, and together, as its headers cost more than its code. Names in its unnamed namespaces must
# differ.
set(long_tail
  composite.cpp factory/prims.cpp index/flat_indexing.cpp join/arrangements.cpp loss/losses.cpp norm/norms.cpp
  order/composites.cpp pointwise/special_composites.cpp product/contractions.cpp
  packed/missing.cpp quantized/quantized.cpp
  reduction/statistics.cpp view/numpy_views.cpp)
list(TRANSFORM long_tail PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/ops/")
list(REMOVE_ITEM sources ${long_tail})
add_library(aten_mini_long_tail OBJECT ${long_tail})
set_target_properties(aten_mini_long_tail PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(aten_mini_long_tail PRIVATE
  $<TARGET_PROPERTY:aten_mini,INCLUDE_DIRECTORIES>)
target_compile_options(aten_mini_long_tail PRIVATE $<$<CONFIG:Release>:-Os>)

target_sources(aten_mini PRIVATE $<TARGET_OBJECTS:aten_mini_long_tail>
  ${sources} runtime/archive/json_parser.cpp)
aten_mini_add_cpu_loops(aten_mini ${loops})

# Nearly every call makes a tensor and frees one, which is quickest with these inlined together.
set_source_files_properties(core/make_tensor.cpp core/storage.cpp core/tensor_impl.cpp
                            PROPERTIES UNITY_GROUP allocation)
set_target_properties(aten_mini PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

# The runtime's files are small beside the templates that they share, so they are compiled together.
# Names in their unnamed namespaces must differ.
file(GLOB reader_sources CONFIGURE_DEPENDS runtime/archive/*.cpp runtime/graph/*.cpp)
list(FILTER reader_sources EXCLUDE REGEX "/json_parser.cpp$")
file(GLOB planner_sources CONFIGURE_DEPENDS runtime/plan/*.cpp runtime/passes/*.cpp
     runtime/session/*.cpp)
# These serve every run, or every new shape.
set(running_sources ${planner_sources})
set(hot "/(binder|binding|headers|kernel|layout|regions|replay|session|signature|size_tape_replay|transcript|workspace).cpp$")
list(FILTER running_sources INCLUDE REGEX "${hot}")
list(FILTER planner_sources EXCLUDE REGEX "${hot}")
foreach(part IN ITEMS reader planner running)
  set(target aten_mini_${part})
  add_library(${target} OBJECT ${${part}_sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 24)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:aten_mini,INCLUDE_DIRECTORIES>)
  target_sources(aten_mini PRIVATE $<TARGET_OBJECTS:${target}>)
  # The others are a third of a small program. Built for size, they have GCC lose track of which
  # optionals hold a value.
  if(NOT part STREQUAL "running")
    target_compile_options(${target} PRIVATE
      "$<$<CONFIG:Release>:-Os;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-fno-tree-pta>>")
  endif()
endforeach()

file(GLOB c_sources CONFIGURE_DEPENDS c_api/*.cpp)
target_sources(aten_mini PRIVATE ${c_sources})

# What one build has cached on disk must not serve another, which may pack or compute otherwise.
file(GLOB_RECURSE kernel_files cpu/* ops/*)
set(digest "")
foreach(file IN LISTS kernel_files)
  file(SHA256 "${file}" file_digest)
  string(SHA256 digest "${digest}${file_digest}")
endforeach()
set_source_files_properties(core/version.cpp PROPERTIES
  COMPILE_DEFINITIONS "AT_VERSION=\"${PROJECT_VERSION}\";AT_KERNELS_DIGEST=\"${digest}\"")

include(../cmake/Json.cmake)
set_source_files_properties(runtime/archive/json_parser.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${ATEN_MINI_JSON_INCLUDE_DIR}")

# These leave their loops to the compiler's vectoriser.
set_source_files_properties(
  cpu/convolution/depthwise_planes.cpp cpu/convolution/images.cpp cpu/convolution/transposed.cpp
  cpu/convolution/weights.cpp cpu/index/embedding_bag.cpp cpu/index/index.cpp
  cpu/index/masks.cpp cpu/index/places.cpp cpu/index/update.cpp cpu/lines/cumsum.cpp
  cpu/product/product.cpp cpu/random/random.cpp cpu/convolution/patches.cpp
  cpu/spectral/long_lines.cpp cpu/spectral/spectral.cpp cpu/sampling/regions.cpp
  cpu/order/unique.cpp cpu/product/narrow_formats.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

if(ATEN_MINI_XNNPACK)
  include(../cmake/Xnnpack.cmake)
  target_sources(aten_mini PRIVATE cpu/xnnpack/hardswish.cpp)
  set_source_files_properties(cpu/xnnpack/hardswish.cpp
                              PROPERTIES INCLUDE_DIRECTORIES "${XNNPACK_INCLUDE_DIR}")
  target_link_libraries(aten_mini PRIVATE "${XNNPACK_LIBRARY}")
else()
  target_sources(aten_mini PRIVATE cpu/xnnpack/not_built.cpp)
endif()

set(backends CPU)
if(ATEN_MINI_HAS_CUDA)
  list(APPEND backends CUDA)
  file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS cuda/*.cpp cuda/*.cu)
  list(FILTER cuda_sources EXCLUDE REGEX "/not_built.cpp$")
  target_sources(aten_mini PRIVATE ${cuda_sources})
  target_compile_definitions(aten_mini PRIVATE AT_LINKS_CUDA_RUNTIME)
  # Another copy of the CUDA runtime, such as PyTorch's, may be in the process.
  target_link_options(aten_mini PRIVATE LINKER:--exclude-libs,libcudart_static.a)
else()
  target_sources(aten_mini PRIVATE
    cuda/allocator.cpp cuda/borrowed.cpp cuda/context.cpp cuda/launch.cpp cuda/not_built.cpp)
endif()

_aten_mini_selection_arguments(selection)
_aten_mini_generate(aten_mini "${CMAKE_CURRENT_SOURCE_DIR}/operators" aten
                    "${ATEN_MINI_GENERATED_DIR}" "${backends}" ${selection})

# These only pass calls on, in thousands of small functions that further optimisation does not help.
file(GLOB glue dispatch/*.cpp c_api/*.cpp "${ATEN_MINI_GENERATED_DIR}/sources/*.cpp")
set_source_files_properties(${glue} PROPERTIES COMPILE_OPTIONS
  "$<$<CONFIG:Release>:-O1;-foptimize-sibling-calls;$<$<CXX_COMPILER_ID:GNU>:-fno-tree-pta>>")

# Parsing these is half the time of a small file. A compiler cache does better without the help.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(common_headers algorithm atomic string tuple aten_mini/Tensor.h aten_mini/core/make_tensor.h
      aten_mini/core/parallel.h aten_mini/dispatch/backend.h aten_mini/structured/meta_base.h)
  list(TRANSFORM common_headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(aten_mini PRIVATE ${common_headers})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It refuses them at another level of optimisation, with a warning.
    set_source_files_properties(${glue} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  endif()
endif()
