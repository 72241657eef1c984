# A front end for a tiny array language, built against an installed ConstMemRef:
#   cmake -S examples/downstream -B arrc -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.20)
project(arrc LANGUAGES C CXX)

find_package(ConstMemRef 0.1 REQUIRED)

list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
set(LLVM_TARGET_DEFINITIONS ArrayDialect.td)
set(includes EXTRA_INCLUDES ${CONSTMEMREF_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
tablegen(MLIR ArrayDialect.h.inc -gen-dialect-decls -dialect=array ${includes})
tablegen(MLIR ArrayDialect.cpp.inc -gen-dialect-defs -dialect=array ${includes})
tablegen(MLIR ArrayOps.h.inc -gen-op-decls ${includes})
tablegen(MLIR ArrayOps.cpp.inc -gen-op-defs ${includes})

add_executable(arrc arrc.cpp ArrayDialect.cpp ${TABLEGEN_OUTPUT})
target_include_directories(arrc SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(arrc PRIVATE ConstMemRef::Pipelines)

# An emitter that only queries the analysis, and so needs only the core.
add_executable(rust-signatures rust-signatures.cpp)
target_link_libraries(rust-signatures PRIVATE ConstMemRef::Core)
