sotto_library(commands FOLDERS src LINKS jit capture jansson)
target_compile_definitions(commands PRIVATE SOTTO_VERSION="${PROJECT_VERSION}")

add_executable(sotto main.c)
target_link_libraries(sotto commands)
set_target_properties(sotto PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
