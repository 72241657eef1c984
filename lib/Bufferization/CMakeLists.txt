constmemref_library(ConstMemRefBufferization
  BufferGraph.cpp
  BufferizableModels.cpp
  Bufferize.cpp
  CallSummaries.cpp
  CopyAnalysis.cpp
  CopyRemarks.cpp
  Deallocate.cpp
  DeallocationModels.cpp
  ElideClones.cpp
  ExecutionOrder.cpp
  ExposeUpdates.cpp
  Layouts.cpp
  LowerDeallocs.cpp
  LowerTensors.cpp
  MissedCopies.cpp
  Scaffold.cpp
  SinkEmpty.cpp
  TensorArguments.cpp

  LINK ConstMemRefAnalysis

  MLIR
  MLIRAffineDialect
  MLIRBufferizationTransforms
  MLIRControlFlowDialect
  MLIRFuncDialect
  MLIRLinalgTransforms
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRMemRefTransforms
  MLIRMemRefUtils
  MLIRPass
  MLIRSCFDialect
  MLIRTransforms
)
