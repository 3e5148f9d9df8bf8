# sotto_library(NAME FOLDERS folder... [SEES folder...] [LINKS library...])
#
# Builds the C files directly in FOLDERS, but for main.c, as one library. Its include path holds links to FOLDERS, to
# SEES and to what its LINKS can see, and nothing else: an include that points the wrong way does
# not compile. Folders are named from the project's root.
function(sotto_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;SEES;LINKS")
  set(view "${PROJECT_BINARY_DIR}/include/${name}")
  set(sources "")
  foreach(folder IN LISTS arg_FOLDERS)
    file(GLOB found CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.c")
    list(FILTER found EXCLUDE REGEX "/main\\.c$")
    list(APPEND sources ${found})
  endforeach()
  foreach(folder IN LISTS arg_FOLDERS arg_SEES)
    cmake_path(GET folder PARENT_PATH parent)
    if(NOT EXISTS "${view}/${folder}")
      file(MAKE_DIRECTORY "${view}/${parent}")
      file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${view}/${folder}" SYMBOLIC)
    endif()
  endforeach()
  if(NOT sources)
    add_library(${name} INTERFACE)
    target_include_directories(${name} INTERFACE "${view}")
    target_link_libraries(${name} INTERFACE ${arg_LINKS})
    return()
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${view}")
  target_link_libraries(${name} PUBLIC ${arg_LINKS})
endfunction()

# sotto_python(TARGET NAME FOLDER)
#
# Compiles the Python files under FOLDER, so that importing them is quick, and gives them to TARGET
# as the array NAME_library. Tables (*.txt) go in as they are.
function(sotto_python target name folder)
  cmake_path(ABSOLUTE_PATH folder)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.py" "${folder}/*.txt")
  list(TRANSFORM names PREPEND "${folder}/" OUTPUT_VARIABLE paths)
  add_custom_command(OUTPUT ${name}_library.c ${name}_library.bin
    COMMAND sotto-embed ${name}_library "${folder}" ${names}
    DEPENDS sotto-embed ${paths} VERBATIM)
  add_library(${name}_library OBJECT ${name}_library.c)
  target_include_directories(${name}_library PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(${name}_library PRIVATE "-Wa,-I${CMAKE_CURRENT_BINARY_DIR}")
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}_library>)
endfunction()

# sotto_plugin(NAME USER SOURCES HEADERS folder LIBRARIES library...)
#
# Builds libsotto-NAME.so, which the library USER loads (interp/base/plugin.h). A program looks for
# plug-ins in its own folder, so the test programs' folder gets a link to each.
function(sotto_plugin name user pattern)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "HEADERS" "LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS "${pattern}")
  add_library(sotto-${name} MODULE ${sources} "${PROJECT_SOURCE_DIR}/interp/base/memory.c")
  target_include_directories(sotto-${name} PRIVATE $<TARGET_PROPERTY:${user},INCLUDE_DIRECTORIES>)
  target_include_directories(sotto-${name} SYSTEM PRIVATE ${arg_HEADERS})
  target_link_libraries(sotto-${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(sotto-${name} PROPERTIES
    C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  add_dependencies(${user} sotto-${name})
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  file(CREATE_LINK "../libsotto-${name}.so" "${PROJECT_BINARY_DIR}/tests/libsotto-${name}.so" SYMBOLIC)
endfunction()
