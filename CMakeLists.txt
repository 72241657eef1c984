cmake_minimum_required(VERSION 3.20)
project(ConstMemRef VERSION 0.1.0 LANGUAGES C CXX)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(CONSTMEMREF_INCLUDE_TESTS "Build the tests" ${top_level})
option(CONSTMEMREF_WERROR "Treat compiler warnings as errors" OFF)

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(MLIR REQUIRED CONFIG)
list(APPEND CMAKE_MODULE_PATH
  "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}" "${PROJECT_SOURCE_DIR}/cmake")
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include(AddConstMemRef)

add_subdirectory(include/ConstMemRef)
add_subdirectory(lib)
add_subdirectory(tools)
if(CONSTMEMREF_INCLUDE_TESTS)
  add_subdirectory(test)
endif()
