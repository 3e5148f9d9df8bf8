# Each command and each framework is a folder. One that has a `lib` has Python of its own.
file(GLOB frameworks CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/frameworks"
     frameworks/*/CMakeLists.txt)
list(TRANSFORM frameworks REPLACE "/.*" "")
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" *.c)
list(FILTER files EXCLUDE REGEX "^src/shared/ranks/mpi/")
foreach(name IN LISTS SOTTO_WITHOUT)
  list(REMOVE_ITEM frameworks ${name})
  list(FILTER files EXCLUDE REGEX "^src/frameworks/${name}/")
endforeach()
list(TRANSFORM files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
list(SORT folders)
sotto_library(commands FOLDERS ${folders} LINKS jit capture jansson)
if(SOTTO_WITH_MPI)
  sotto_plugin(mpi commands "shared/ranks/mpi/*.c" HEADERS "${MPI_HEADERS}" LIBRARIES "${MPI_LIBRARY}")
endif()

file(GLOB command_libraries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */lib)
list(TRANSFORM command_libraries REPLACE "/.*" "")
foreach(name IN LISTS command_libraries)
  sotto_python(commands ${name} ${name}/lib)
endforeach()
sotto_python(commands common frameworks/common/lib)
foreach(name IN LISTS frameworks)
  add_subdirectory(frameworks/${name})
endforeach()

# C sees each of these lists as a macro, such as FRAMEWORKS(X).
foreach(list frameworks judges command_libraries)
  string(TOUPPER ${list} macro)
  list(TRANSFORM ${list} REPLACE ".+" "X(\\0)" OUTPUT_VARIABLE items)
  list(JOIN items " " items)
  target_compile_options(commands PUBLIC "-D${macro}(X)=${items}")
endforeach()
target_compile_definitions(commands PRIVATE SOTTO_VERSION="${PROJECT_VERSION}")

# The trace page's files are part of the program.
file(GLOB page_files trace/*.html trace/*.css trace/*.js)
set_source_files_properties(trace/page.c PROPERTIES OBJECT_DEPENDS "${page_files}"
  COMPILE_DEFINITIONS PAGE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/trace")

add_executable(sotto main.c)
target_link_libraries(sotto commands)
set_target_properties(sotto PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
