// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

memref.global "private" constant @table : memref<4xf32> = dense<1.0>

func.func private @mutable(memref<4xf32>)
func.func private @typed(!const.memref<4xf32>)
func.func private @marked(memref<4xf32> {const.readonly}) -> memref<4xf32>
func.func private @reader(memref<4xf32> {bufferization.access = "read"})
func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefAndClear(memref<*xf32>)

func.func private @forward(%m: memref<4xf32>) {
  call @mutable(%m) : (memref<4xf32>) -> ()
  return
}

func.func @externals(%c: !const.memref<4xf32>, %f: (memref<4xf32>) -> (), %g: (!const.memref<4xf32>) -> ()) {
  %b = const.borrow %c : !const.memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to the external function @mutable, which may change it (rule C5)
  call @mutable(%b) : (memref<4xf32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @forward, which lets it escape (rule C5)
  call @forward(%b) : (memref<4xf32>) -> ()
  call @typed(%c) : (!const.memref<4xf32>) -> ()
  %fresh = call @marked(%b) : (memref<4xf32>) -> memref<4xf32>
  call @mutable(%fresh) : (memref<4xf32>) -> ()
  call @reader(%b) : (memref<4xf32>) -> ()
  %u = memref.cast %b : memref<4xf32> to memref<*xf32>
  call @printMemrefF32(%u) : (memref<*xf32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to the external function @printMemrefAndClear, which may change it (rule C5)
  call @printMemrefAndClear(%u) : (memref<*xf32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call_indirect' passes read-only memory to an unknown callee (rule C5)
  call_indirect %f(%b) : (memref<4xf32>) -> ()
  call_indirect %g(%c) : (!const.memref<4xf32>) -> ()
  return
}

func.func private @plain_result(%c: !const.memref<4xf32>) -> memref<4xf32> {
  %b = const.borrow %c : !const.memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.return' returns a const argument as a mutable memref, which the callers of @plain_result may write (rule C5)
  return %b : memref<4xf32>
}
func.func @const_result(%c: !const.memref<4xf32>) -> !const.memref<4xf32> {
  return %c : !const.memref<4xf32>
}

func.func @public() -> memref<4xf32> {
  %g = memref.get_global @table : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.return' returns read-only memory as a mutable memref, which the callers of @public may write (rule C5)
  return %g : memref<4xf32>
}
func.func private @private() -> memref<4xf32> {
  %g = memref.get_global @table : memref<4xf32>
  return %g : memref<4xf32>
}
func.func private @address_escapes() -> memref<4xf32> {
  %g = memref.get_global @table : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.return' returns read-only memory as a mutable memref, which the callers of @address_escapes may write (rule C5)
  return %g : memref<4xf32>
}
func.func @get_address() -> (() -> memref<4xf32>) {
  %f = constant @address_escapes : () -> memref<4xf32>
  return %f : () -> memref<4xf32>
}
