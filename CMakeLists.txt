cmake_minimum_required(VERSION 3.25)
project(sotto VERSION 0.1.0 LANGUAGES C)

option(SOTTO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2")
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror
                    -Wno-unused-parameter -Wno-missing-field-initializers)
# Captured equals eager bit for bit, so the compiler may not fuse a multiply with an add.
add_compile_options(-ffp-contract=off)
if(SOTTO_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
add_subdirectory(interp)
add_subdirectory(capture)
add_subdirectory(jit)
add_subdirectory(src)

enable_testing()
add_subdirectory(tests)
