# A command that outgrows one file has a folder.
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" */*.[ch])
list(TRANSFORM files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
sotto_library(commands FOLDERS src ${folders} LINKS jit capture jansson)
target_compile_definitions(commands PRIVATE SOTTO_VERSION="${PROJECT_VERSION}")

# The trace page's files are part of the program.
file(GLOB page_files trace/*.html trace/*.css trace/*.js)
set_source_files_properties(trace/page.c PROPERTIES OBJECT_DEPENDS "${page_files}"
  COMPILE_DEFINITIONS PAGE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/trace")

add_executable(sotto main.c)
target_link_libraries(sotto commands)
set_target_properties(sotto PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
