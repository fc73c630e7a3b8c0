# Defines emberlane::static and emberlane::shared, from emberlane_INCLUDE_DIR and emberlane_LIBRARY_DIR.

add_library(emberlane::static STATIC IMPORTED GLOBAL)
add_library(emberlane::shared SHARED IMPORTED GLOBAL)
target_include_directories(emberlane::static INTERFACE "${emberlane_INCLUDE_DIR}")
target_include_directories(emberlane::shared INTERFACE "${emberlane_INCLUDE_DIR}")

set(emberlane_STATIC "${emberlane_LIBRARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}emberlane_capi${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(emberlane_SHARED "${emberlane_LIBRARY_DIR}/${CMAKE_SHARED_LIBRARY_PREFIX}emberlane_capi${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(emberlane_LIBRARY_FILES "${emberlane_STATIC}" "${emberlane_SHARED}")
set_target_properties(emberlane::static PROPERTIES IMPORTED_LOCATION "${emberlane_STATIC}")
# Cargo gives it no soname, so a program that linked it by its path would look for it only there.
set_target_properties(emberlane::shared PROPERTIES IMPORTED_LOCATION "${emberlane_SHARED}" IMPORTED_NO_SONAME TRUE)

# The system libraries are those that Rust's standard library needs.
if(MSVC)
    list(APPEND emberlane_LIBRARY_FILES "${emberlane_SHARED}.lib")
    set_target_properties(emberlane::shared PROPERTIES IMPORTED_IMPLIB "${emberlane_SHARED}.lib")
    target_link_libraries(emberlane::static INTERFACE dbghelp ntdll userenv ws2_32)
else()
    target_link_libraries(emberlane::static INTERFACE m pthread ${CMAKE_DL_LIBS})
endif()
