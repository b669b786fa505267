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

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(aten_mini_python ${abi} NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN aten_mini
                    ${sources} "${ATEN_MINI_GENERATED_DIR}/python/binding_table.cpp")
target_include_directories(aten_mini_python PRIVATE bindings)
target_link_libraries(aten_mini_python PRIVATE aten_mini)
target_compile_definitions(aten_mini_python PRIVATE ATEN_MINI_PYTHON_VERSION="${PROJECT_VERSION}")
target_compile_options(aten_mini_python PRIVATE -Wall -Wextra -fno-plt)
target_precompile_headers(aten_mini_python PRIVATE bindings/tensor_object.h)
if(APPLE)
  set(origin @loader_path)
else()
  set(origin $ORIGIN)
endif()
set_target_properties(aten_mini_python PROPERTIES
  OUTPUT_NAME _C
  LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>"
  INSTALL_RPATH "${origin}/lib")

# Links, so that an edit of a Python file needs no build.
foreach(root IN ITEMS "${package_source}" "${stubs}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${root}"
       "${root}/*.py" "${root}/*.pyi" "${root}/py.typed")
  foreach(file IN LISTS files)
    get_filename_component(folder "${file}" DIRECTORY)
    file(MAKE_DIRECTORY "${package}/${folder}")
    file(CREATE_LINK "${root}/${file}" "${package}/${file}" SYMBOLIC COPY_ON_ERROR)
    install(FILES "${root}/${file}" DESTINATION "aten_mini/${folder}")
  endforeach()
endforeach()
install(TARGETS aten_mini_python LIBRARY DESTINATION aten_mini)
