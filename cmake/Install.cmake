# Installs the library, its headers, the CMake package and the generator. In a wheel they all go
# inside the Python package.

include(CMakePackageConfigHelpers)

set(prefix "")
if(SKBUILD)
  set(prefix "aten_mini/")
endif()
set(package "${prefix}lib/cmake/aten_mini")

install(TARGETS aten_mini EXPORT aten_mini DESTINATION "${prefix}lib"
        INCLUDES DESTINATION "${prefix}include")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/aten_mini" "${ATEN_MINI_GENERATED_DIR}/aten_mini"
        DESTINATION "${prefix}include"
        FILES_MATCHING PATTERN "*.h" PATTERN "*.cuh" PATTERN "*.inc" PATTERN native EXCLUDE
        REGEX "/(c_api|runtime/(archive|passes|session))$" EXCLUDE)

install(EXPORT aten_mini NAMESPACE aten_mini:: FILE aten_miniTargets.cmake DESTINATION "${package}")
configure_file(cmake/aten_miniConfig.cmake.in aten_miniConfig.cmake @ONLY)
write_basic_package_version_file(aten_miniConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/aten_miniConfig.cmake"
              "${PROJECT_BINARY_DIR}/aten_miniConfigVersion.cmake"
              cmake/Codegen.cmake cmake/CpuTargets.cmake cmake/FloatingPoint.cmake
        DESTINATION "${package}")
if(ATEN_MINI_SHARED)
  set(pkg_config_libraries "-Wl,-rpath,\${prefix}/lib")
else()
  set(pkg_config_libraries "-Wl,--gc-sections -lstdc++ -lm -ldl -pthread")
endif()
configure_file(cmake/aten_mini.pc.in aten_mini.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/aten_mini.pc" DESTINATION "${prefix}lib/pkgconfig")
install(DIRECTORY tools/codegen DESTINATION "${package}"
        FILES_MATCHING PATTERN "*.py" PATTERN __pycache__ EXCLUDE)
install(FILES "${ATEN_MINI_GENERATED_DIR}/operators.md" DESTINATION "${prefix}share/doc/aten_mini")
