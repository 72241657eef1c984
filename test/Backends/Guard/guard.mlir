// RUN: constmemref-opt %s --const-guard --split-input-file --verify-diagnostics | FileCheck %s

// Without a call to an external function with a const argument, nothing is added.
// CHECK-LABEL: func.func private @mutable
//   CHECK-NOT: const_guard
func.func private @mutable(memref<f32>)
func.func private @uncalled(!const.memref<f32>)
func.func @defined(%c: !const.memref<f32>, %m: memref<f32>) {
  call @mutable(%m) : (memref<f32>) -> ()
  call @defined(%c, %m) : (!const.memref<f32>, memref<f32>) -> ()
  return
}

// -----

// CHECK-LABEL: func.func private @unguardable
// expected-warning @+2 {{cannot guard argument #0 of 'unguardable': it needs a strided layout, the default memory space and an element type that LLVM has}}
// expected-warning @+1 {{cannot guard argument #1 of 'unguardable': run '--const-bufferize' first}}
func.func private @unguardable(!const.memref<f32, 1>, tensor<f32> {const.readonly})
func.func @caller(%c: !const.memref<f32, 1>, %t: tensor<f32>) {
  call @unguardable(%c, %t) : (!const.memref<f32, 1>, tensor<f32>) -> ()
  call @unguardable(%c, %t) : (!const.memref<f32, 1>, tensor<f32>) -> ()
  return
}

// -----

// The program's own declaration of a C function is used.
// CHECK-LABEL: func.func private @abort()
//       CHECK: func.call @abort()
func.func private @abort()
func.func private @reader(!const.memref<f32>)
func.func @caller(%c: !const.memref<f32>) {
  call @reader(%c) : (!const.memref<f32>) -> ()
  return
}

// -----

// expected-error @+1 {{'--const-guard' needs the name 'abort' for itself; rename this symbol}}
func.func private @abort(%code: i32) {
  return
}
func.func private @reader(!const.memref<f32>)
func.func @caller(%c: !const.memref<f32>) {
  call @reader(%c) : (!const.memref<f32>) -> ()
  return
}

// -----

// expected-warning @+2 {{cannot guard the const memrefs inside argument #0 of 'nested'}}
// expected-warning @+1 {{cannot guard the const memrefs inside argument #1 of 'nested'}}
func.func private @nested(!const.memref<!const.memref<f32>>, memref<!const.memref<f32>>, !const.memref<memref<f32>>)
func.func @caller(%a: !const.memref<!const.memref<f32>>, %b: memref<!const.memref<f32>>,
                  %c: !const.memref<memref<f32>>) {
  call @nested(%a, %b, %c)
      : (!const.memref<!const.memref<f32>>, memref<!const.memref<f32>>, !const.memref<memref<f32>>) -> ()
  return
}
