constmemref_library(ConstMemRefForeign
  CHeader.cpp
  ForeignInterface.cpp
  Ownership.cpp
  RustBindings.cpp

  LINK ConstMemRefAnalysis

  MLIR
  MLIRBufferizationDialect
  MLIRFuncDialect
  MLIRLLVMDialect
)
