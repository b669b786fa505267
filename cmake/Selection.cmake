# Selective builds. See Note [Selective builds] in tools/codegen/selection.

set(ATEN_MINI_OPERATORS "" CACHE STRING
    "Build only these operators and what they need: a list of names, or of files of names")

# Sets <result> to the generator's arguments for the selection, and has CMake run again when a file
# that the selection is read from changes.
function(_aten_mini_selection_arguments result)
  set(${result} "" PARENT_SCOPE)
  if("${ATEN_MINI_OPERATORS}" STREQUAL "")
    return()
  endif()
  file(GLOB_RECURSE inputs "${PROJECT_SOURCE_DIR}/aten_mini/*.h"
       "${PROJECT_SOURCE_DIR}/aten_mini/*.cpp" "${PROJECT_SOURCE_DIR}/aten_mini/*.cu")
  set(arguments "--select-from=${CMAKE_SOURCE_DIR}")
  foreach(item IN LISTS ATEN_MINI_OPERATORS)
    list(APPEND arguments "--select=${item}")
    get_filename_component(file "${item}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
    if(EXISTS "${file}" AND NOT IS_DIRECTORY "${file}")
      list(APPEND inputs "${file}")
    endif()
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
  set(${result} "${arguments}" PARENT_SCOPE)
endfunction()

# Keeps the files that the generator found unused from being compiled.
function(_aten_mini_skip_unused_sources)
  if(NOT "${ATEN_MINI_OPERATORS}" STREQUAL "")
    file(STRINGS "${ATEN_MINI_GENERATED_DIR}/unused_sources.txt" unused)
    list(TRANSFORM unused PREPEND "${PROJECT_SOURCE_DIR}/")
    set_source_files_properties(${unused} PROPERTIES HEADER_FILE_ONLY ON)
  endif()
endfunction()
