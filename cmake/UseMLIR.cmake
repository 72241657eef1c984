# Finds MLIR, checks its version and loads its CMake modules.

set(oldest_mlir_version 21)
set(tested_mlir_version 22)

# Debian installs outside of the paths that CMake searches.
find_package(MLIR CONFIG QUIET
  PATHS /usr/lib/llvm-${tested_mlir_version}/lib/cmake/mlir)
if(NOT MLIR_FOUND)
  message(FATAL_ERROR
    "MLIR was not found. Install MLIR ${tested_mlir_version} (on Debian: "
    "libmlir-22-dev mlir-22-tools llvm-22-dev), or name your own with "
    "-DMLIR_DIR=PREFIX/lib/cmake/mlir.")
endif()

if(LLVM_VERSION_MAJOR LESS oldest_mlir_version)
  message(FATAL_ERROR
    "ConstMemRef needs MLIR ${oldest_mlir_version} or newer, but MLIR "
    "${LLVM_PACKAGE_VERSION} was found in ${MLIR_DIR}. Name another with "
    "-DMLIR_DIR=PREFIX/lib/cmake/mlir.")
elseif(LLVM_VERSION_MAJOR GREATER tested_mlir_version)
  message(WARNING
    "MLIR ${LLVM_PACKAGE_VERSION} is untested: ConstMemRef is tested with MLIR "
    "${oldest_mlir_version} and ${tested_mlir_version}.")
endif()

list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(TableGen)
include(AddLLVM)

if(TARGET MLIR AND LLVM_LINK_LLVM_DYLIB)
  set(mlir_has_dylib ON)
else()
  set(mlir_has_dylib OFF)
endif()
