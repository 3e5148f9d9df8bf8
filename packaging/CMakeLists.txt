# What `cmake --install` and `cpack` ship.
include(GNUInstallDirs)

# The program looks for its plug-ins in its own folder. So it lives with them, behind a relative
# link, and the whole prefix can be moved.
set(home lib/sotto)
install(TARGETS sotto RUNTIME DESTINATION ${home})
foreach(plugin IN LISTS SOTTO_PLUGINS)
  install(TARGETS sotto-${plugin} LIBRARY DESTINATION ${home})
endforeach()
file(CREATE_LINK ../${home}/sotto "${CMAKE_CURRENT_BINARY_DIR}/sotto" SYMBOLIC)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sotto" DESTINATION bin)

add_executable(sotto-describe describe.c)
target_link_libraries(sotto-describe commands)
target_compile_definitions(sotto-describe PRIVATE SOTTO_VERSION="${PROJECT_VERSION}")
add_custom_command(OUTPUT sotto.1.gz sotto.bash DEPENDS sotto-describe completion.bash
  COMMAND sotto-describe man > sotto.1
  COMMAND gzip -9nf sotto.1
  COMMAND sotto-describe bash > sotto.bash
  COMMAND cat "${CMAKE_CURRENT_SOURCE_DIR}/completion.bash" >> sotto.bash)
add_custom_target(shipped ALL DEPENDS sotto sotto.1.gz sotto.bash)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sotto.1.gz" DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sotto.bash" RENAME sotto
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs ../samples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sotto maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "graph-capture testbed for Paddle and PyTorch programs")
set(CPACK_PACKAGE_DESCRIPTION
  "Sotto runs Python files written for Paddle or PyTorch, traces them into guarded\n"
  "tensor graphs, reports each graph break and retranslation, and checks that\n"
  "captured equals eager.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "liblapack3 | liblapack.so.3") # loaded on first use
if(gccjit IN_LIST SOTTO_JITS)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", binutils") # libgccjit runs `as` and `ld`
endif()
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
