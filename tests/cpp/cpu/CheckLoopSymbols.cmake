# Fails if an object built for one instruction set defines a function that other code might also
# define: the linker keeps one copy of those. Takes NM, OBJECTS and INSTRUCTION_SET.

# In a mangled name, the set shows as a namespace or as a Target argument.
set(avx2_marks "3cpu4avx2|NS[0-9A-Z]*_4avx2|6TargetE1E")
set(avx512_marks "3cpu6avx512|NS[0-9A-Z]*_6avx512|6TargetE2E")

execute_process(COMMAND ${NM} --defined-only --extern-only ${OBJECTS}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "${${INSTRUCTION_SET}_marks}")
  message(FATAL_ERROR "The objects define nothing for ${INSTRUCTION_SET}:\n${symbols}")
endif()

string(REGEX MATCHALL " [TW] [^\n]+" functions "${symbols}")
# Clang's helper only calls std::terminate.
list(FILTER functions EXCLUDE REGEX "${${INSTRUCTION_SET}_marks}|__clang_call_terminate")
if(functions)
  list(JOIN functions "\n" functions)
  message(FATAL_ERROR "Baseline code could be given these ${INSTRUCTION_SET} functions:\n${functions}")
endif()
