# How this project's own targets are compiled. None of it reaches a project that uses the library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The hot loops are vectorised by hand, so -O3 would buy only size and build time.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include("${CMAKE_CURRENT_LIST_DIR}/FloatingPoint.cmake")
_aten_mini_floating_point_options(exact_compile exact_link)
add_compile_options("${exact_compile}")
add_link_options("${exact_link}")

set(host_options -ffunction-sections -fdata-sections -fno-semantic-interposition -fno-plt)
# Warnings are for those who change the code. Looking for them is a twentieth of the build.
if(ATEN_MINI_WERROR)
  list(APPEND host_options -Wall -Wextra -Werror)
else()
  list(APPEND host_options -w)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${host_options}>")
