constmemref_tool(constmemref-lsp-server
  constmemref-lsp-server.cpp
  Findings.cpp

  LINK ConstMemRefPipelines ConstMemRefSupport

  MLIR
  MLIRLspServerLib
  MLIRRegisterAllDialects
  MLIRRegisterAllExtensions
)
