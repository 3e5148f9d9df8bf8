# Each C file named test_*.c in `folder` is a cmocka program, linked with the libraries that follow
# and with the folder's other C files.
function(sotto_unit_tests folder)
  file(GLOB programs CONFIGURE_DEPENDS "${folder}/test_*.c")
  file(GLOB helpers CONFIGURE_DEPENDS "${folder}/*.c")
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
  foreach(program IN LISTS programs)
    cmake_path(GET program STEM stem)
    string(REPLACE "/" "_" target "${folder}_${stem}")
    add_executable(${target} ${program} ${helpers})
    target_link_libraries(${target} ${ARGN} cmocka)
    add_test(NAME ${folder}/${stem} COMMAND ${target})
  endforeach()
endfunction()

sotto_unit_tests(base base)
sotto_unit_tests(syntax compiler)
sotto_unit_tests(compile compiler)
sotto_unit_tests(kernels tensor sleef)
sotto_unit_tests(tensor tensor)
sotto_unit_tests(graph graph)
sotto_unit_tests(jit jit)
sotto_unit_tests(src commands)

# The environments that `./dev test` has made for the tests of the host.
set(hosts "${PROJECT_SOURCE_DIR}/build-environments")
file(GLOB host_kinds CONFIGURE_DEPENDS RELATIVE "${hosts}" "${hosts}/*")

# Each Python file named test_*.py runs through `sotto test`, the samples among them. Those that
# test capture run once on each back end, and on one they show that the agreement check raises no
# false alarm.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     test_*.py "${PROJECT_SOURCE_DIR}/samples/test_*.py")
foreach(file IN LISTS files)
  string(REGEX REPLACE "^tests/" "" name "${file}")
  if(name MATCHES "^(capture|cases|samples)/")
    foreach(backend orc gccjit)
      add_test(NAME ${name}:${backend}
               COMMAND sotto test --backend ${backend} "${PROJECT_SOURCE_DIR}/${file}")
    endforeach()
    add_test(NAME ${name}:replay
             COMMAND sotto test --backend replay --agreement "${PROJECT_SOURCE_DIR}/${file}")
  elseif(name MATCHES "^host/")
    foreach(kind IN LISTS host_kinds)
      add_test(NAME ${name}:${kind} COMMAND sotto test --agreement --python "${hosts}/${kind}"
                                            "${PROJECT_SOURCE_DIR}/${file}")
    endforeach()
  else()
    add_test(NAME ${name} COMMAND sotto test "${PROJECT_SOURCE_DIR}/${file}")
  endif()
endforeach()

# Each program in ranks/ runs on several ranks, where the agreement check must raise no false alarm.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ranks/*.py)
foreach(program IN LISTS programs)
  foreach(way "2;orc" "4;gccjit" "4;replay;--agreement" "2;orc;--agreement")
    list(POP_FRONT way count backend)
    add_test(NAME ${program}:${count}:${backend}${way}
             COMMAND sotto run --ranks ${count} --backend ${backend} ${way}
                     "${CMAKE_CURRENT_SOURCE_DIR}/${program}")
  endforeach()
endforeach()

# Each script cli/test_*.sh checks the built program from outside.
add_executable(sotto-wrong cli/wrong_backend.c)
target_link_libraries(sotto-wrong commands)
add_executable(sotto-faulty cli/faulty_backend.c)
target_link_libraries(sotto-faulty commands)
add_executable(sotto-failing-allocator cli/failing_allocator.c)
target_link_libraries(sotto-failing-allocator commands
                      -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=elements_alloc)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" cli/test_*.sh)
foreach(script IN LISTS scripts)
  add_test(NAME ${script} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" "${PROJECT_BINARY_DIR}")
endforeach()

# The prediction, against what Paddle was seen to do with each program in verdict/cases.
add_test(NAME verdict/cases
         COMMAND python3 -B "${PROJECT_SOURCE_DIR}/oracle/run.py" confirm --predicted
                 --sotto $<TARGET_FILE:sotto> "${CMAKE_CURRENT_SOURCE_DIR}/verdict/cases")

# Without its guards a cache hit may read memory that is not there, so this has no sanitized form.
add_executable(sotto-without-guard capture/without_guard.c)
target_link_libraries(sotto-without-guard commands -Wl,--wrap=tape_run)
if(NOT SOTTO_SANITIZE)
  add_test(NAME capture/each_guard_matters
           COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/capture/each_guard_matters.sh"
                   $<TARGET_FILE:sotto-without-guard>)
endif()

# It lies beside the plug-ins. A planted fault may corrupt memory, so this has no sanitized form.
if(NOT SOTTO_SANITIZE)
  add_executable(sotto-planted fuzz/planted.c fuzz/planted_kernels.c)
  target_link_libraries(sotto-planted commands
                        -Wl,--wrap=translate,--wrap=program_compile,--wrap=ir_verify
                        -Wl,--wrap=entry_would_finalize,--wrap=entry_hold_weakly
                        -Wl,--wrap=entry_redefined_class)
  set_target_properties(sotto-planted PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_test(NAME fuzz/each_fault_is_found
           COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/each_fault_is_found.sh"
                   "${PROJECT_BINARY_DIR}" 0 dropped-value-guard wrong-vector-tail crash)
endif()

add_executable(sotto-reference docs/reference.c)
target_link_libraries(sotto-reference commands)
add_test(NAME docs/reference_is_current
         COMMAND sh -c "\"$0\" | diff - \"$1\"" $<TARGET_FILE:sotto-reference>
                 "${PROJECT_SOURCE_DIR}/docs/reference.md")

add_test(NAME docs/coverage_is_current
         COMMAND sh -c "\"$0\" run \"$1\" | diff - \"$2\"" $<TARGET_FILE:sotto>
                 "${CMAKE_CURRENT_SOURCE_DIR}/docs/coverage.py" "${PROJECT_SOURCE_DIR}/docs/coverage.md")

# The recipe for a framework is built from the page's own text: each block that begins with a path.
set(page "${PROJECT_SOURCE_DIR}/docs/architecture.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
file(READ "${page}" text)
foreach(file toy.c lib/toy/__init__.py)
  string(REGEX MATCH "[^\n]* src/frameworks/toy/${file}\n[^`]*" block "${text}")
  file(CONFIGURE OUTPUT "toy/src/frameworks/toy/${file}" CONTENT "${block}" @ONLY)
endforeach()
add_executable(sotto-toy docs/with_toy.c ../src/main.c)
target_include_directories(sotto-toy PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/toy")
target_link_libraries(sotto-toy commands)
set_target_properties(sotto-toy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
sotto_python(sotto-toy toy "${CMAKE_CURRENT_BINARY_DIR}/toy/src/frameworks/toy/lib")

# `./dev fuzzers` links these with libFuzzer. Compiling them here keeps them building, and linted.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzzers/*.c)
add_library(fuzzers OBJECT ${fuzzers})
target_link_libraries(fuzzers commands)
