constmemref_library(ConstMemRefForeign
  CHeader.cpp
  ForeignInterface.cpp
  RustBindings.cpp

  LINK ConstMemRefIR

  MLIR
  MLIRFuncDialect
  MLIRLLVMDialect
)
