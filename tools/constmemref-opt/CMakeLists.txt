constmemref_tool(constmemref-opt
  constmemref-opt.cpp

  LINK ConstMemRefPipelines

  MLIR
  MLIROptLib
  MLIRRegisterAllDialects
  MLIRRegisterAllExtensions
  MLIRRegisterAllPasses
  MLIRToLLVMIRTranslationRegistration
)
