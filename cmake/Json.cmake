# Finds the headers of nlohmann/json: the system's, else those of its wheel on PyPI.

find_path(ATEN_MINI_JSON_INCLUDE_DIR nlohmann/json.hpp DOC "The folder that holds nlohmann/json.hpp")
if(NOT ATEN_MINI_JSON_INCLUDE_DIR OR NOT EXISTS "${ATEN_MINI_JSON_INCLUDE_DIR}")
  # A folder that is gone was in the temporary environment of an earlier `pip install`.
  unset(ATEN_MINI_JSON_INCLUDE_DIR CACHE)
  if(NOT Python_EXECUTABLE)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
  endif()
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c "import nlohmann_json; print(nlohmann_json.__path__[0])"
    OUTPUT_VARIABLE json_wheel OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT EXISTS "${json_wheel}/include/nlohmann/json.hpp" OR NOT json_wheel)
    message(FATAL_ERROR "Reading .pt2 files needs the headers of nlohmann/json. Install them with\n"
                        "  ${Python_EXECUTABLE} -m pip install nlohmann-json\n"
                        "or with your system's package, such as nlohmann-json3-dev.")
  endif()
  set(ATEN_MINI_JSON_INCLUDE_DIR "${json_wheel}/include")
endif()
