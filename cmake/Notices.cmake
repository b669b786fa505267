# Puts into the wheel the licences of what is compiled into it, taken from the packages that the
# build used.

# Sets <result> to the text of the first file that a pattern matches.
function(_aten_mini_read_licence result name)
  foreach(pattern IN LISTS ARGN)
    file(GLOB found "${pattern}")
    if(found)
      list(GET found 0 found)
      file(READ "${found}" text)
      set(${result} "${text}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${result} "" PARENT_SCOPE)
  message(WARNING "The licence of ${name} was not found. Do not pass this wheel on without it.")
endfunction()

# Sets <result> to the copyright lines of the headers under <folder>, each once.
function(_aten_mini_read_copyrights result folder)
  file(GLOB_RECURSE headers "${folder}/*.hpp")
  set(all "")
  foreach(header IN LISTS headers)
    file(STRINGS "${header}" lines REGEX "SPDX-FileCopyrightText:" ENCODING UTF-8)
    list(APPEND all ${lines})
  endforeach()
  list(TRANSFORM all REPLACE ".*SPDX-FileCopyrightText:" "Copyright (c)")
  list(REMOVE_DUPLICATES all)
  list(JOIN all "\n" all)
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

function(_aten_mini_install_notices)
  set(notices "${PROJECT_BINARY_DIR}/notices")
  set(nanobind "${nanobind_DIR}/..")
  _aten_mini_read_licence(text nanobind
    "${nanobind}/../nanobind-*.dist-info/licenses/LICENSE" "${nanobind}/LICENSE")
  file(WRITE "${notices}/nanobind.txt" "${text}")

  # Its licence is the comment that opens the header.
  _aten_mini_read_licence(text robin_map "${nanobind}/ext/robin_map/include/tsl/robin_map.h")
  string(REGEX REPLACE "#ifndef.*" "" text "${text}")
  file(WRITE "${notices}/robin_map.txt" "${text}")

  # The licence in the package on PyPI names only its packagers. The headers name the authors.
  get_directory_property(json DIRECTORY "${PROJECT_SOURCE_DIR}/aten_mini"
                         DEFINITION ATEN_MINI_JSON_INCLUDE_DIR)
  _aten_mini_read_copyrights(authors "${json}/nlohmann")
  _aten_mini_read_licence(text nlohmann/json
    "${json}/../../nlohmann_json-*.dist-info/licenses/LICENSE"
    "${json}/../share/doc/nlohmann-json3-dev/copyright"
    "${json}/../share/licenses/*json*/LICENSE*")
  file(WRITE "${notices}/nlohmann_json.txt" "${authors}\n\n${text}")

  install(DIRECTORY "${notices}" DESTINATION aten_mini/share/doc/aten_mini)
endfunction()

_aten_mini_install_notices()
