# The flags of the presets asan and tsan. Their build type, Sanitized, optimises only the hot loops,
# because instrumented code takes twice as long to compile with optimisation.

set(ATEN_MINI_SANITIZER "" CACHE STRING "address, which brings UBSan too, or thread")

if(ATEN_MINI_SANITIZER STREQUAL address)
  # A null pointer crashes without help. The other two need type information that is hidden.
  set(sanitizer_options -fsanitize=address,undefined -fno-sanitize=null,object-size,vptr
                        $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  # Checks that are calls compile a quarter faster.
  list(APPEND sanitizer_options
       $<$<CXX_COMPILER_ID:Clang>:-fsanitize-address-outline-instrumentation>)
elseif(ATEN_MINI_SANITIZER STREQUAL thread)
  set(sanitizer_options -fsanitize=thread)
elseif(ATEN_MINI_SANITIZER)
  message(FATAL_ERROR "ATEN_MINI_SANITIZER must be address or thread, got ${ATEN_MINI_SANITIZER}.")
else()
  return()
endif()

# GCC warns about its own instrumentation.
add_compile_options(${sanitizer_options} $<$<CXX_COMPILER_ID:GNU>:-Wno-error>)
add_link_options(${sanitizer_options})
