# Puts into the wheel the licences of what is compiled into it, taken from the packages that the
# build used.

function(_aten_mini_install_notices)
  set(notices "${PROJECT_BINARY_DIR}/notices")
  file(REMOVE_RECURSE "${notices}")
  file(MAKE_DIRECTORY "${notices}")

  # Takes the first file that a pattern matches, else the comment that opens <header>.
  function(add_notice name header)
    foreach(pattern IN LISTS ARGN)
      file(GLOB found "${pattern}")
      if(found)
        list(GET found 0 found)
        file(COPY_FILE "${found}" "${notices}/${name}.txt")
        return()
      endif()
    endforeach()
    if(EXISTS "${header}")
      file(READ "${header}" text LIMIT 4096)
      string(REGEX MATCH "^[^#]*Copyright[^#]*" text "${text}")
    endif()
    if(text)
      file(WRITE "${notices}/${name}.txt" "${text}")
    else()
      message(WARNING "The licence of ${name} was not found. Do not pass this wheel on without it.")
    endif()
  endfunction()

  get_directory_property(json DIRECTORY "${PROJECT_SOURCE_DIR}/aten_mini"
                         DEFINITION ATEN_MINI_JSON_INCLUDE_DIR)
  set(nanobind "${nanobind_DIR}/..")
  add_notice(nanobind "" "${nanobind}/../nanobind-*.dist-info/licenses/LICENSE"
             "${nanobind}/LICENSE")
  add_notice(robin_map "${nanobind}/ext/robin_map/include/tsl/robin_map.h")
  add_notice(nlohmann_json "${json}/nlohmann/json.hpp"
             "${json}/../../nlohmann_json-*.dist-info/licenses/LICENSE"
             "${json}/../share/doc/nlohmann-json3-dev/copyright"
             "${json}/../share/licenses/*json*/LICENSE*")
  install(DIRECTORY "${notices}" DESTINATION aten_mini/share/doc/aten_mini)
endfunction()

_aten_mini_install_notices()
