constmemref_library(ConstMemRefTarget
  CHeader.cpp
  ForeignInterface.cpp
  RustBindings.cpp

  LINK ConstMemRefIR

  MLIR
  MLIRFuncDialect
  MLIRLLVMDialect
)
