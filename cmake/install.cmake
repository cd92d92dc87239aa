include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/glottis)

install(TARGETS glottis EXPORT glottis-targets FILE_SET HEADERS)
install(EXPORT glottis-targets NAMESPACE glottis:: DESTINATION ${package_dir})
configure_file(cmake/glottis-config.cmake.in glottis-config.cmake @ONLY)
write_basic_package_version_file(glottis-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/glottis-config.cmake
              ${PROJECT_BINARY_DIR}/glottis-config-version.cmake
        DESTINATION ${package_dir})
install(FILES LICENSE models/README.md TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The glottis project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What find_package(glottis) looks for.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libeigen3-dev, libhwy-dev, libutf8proc-dev, pkg-config")
  if(NOT GLOTTIS_PERMISSIVE)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libfftw3-dev, libsndfile1-dev, zlib1g-dev")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
  endif()
  include(CPack)
endif()
