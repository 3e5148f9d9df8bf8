add_executable(sotto main.c)
target_link_libraries(sotto interp)
set_target_properties(sotto PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
