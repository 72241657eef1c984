constmemref_library(ConstMemRefSupport
  BytecodeNesting.cpp
  Limits.cpp
  OpaqueElements.cpp
  TextNesting.cpp

  LINK ConstMemRefIR

  MLIR
  MLIRBytecodeReader
  MLIRIR
)
