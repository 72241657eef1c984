constmemref_library(ConstMemRefBufferization
  BufferGraph.cpp
  BufferGraphBuilder.cpp
  CallSummaries.cpp
  CopyAnalysis.cpp
  Deallocation/Deallocate.cpp
  Deallocation/LowerDeallocs.cpp
  ElideClones.cpp
  ImmutableArguments.cpp
  LowerTensors.cpp
  OneShot/BufferizableModels.cpp
  OneShot/Bufferize.cpp
  OneShot/CopyRemarks.cpp
  OneShot/ExposeUpdates.cpp
  OneShot/TensorArguments.cpp
  Scaffold.cpp
  Validation/MissedCopies.cpp
  Workarounds/DeallocationBugs.cpp
  Workarounds/OneShotBugs.cpp
  Workarounds/SinkEmpty.cpp

  LINK ConstMemRefCore

  MLIR
  MLIRAffineDialect
  MLIRBufferizationTransforms
  MLIRControlFlowDialect
  MLIRFuncDialect
  MLIRLinalgTransforms
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRMemRefTransforms
  MLIRPass
  MLIRSCFDialect
  MLIRTransforms
)
