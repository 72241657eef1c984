constmemref_tool(constmemref-lsp-server
  constmemref-lsp-server.cpp
  CodeActions.cpp
  CopyEdits.cpp
  Findings.cpp
  OpEdits.cpp
  ParsedProgram.cpp
  Remedies.cpp
  SourceText.cpp

  LINK ConstMemRefPipelines ConstMemRefSupport

  MLIR
  MLIRAsmParser
  MLIRLspServerLib
  MLIRRegisterAllDialects
  MLIRRegisterAllExtensions
)
