# What `cmake --install` and `cpack` deliver.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Libraries from a cluster's modules stay found when a job has not loaded them.
set_target_properties(spillway PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# A project with no compiler does not search lib64.
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/Spillway)
install(TARGETS spillway EXPORT SpillwayTargets)
install(EXPORT SpillwayTargets NAMESPACE Spillway:: DESTINATION ${package_folder})
write_basic_package_version_file(SpillwayConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/SpillwayConfig.cmake ${PROJECT_BINARY_DIR}/SpillwayConfigVersion.cmake
        DESTINATION ${package_folder})

install(PROGRAMS scripts/submit TYPE BIN RENAME spillway-submit)
install(DIRECTORY inputs DESTINATION ${CMAKE_INSTALL_DATADIR}/spillway FILES_MATCHING PATTERN *.toml)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/spillway)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/spillway)

set(CPACK_PACKAGE_NAME spillway)
set(CPACK_PACKAGE_CONTACT "The Spillway project")
set(CPACK_PACKAGE_DESCRIPTION "It reads a TOML deck and writes HDF5.")
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3, g++")
include(CPack)
