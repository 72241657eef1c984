// RUN: not constmemref-test-opt %s --split-input-file --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: not constmemref-test-opt %s --split-input-file --const-infer --const-legalize-casts | FileCheck %s --check-prefix=TYPED
// RUN: not constmemref-test-opt %s --split-input-file --const-erase | FileCheck %s --check-prefix=ERASED

func.func @rejected(%r: memref<4xf32> {const.readonly}, %m: memref<4xf32>) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.blur' writes to read-only memory (rule C3)
  "acme.blur"(%m, %r) : (memref<4xf32>, memref<4xf32>) -> ()
  %w = "acme.weights"() : () -> memref<4xf32>
  %v = "acme.slice"(%w) : (memref<4xf32>) -> memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.copy' writes to read-only memory (rule C3)
  memref.copy %m, %v : memref<4xf32> to memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.mislabelled' takes read-only memory and does not say what it does to it (rule C5)
  "acme.mislabelled"(%m, %r) : (memref<4xf32>, memref<4xf32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.pure' takes read-only memory and does not say what it does to it (rule C5)
  %n = "acme.pure"(%r) : (memref<4xf32>) -> index
  return
}

// -----

func.func @needs_const(%m: memref<4xf32>) {
  // CHECK: error: 'acme.checksum' op operand #0 must be const memref, but got 'memref<4xf32>'
  %n = "acme.checksum"(%m) : (memref<4xf32>) -> i32
  return
}

// -----

// TYPED: @accepted(%{{.*}}: !const.memref<4xf32>, %{{.*}}: !const.memref<4xf32>, %{{.*}}: memref<4xf32>)
// ERASED: "acme.print"(%arg0) : (memref<4xf32>) -> ()
func.func @accepted(%c: !const.memref<4xf32>, %in: memref<4xf32>, %out: memref<4xf32>) {
  "acme.print"(%c) : (!const.memref<4xf32>) -> ()
  "acme.blur"(%in, %out) : (memref<4xf32>, memref<4xf32>) -> ()
  %w = "acme.weights"() : () -> memref<4xf32>
  %x = "acme.sum"(%w) : (memref<4xf32>) -> f32
  return
}
