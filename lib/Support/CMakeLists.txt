constmemref_library(ConstMemRefSupport
  BytecodeNesting.cpp
  Limits.cpp
  TextNesting.cpp

  MLIR
  MLIRBytecodeReader
  MLIRIR
)
