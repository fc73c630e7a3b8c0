# Builds the C library with cargo. Add this folder to a project, or install it for `find_package(emberlane)`.
cmake_minimum_required(VERSION 3.21)
project(emberlane VERSION 0.1.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(EMBERLANE_FEATURES default CACHE STRING "The library's cargo features, separated by commas")
set(EMBERLANE_PREBUILT "" CACHE PATH "A folder in which cargo has built the library already")

set(emberlane_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/include")
if(EMBERLANE_PREBUILT)
    set(emberlane_LIBRARY_DIR "${EMBERLANE_PREBUILT}")
else()
    set(emberlane_LIBRARY_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
endif()
include(cmake/targets.cmake)

if(NOT EMBERLANE_PREBUILT)
    find_program(EMBERLANE_CARGO cargo REQUIRED)
    add_custom_target(emberlane_cargo ALL
        COMMAND "${EMBERLANE_CARGO}" build --release --locked --no-default-features "--features=${EMBERLANE_FEATURES}"
            --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        BYPRODUCTS ${emberlane_LIBRARY_FILES}
        USES_TERMINAL VERBATIM)
    add_dependencies(emberlane::static emberlane_cargo)
    add_dependencies(emberlane::shared emberlane_cargo)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(package "${CMAKE_INSTALL_LIBDIR}/cmake/emberlane")
    configure_package_config_file(cmake/config.cmake.in emberlane-config.cmake
        INSTALL_DESTINATION "${package}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
    write_basic_package_version_file(emberlane-config-version.cmake COMPATIBILITY AnyNewerVersion)
    install(FILES include/emberlane.h TYPE INCLUDE)
    install(FILES ${emberlane_LIBRARY_FILES} TYPE LIB)
    install(FILES cmake/targets.cmake "${CMAKE_CURRENT_BINARY_DIR}/emberlane-config.cmake"
        "${CMAKE_CURRENT_BINARY_DIR}/emberlane-config-version.cmake" DESTINATION "${package}")
endif()
