# A game's project, which finds the installed library, or builds the folder EMBERLANE_FOLDER, and links it both ways.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(EMBERLANE_FOLDER)
    add_subdirectory("${EMBERLANE_FOLDER}" emberlane)
else()
    find_package(emberlane 0.1 REQUIRED)
endif()
foreach(kind static shared)
    add_executable(${kind} ../control.c)
    target_link_libraries(${kind} PRIVATE emberlane::${kind})
endforeach()
