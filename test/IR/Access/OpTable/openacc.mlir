// REQUIRES: mlir-22
// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!variable = memref<f32>

acc.private.recipe @private : !variable init {
^bb0(%original: !variable):
  %copy = memref.alloca() : !variable
  acc.yield %copy : !variable
}
acc.firstprivate.recipe @firstprivate : !variable init {
^bb0(%original: !variable):
  %copy = memref.alloca() : !variable
  acc.yield %copy : !variable
} copy {
^bb0(%original: !variable, %copy: !variable):
  memref.copy %original, %copy : !variable to !variable
  acc.terminator
}

func.func @recipes(%r: !variable {const.readonly}, %own: !variable) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.private' takes read-only memory and does not say what it does to it (rule C5)
  %0 = acc.private varPtr(%r : !variable) recipe(@private) -> !variable
  %1 = acc.private varPtr(%own : !variable) recipe(@private) -> !variable
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.firstprivate' takes read-only memory and does not say what it does to it (rule C5)
  %2 = acc.firstprivate varPtr(%r : !variable) recipe(@firstprivate) -> !variable
  %3 = acc.firstprivate varPtr(%own : !variable) recipe(@firstprivate) -> !variable
  acc.parallel firstprivate(%3 : !variable) private(%1 : !variable) {
    acc.yield
  }
  return
}

func.func @kernels(%r: !variable {const.readonly}, %own: !variable) {
  %device = acc.copyin varPtr(%r : !variable) -> !variable
  acc.kernels dataOperands(%device : !variable) reduction(%own : !variable) private(%own : !variable) firstprivate(%own : !variable) {
    acc.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.kernels' writes to read-only memory (rule C3)
  acc.kernels reduction(%r : !variable) {
    acc.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.kernels' takes read-only memory and does not say what it does to it (rule C5)
  acc.kernels private(%r : !variable) {
    acc.terminator
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.kernels' takes read-only memory and does not say what it does to it (rule C5)
  acc.kernels firstprivate(%r : !variable) {
    acc.terminator
  }
  return
}

func.func @data(%r: !variable {const.readonly}, %n: index) {
  %device = acc.copyin varPtr(%r : !variable) -> !variable
  acc.parallel dataOperands(%device : !variable) {
    acc.yield
  }
  acc.serial dataOperands(%device : !variable) {
    %cached = acc.cache varPtr(%device : !variable) -> !variable
    acc.loop cache(%cached : !variable) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } attributes {seq = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

acc.reduction.recipe @sum : !variable reduction_operator <add> init {
^bb0(%original: !variable):
  acc.yield %original : !variable
} combiner {
^bb0(%a: !variable, %b: !variable):
  acc.yield %a : !variable
}

// These accept only the result of an entry op, so both ops are reported.
func.func @reductions(%r: !variable {const.readonly}, %n: index) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.reduction' writes to read-only memory (rule C3)
  %sum = acc.reduction varPtr(%r : !variable) recipe(@sum) -> !variable
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.parallel' writes to read-only memory (rule C3)
  acc.parallel reduction(%sum : !variable) {
    acc.yield
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.serial' writes to read-only memory (rule C3)
  acc.serial reduction(%sum : !variable) {
    acc.yield
  }
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.loop' writes to read-only memory (rule C3)
  acc.loop reduction(%sum : !variable) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

func.func @zeroed(%r: !variable {const.readonly}) {
  %0 = acc.create varPtr(%r : !variable) -> !variable
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acc.create' writes to read-only memory (rule C3)
  %1 = acc.create varPtr(%r : !variable) -> !variable {dataClause = #acc<data_clause acc_create_zero>}
  return
}
