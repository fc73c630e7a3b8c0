# A window that plays an effect. Copy this folder anywhere: docs/writing-a-renderer.md has the commands.
cmake_minimum_required(VERSION 3.21)
project(play LANGUAGES C)

find_package(emberlane 0.1 REQUIRED)
find_package(OpenGL REQUIRED)
find_package(SDL2 REQUIRED)
add_executable(play main.c)
target_link_libraries(play PRIVATE emberlane::static OpenGL::GL SDL2::SDL2)
