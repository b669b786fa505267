# Selective builds. See Note [Selective builds] in tools/codegen/selection.py.

set(ATEN_MINI_OPERATORS "" CACHE STRING
    "Build only these operators and what they need: a list of names, or of files of names")

# Sets <result> to the generator's arguments for the selection, and has CMake run again when a file
# that the selection is read from changes.
function(_aten_mini_selection_arguments result)
  set(${result} "" PARENT_SCOPE)
  if("${ATEN_MINI_OPERATORS}" STREQUAL "")
    return()
  endif()
  set(arguments "--select-from=${CMAKE_SOURCE_DIR}")
  foreach(item IN LISTS ATEN_MINI_OPERATORS)
    list(APPEND arguments "--select=${item}")
    get_filename_component(file "${item}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
    if(EXISTS "${file}" AND NOT IS_DIRECTORY "${file}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    endif()
  endforeach()
  set(${result} "${arguments}" PARENT_SCOPE)
endfunction()
