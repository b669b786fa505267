# Checks that each dense kernel in OBJECT moves 128 bits at a time and has no local memory.

if(NOT CUOBJDUMP)
  message("Skipped: cuobjdump was not found")
  return()
endif()

# cuobjdump looks for nvdisasm on PATH.
get_filename_component(tools "${CUOBJDUMP}" DIRECTORY)
set(ENV{PATH} "${tools}:$ENV{PATH}")
execute_process(COMMAND "${CUOBJDUMP}" -sass "${OBJECT}" OUTPUT_VARIABLE listing
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[][;]" "" listing "${listing}")
string(REPLACE "Function : " ";" kernels "${listing}")
list(FILTER kernels INCLUDE REGEX "^[^\n]*DenseBody")
if(NOT kernels)
  message(FATAL_ERROR "${OBJECT} has no dense kernel")
endif()

foreach(kernel IN LISTS kernels)
  string(REGEX MATCH "^[^\n]*" name "${kernel}")
  if(NOT kernel MATCHES "LDG[.A-Z]*\\.128")
    message(SEND_ERROR "${name} has no 128-bit load")
  endif()
  if(NOT kernel MATCHES "STG[.A-Z]*\\.128")
    message(SEND_ERROR "${name} has no 128-bit store")
  endif()
  if(kernel MATCHES " (LDL|STL)[ .]")
    message(SEND_ERROR "${name} uses local memory")
  endif()
endforeach()
