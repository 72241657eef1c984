constmemref_tool(constmemref-opt
  constmemref-opt.cpp

  LINK ConstMemRefPipelines ConstMemRefSupport

  MLIR
  MLIROptLib
  MLIRRegisterAllDialects
  MLIRRegisterAllExtensions
  MLIRRegisterAllPasses
  MLIRToLLVMIRTranslationRegistration
)
