constmemref_library(ConstMemRefAnalysis
  Checker.cpp

  LINK ConstMemRefIR
)
