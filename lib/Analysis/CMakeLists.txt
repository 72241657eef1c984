constmemref_library(ConstMemRefAnalysis
  AddressTables.cpp
  CheckAccesses.cpp
  CheckImmutability.cpp
  CheckLifetimes.cpp
  Checker.cpp
  Concurrency.cpp
  Findings.cpp
  FlowAnalysis.cpp
  FlowGraph.cpp
  FlowGraphBuilder.cpp
  FunctionValues.cpp
  GuardedFrees.cpp
  Immutability.cpp
  Overlap.cpp
  Program.cpp
  Roots.cpp
  Spread.cpp
  Validity.cpp

  LINK ConstMemRefIR

  MLIR
  MLIRFuncDialect
)
