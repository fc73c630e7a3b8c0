# A game's project, which finds the installed library and links it both ways.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

find_package(emberlane 0.1 REQUIRED)
foreach(kind static shared)
    add_executable(${kind} ../control.c)
    target_link_libraries(${kind} PRIVATE emberlane::${kind})
endforeach()
