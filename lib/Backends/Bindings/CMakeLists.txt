constmemref_library(ConstMemRefForeign
  CHeader.cpp
  Interface.cpp
  Ownership.cpp
  RustBindings.cpp

  LINK ConstMemRefAnalysis

  MLIR
  MLIRBufferizationDialect
  MLIRFuncDialect
  MLIRLLVMDialect
)
