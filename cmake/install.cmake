# Two components, which are also two Debian packages: the program, and the libraries.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pica200)
set(data ${CMAKE_INSTALL_DATADIR})

foreach(folder IN LISTS PICA200_LIBRARIES)
    install(TARGETS pica200_${folder} EXPORT pica200 COMPONENT libraries INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pica200 COMPONENT libraries
            FILES_MATCHING PATTERN *.h PATTERN *_kernel.h EXCLUDE REGEX "/(import|kernels|simd|suite)$" EXCLUDE)
endforeach()
install(EXPORT pica200 NAMESPACE pica200:: FILE pica200-targets.cmake DESTINATION ${package_folder} COMPONENT libraries)
configure_file(cmake/pica200-config.cmake.in package/pica200-config.cmake @ONLY)
write_basic_package_version_file(package/pica200-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder} COMPONENT libraries)
install(FILES cmake/pica200_add_suite.cmake DESTINATION ${package_folder} COMPONENT libraries)

if(PICA200_CHIP_ONLY)
    return()
endif()

install(TARGETS pica200 EXPORT pica200 COMPONENT program)
install(TARGETS pica200-studio COMPONENT program)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY docs examples TYPE DOC COMPONENT program)
if(NOT CMAKE_CROSSCOMPILING)
    set(written ${PROJECT_BINARY_DIR}/cli)
    install(FILES ${written}/pica200.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
    install(FILES ${written}/pica200.bash DESTINATION ${data}/bash-completion/completions COMPONENT program)
    install(FILES ${written}/_pica200 DESTINATION ${data}/zsh/vendor-completions COMPONENT program)
    install(FILES ${written}/pica200.fish DESTINATION ${data}/fish/vendor_completions.d COMPONENT program)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pica200 maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME pica200)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS xdg-utils)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "Renders models and replays traces as the console would, and tests them against golden images.")
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_NAME libpica200-dev)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS
    "pica200 (= ${PROJECT_VERSION}), libassimp-dev, libdeflate-dev, libdraco-dev, libfmt-dev, libglm-dev, \
libmeshoptimizer-dev, libsimdjson-dev, libtbb-dev, libwebp-dev, pkgconf, zlib1g-dev")  # which libassimp-dev links without depending on it
set(CPACK_DEBIAN_LIBRARIES_DESCRIPTION "The static libraries, their headers and the CMake package.")
include(CPack)
