constmemref_library(ConstMemRefLowering
  Erase.cpp
  Leftovers.cpp
  SPIRVModules.cpp
  TypeErasure.cpp
  Unerased.cpp

  LINK ConstMemRefAnalysis

  MLIR
  MLIRAsmParser
  MLIRConvertToLLVMInterface
  MLIRFuncDialect
  MLIRGPUDialect
  MLIRPass
  MLIRSPIRVDialect
)
