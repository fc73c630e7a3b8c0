# cmake [-DNM=nm] [-DOBJCOPY=objcopy] -P isolate.cmake FROM TO
#
# Copies the static library with a prefix on every Rust symbol. Another Rust library in the same program has the same
# ones, and the linker would either refuse both or give them one allocator.
cmake_minimum_required(VERSION 3.21)

math(EXPR from "${CMAKE_ARGC} - 2")
math(EXPR to "${CMAKE_ARGC} - 1")
set(from "${CMAKE_ARGV${from}}")
set(to "${CMAKE_ARGV${to}}")
find_program(NM nm REQUIRED)
find_program(OBJCOPY objcopy REQUIRED)

# With Rust's bitcode in it, nm would ask a plugin for the symbols, and that may be of another LLVM.
execute_process(COMMAND "${OBJCOPY}" --remove-section=.llvmbc --remove-section=.llvmcmd "${from}" "${to}.plain"
    COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${NM}" --portability --extern-only --defined-only "${to}.plain"
    OUTPUT_FILE "${to}.symbols" ERROR_VARIABLE notes RESULT_VARIABLE failure)
# What is left keeps its name: our calls, the compiler's arithmetic, and Windows' imports.
file(STRINGS "${to}.symbols" symbols REGEX "^[^ ]*(_ZN|_R[INC]|rust_|anon\\.)[^ ]* [A-Za-z] ")
if(failure OR NOT symbols)
    message(FATAL_ERROR "${NM} finds no Rust symbols in ${from}: ${notes}")
endif()
list(TRANSFORM symbols REPLACE "^([^ ]+) .*" "\\1 emberlane.\\1\n")
list(REMOVE_DUPLICATES symbols)
file(WRITE "${to}.symbols" ${symbols})
execute_process(COMMAND "${OBJCOPY}" "--redefine-syms=${to}.symbols" "${to}.plain" "${to}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${to}.plain" "${to}.symbols")
