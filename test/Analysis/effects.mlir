// RUN: not constmemref-opt %s --allow-unregistered-dialect --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

module attributes {const.effects = {
    "acme.blur" = ["read", "write"], "acme.slice" = ["view"], "acme.size" = ["none"],
    "acme.drop" = ["free"], "acme.keep" = ["escape"], "memref.prefetch" = ["write"],
    "@memcpy2d" = ["write", "read"]}} {
  func.func private @memcpy2d(memref<4xf32>, memref<4xf32>)

  func.func @described(%r: memref<4xf32> {const.readonly}, %m: memref<4xf32>, %i: index) {
    "acme.blur"(%r, %m) : (memref<4xf32>, memref<4xf32>) -> ()
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.blur' writes to read-only memory (rule C3)
    "acme.blur"(%m, %m, %r) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
    %n = "acme.size"(%r) : (memref<4xf32>) -> index
    %v = "acme.slice"(%r) : (memref<4xf32>) -> memref<4x!acme.pixel>
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.drop' frees read-only memory (rule C4)
    "acme.drop"(%v) : (memref<4x!acme.pixel>) -> ()
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.keep' lets a reference to read-only memory escape (rule C5)
    "acme.keep"(%r) : (memref<4xf32>) -> ()
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.prefetch' writes to read-only memory (rule C3)
    memref.prefetch %r[%i], read, locality<3>, data : memref<4xf32>
    call @memcpy2d(%m, %r) : (memref<4xf32>, memref<4xf32>) -> ()
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' writes to read-only memory (rule C3)
    call @memcpy2d(%r, %m) : (memref<4xf32>, memref<4xf32>) -> ()
    return
  }

  func.func @unknown(%r: memref<4xf32> {const.readonly}, %c: !const.memref<4xf32>, %x: f32) {
    // CHECK: :[[@LINE+2]]:{{.*}} error: 'acme.sharpen' takes read-only memory and does not say what it does to it (rule C5)
    // CHECK: note: describe the op on the module, with "write", "free", "view" or "escape" for each operand that it does not just read: const.effects = {"acme.sharpen" = ["read", "none"]}
    "acme.sharpen"(%r, %x) : (memref<4xf32>, f32) -> ()
    %m = "acme.sharpen"(%c, %x) : (!const.memref<4xf32>, f32) -> memref<4xf32>
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
    affine.store %x, %m[0] : memref<4xf32>
    return
  }

  module attributes {const.effects = {"acme.blur" = ["read"]}} {
    func.func @nearest_entry_wins(%r: memref<4xf32> {const.readonly}) {
      "acme.blur"(%r, %r) : (memref<4xf32>, memref<4xf32>) -> ()
      %n = "acme.size"(%r) : (memref<4xf32>) -> index
      return
    }
  }
}

module attributes {const.effects = {"acme.open" = ["view"], "acme.poke" = ["write"], "acme.return" = ["view"]}} {
  func.func @handle(%r: memref<4xf32> {const.readonly}) {
    %m, %handle = "acme.open"(%r) : (memref<4xf32>) -> (memref<4xf32>, !acme.handle)
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.poke' writes to read-only memory (rule C3)
    "acme.poke"(%handle) : (!acme.handle) -> ()
    return
  }

  func.func private @terminators(%r: memref<4xf32> {const.readonly}, %c: !const.memref<4xf32>, %x: f32) -> memref<4xf32> {
    %m = "acme.scope"() ({
      "acme.yield"(%c) : (!const.memref<4xf32>) -> ()
    }) : () -> memref<4xf32>
    // CHECK: :[[@LINE+2]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
    // CHECK: note: 'acme.yield' may hand back its const operand; if it only reads, say so on the module: const.effects = {"acme.yield" = ["read"]}
    affine.store %x, %m[0] : memref<4xf32>
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.return' lets a reference to read-only memory escape (rule C5)
    "acme.return"(%r) : (memref<4xf32>) -> ()
  }
}

// A body counts for more than the entry of a call, and that for more than a declaration.
func.func private @declared(memref<f32>)
func.func private @defined(%m: memref<f32>) {
  memref.copy %m, %m : memref<f32> to memref<f32>
  return
}
func.func @own_entries(%r: memref<f32> {const.readonly}) {
  call @declared(%r) {const.effects = ["read"]} : (memref<f32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @defined, which writes to it (rule C3)
  call @defined(%r) {const.effects = ["read"]} : (memref<f32>) -> ()
  return
}

// A store that is described replaces nothing in its container.
func.func @described_store(%r: memref<f32> {const.readonly}, %own: memref<f32>) {
  %slot = memref.alloca() : memref<memref<f32>>
  memref.store %r, %slot[] : memref<memref<f32>>
  memref.store %own, %slot[] {const.effects = ["escape", "write"]} : memref<memref<f32>>
  %m = memref.load %slot[] : memref<memref<f32>>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.copy' writes to read-only memory (rule C3)
  memref.copy %own, %m : memref<f32> to memref<f32>
  return
}
