# The installed tree, its find_package config and the CPack archive.

include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ConstMemRef)

get_property(targets GLOBAL PROPERTY CONSTMEMREF_TARGETS)
install(TARGETS ${targets} EXPORT ConstMemRefTargets
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT ConstMemRefTargets NAMESPACE ConstMemRef::
  DESTINATION ${config_dir})

install(DIRECTORY include/ TYPE INCLUDE
  FILES_MATCHING PATTERN "*.h" PATTERN "*.td")
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE
  FILES_MATCHING PATTERN "*.h.inc" PATTERN CMakeFiles EXCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/ConstMemRef OPTIONAL)

configure_package_config_file(cmake/ConstMemRefConfig.cmake.in
  cmake/ConstMemRefConfig.cmake
  INSTALL_DESTINATION ${config_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(cmake/ConstMemRefConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/cmake/ConstMemRefConfig.cmake
  ${PROJECT_BINARY_DIR}/cmake/ConstMemRefConfigVersion.cmake
  DESTINATION ${config_dir})

if(top_level)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME
    "ConstMemRef-${PROJECT_VERSION}-mlir${LLVM_PACKAGE_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  include(CPack)
endif()
