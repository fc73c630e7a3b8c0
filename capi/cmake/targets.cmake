# Defines emberlane::static and, if emberlane_STD is true, emberlane::shared. It is given the folders emberlane_INCLUDE_DIR,
# emberlane_STATIC_DIR, emberlane_LIBRARY_DIR and, for a DLL, emberlane_RUNTIME_DIR.

# These are Rust's names, which are not always those that CMake would give.
if(WIN32 AND NOT MINGW)
    set(emberlane_STATIC "${emberlane_STATIC_DIR}/emberlane_capi.lib")
    set(emberlane_IMPLIB "${emberlane_LIBRARY_DIR}/emberlane_capi.dll.lib")
else()
    set(emberlane_STATIC "${emberlane_STATIC_DIR}/libemberlane_capi.a")
    set(emberlane_IMPLIB "${emberlane_LIBRARY_DIR}/libemberlane_capi.dll.a")
endif()

add_library(emberlane::static STATIC IMPORTED GLOBAL)
target_include_directories(emberlane::static INTERFACE "${emberlane_INCLUDE_DIR}")
set_target_properties(emberlane::static PROPERTIES IMPORTED_LOCATION "${emberlane_STATIC}")
if(NOT emberlane_STD)
    return()
endif()

add_library(emberlane::shared SHARED IMPORTED GLOBAL)
target_include_directories(emberlane::shared INTERFACE "${emberlane_INCLUDE_DIR}")
# The system libraries are those that Rust's standard library needs: `rustc --print native-static-libs`.
if(WIN32)
    set(emberlane_SHARED "${emberlane_RUNTIME_DIR}/emberlane_capi.dll")
    set_target_properties(emberlane::shared PROPERTIES IMPORTED_IMPLIB "${emberlane_IMPLIB}")
    target_link_libraries(emberlane::static INTERFACE kernel32 ntdll userenv ws2_32 dbghelp)
else()
    set(emberlane_SHARED "${emberlane_LIBRARY_DIR}/libemberlane_capi${CMAKE_SHARED_LIBRARY_SUFFIX}")
    target_link_libraries(emberlane::static INTERFACE m $<$<NOT:$<PLATFORM_ID:Android>>:pthread> ${CMAKE_DL_LIBS})
endif()
set_target_properties(emberlane::shared PROPERTIES IMPORTED_LOCATION "${emberlane_SHARED}")
