if(NOT Python_EXECUTABLE)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
endif()

get_target_property(parts aten_mini ATEN_MINI_CPU_LOOPS)
list(APPEND parts aten_mini aten_mini_long_tail aten_mini_reader aten_mini_planner aten_mini_running)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
# Without optimisation, a function also refers to what it could never call.
if(CMAKE_OBJDUMP AND NOT ATEN_MINI_HAS_CUDA AND CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME Selection.KeepsAllThatTheObjectsNeed COMMAND_EXPAND_LISTS
    COMMAND "${Python_EXECUTABLE}" -B "${CMAKE_CURRENT_LIST_DIR}/check_needs.py" "${CMAKE_OBJDUMP}"
            ${parts})
endif()
