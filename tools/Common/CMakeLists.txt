constmemref_library(ConstMemRefSupport
  BytecodeNesting.cpp
  Limits.cpp
  OpaqueElements.cpp

  LINK ConstMemRefCore

  MLIR
  MLIRBytecodeReader
  MLIRIR
)
target_include_directories(ConstMemRefSupport PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tools>)
