cmake_minimum_required(VERSION 3.20)
project(ConstMemRef VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "Read-only memrefs for MLIR")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(SKBUILD AND DEFINED ENV{CONSTMEMREF_BUILD})
  include(python/Wheel.cmake)
  return()
endif()

include(cmake/UseMLIR.cmake)

option(CONSTMEMREF_INCLUDE_TESTS "Build the tests" ${top_level})
option(CONSTMEMREF_INSTALL "Add install rules" ${top_level})
option(CONSTMEMREF_WERROR "Treat compiler warnings as errors" OFF)
option(CONSTMEMREF_PRECOMPILE_HEADERS "Parse MLIR's common headers only once" OFF)
option(CONSTMEMREF_LINK_MLIR_DYLIB "Link libMLIR and not its static components"
  ${mlir_has_dylib})

include(GNUInstallDirs)
include(cmake/AddConstMemRef.cmake)

add_subdirectory(include/ConstMemRef)
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(python)
if(CONSTMEMREF_INCLUDE_TESTS)
  add_subdirectory(bench)
  add_subdirectory(test)
endif()
if(CONSTMEMREF_INSTALL)
  include(cmake/Install.cmake)
endif()
