# The command finds everything in its own folder, its home: the build folder, or lib/sheaf in an installation.
# The usual places get relative links, so an installation can be moved.
include(CMakePackageConfigHelpers)
set(api ${PROJECT_SOURCE_DIR}/plugin_api)
set(library_header ${PROJECT_SOURCE_DIR}/host_stub/library/libsheaf.h)
set(home ${PROJECT_BINARY_DIR})

file(MAKE_DIRECTORY ${home}/include)
file(CREATE_LINK ${api}/include/sheaf ${home}/include/sheaf SYMBOLIC)
file(CREATE_LINK ${library_header} ${home}/include/libsheaf.h SYMBOLIC)
file(CREATE_LINK ${api}/templates ${home}/templates SYMBOLIC)
foreach(file sheaf-config.cmake SheafPlugin.cmake)
  configure_file(${api}/cmake/${file} ${home}/cmake/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${home}/cmake/sheaf-config-version.cmake COMPATIBILITY SameMajorVersion)
configure_file(sheaf.pc.in sheaf.pc @ONLY)

configure_file(sheaf.1.in sheaf.1.in @ONLY)
add_custom_command(OUTPUT sheaf.1.gz
  COMMAND sheaf --manual > commands.roff
  COMMAND sed -e "/^COMMANDS/{r commands.roff" -e "d}" sheaf.1.in > sheaf.1
  COMMAND gzip -9nf sheaf.1
  DEPENDS sheaf sheaf_library ${CMAKE_CURRENT_BINARY_DIR}/sheaf.1.in VERBATIM)
add_custom_target(manual ALL DEPENDS sheaf.1.gz)
add_dependencies(product manual)

function(install_link path target)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/links/${folder})
  file(CREATE_LINK ${target} ${CMAKE_CURRENT_BINARY_DIR}/links/${path} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/links/${path} DESTINATION ${folder})
endfunction()

install(TARGETS sheaf sheaf_library DESTINATION lib/sheaf)
install(DIRECTORY ${home}/cmake ${api}/templates DESTINATION lib/sheaf)
install(DIRECTORY ${api}/include/sheaf DESTINATION include)
install(FILES ${library_header} DESTINATION include)
install_link(bin/sheaf ../lib/sheaf/sheaf)
install_link(lib/libsheaf.so sheaf/libsheaf.so)
install_link(lib/libsheaf.so.1 sheaf/libsheaf.so.1)
install_link(lib/sheaf/include ../../include)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sheaf.pc DESTINATION lib/pkgconfig)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sheaf.1.gz DESTINATION share/man/man1)
install(FILES completions/sheaf.bash DESTINATION share/bash-completion/completions RENAME sheaf)
install(FILES completions/sheaf.zsh DESTINATION share/zsh/vendor-completions RENAME _sheaf)
install(FILES completions/sheaf.fish DESTINATION share/fish/vendor_completions.d)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenes DESTINATION share/sheaf OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/sheaf)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The sheaf maintainers")
set(CPACK_PACKAGE_DESCRIPTION "sheaf renders light that glass or water has focused into fog. It comes with
a library for embedding, and the headers and templates for writing plugins.")
set(CPACK_PACKAGE_FILE_NAME sheaf-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev, cmake, make") # to build plugins
include(CPack)
