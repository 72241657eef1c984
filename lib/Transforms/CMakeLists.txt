constmemref_library(ConstMemRefTransforms
  Verify.cpp

  LINK ConstMemRefAnalysis

  MLIR
  MLIRPass
)
