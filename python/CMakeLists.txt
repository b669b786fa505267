# The extension module, and the package around it: in the wheel, and importable from the build
# folder with PYTHONPATH=<build>/python.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
                                  OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(
  COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_hint OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG REQUIRED HINTS "${nanobind_hint}")

set(package_source "${CMAKE_CURRENT_SOURCE_DIR}/aten_mini")
set(package "${CMAKE_CURRENT_BINARY_DIR}/aten_mini")
set(stubs "${ATEN_MINI_GENERATED_DIR}/python/stubs")

# scikit-build-core asks for the stable ABI through `wheel.py-api`.
set(abi "")
if(SKBUILD_SABI_VERSION)
  set(abi STABLE_ABI)
endif()

# Headers take most of the time, so the files are compiled in groups: what each call runs, the static
# runtime, and the rest. Names in unnamed namespaces must differ within a group.
set(hot_sources arguments elements frame function_object numbers overload_set tensor_arithmetic
                tensor_indexing tensor_members tensor_object)
list(TRANSFORM hot_sources REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/bindings/\\0.cpp")
file(GLOB cold_sources CONFIGURE_DEPENDS bindings/*.cpp)
list(REMOVE_ITEM cold_sources ${hot_sources})
list(APPEND cold_sources "${ATEN_MINI_GENERATED_DIR}/python/binding_table.cpp")
set_source_files_properties(${hot_sources} PROPERTIES UNITY_GROUP hot)
set_source_files_properties(${cold_sources} PROPERTIES UNITY_GROUP cold)
file(GLOB runtime_sources bindings/checkpoint.cpp bindings/model_*.cpp bindings/session_pool.cpp)
set_source_files_properties(${runtime_sources} PROPERTIES UNITY_GROUP runtime)

nanobind_add_module(aten_mini_python ${abi} NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN aten_mini
                    ${hot_sources} ${cold_sources})
set_target_properties(aten_mini_python PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(nanobind_library aten_mini_python LINK_LIBRARIES)
set_target_properties(${nanobind_library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
nanobind_opt_size(${nanobind_library})
target_include_directories(aten_mini_python PRIVATE bindings)
target_link_libraries(aten_mini_python PRIVATE aten_mini)
# See Note [Daemon threads at exit].
target_link_options(aten_mini_python PRIVATE LINKER:--wrap=__gxx_personality_v0)
if(NB_HAS_MTLS_GNU2)
  target_compile_options(aten_mini_python PRIVATE -mtls-dialect=gnu2)
endif()
set_target_properties(aten_mini_python PROPERTIES
  OUTPUT_NAME _C
  LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>"
  INSTALL_RPATH $ORIGIN/lib)

# Links, so that an edit of a Python file needs no build.
foreach(root IN ITEMS "${package_source}" "${stubs}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${root}"
       "${root}/*.py" "${root}/*.pyi" "${root}/py.typed")
  foreach(file IN LISTS files)
    get_filename_component(folder "${file}" DIRECTORY)
    file(MAKE_DIRECTORY "${package}/${folder}")
    file(CREATE_LINK "${root}/${file}" "${package}/${file}" SYMBOLIC COPY_ON_ERROR)
    # scikit-build-core packs the sources itself, or points an editable install at them.
    if(NOT (SKBUILD AND root STREQUAL package_source))
      install(FILES "${root}/${file}" DESTINATION "aten_mini/${folder}")
    endif()
  endforeach()
endforeach()
install(TARGETS aten_mini_python LIBRARY DESTINATION aten_mini)

include(../cmake/Notices.cmake)
