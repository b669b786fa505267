# Finds the system's XNNPACK, and sets XNNPACK_INCLUDE_DIR and XNNPACK_LIBRARY.

include(CheckCXXSourceCompiles)

find_path(XNNPACK_INCLUDE_DIR xnnpack.h)
find_library(XNNPACK_LIBRARY XNNPACK)
if(NOT XNNPACK_INCLUDE_DIR OR NOT XNNPACK_LIBRARY)
  message(FATAL_ERROR "ATEN_MINI_XNNPACK=ON, but XNNPACK was not found. On Debian:\n"
                      "  apt-get install libxnnpack-dev libpthreadpool-dev")
endif()

# XNNPACK has no version number, and later snapshots changed this function.
set(CMAKE_REQUIRED_INCLUDES "${XNNPACK_INCLUDE_DIR}")
set(CMAKE_REQUIRED_LIBRARIES "${XNNPACK_LIBRARY}")
check_cxx_source_compiles([[
  #include <xnnpack.h>
  int main() { return xnn_setup_hardswish_nc_f32(nullptr, 0, nullptr, nullptr, nullptr); }
]] XNNPACK_IS_SUPPORTED)
unset(CMAKE_REQUIRED_INCLUDES)
unset(CMAKE_REQUIRED_LIBRARIES)
if(NOT XNNPACK_IS_SUPPORTED)
  unset(XNNPACK_IS_SUPPORTED CACHE)
  message(FATAL_ERROR "ATEN_MINI_XNNPACK=ON needs pthreadpool.h, and the interface that XNNPACK had "
                      "in 2022 (as in Debian 12). ${XNNPACK_LIBRARY} does not build with it.")
endif()
