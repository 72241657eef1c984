constmemref_library(ConstMemRefSupport
  BytecodeNesting.cpp
  Limits.cpp
  TextNesting.cpp

  LINK ConstMemRefIR

  MLIR
  MLIRBytecodeReader
  MLIRIR
)
