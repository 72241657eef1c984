// The stock conversion would skip these and say nothing.
// RUN: not constmemref-opt %s --convert-to-emitc 2>&1 | grep "const reaches code generation"
// RUN: constmemref-opt %s --convert-to-llvm --split-input-file --verify-diagnostics
// RUN: constmemref-opt %s --const-erase --convert-to-llvm --split-input-file | FileCheck %s

// CHECK: llvm.func @signature
// expected-error @+2 {{const reaches code generation; run '--const-erase' first}}
// expected-error @+1 {{failed to legalize operation 'func.func'}}
func.func private @signature(memref<2x!const.memref<f32>>)

// -----

// CHECK: llvm.func @body
func.func @body(%m: memref<f32>) {
  // expected-error @+2 {{const reaches code generation; run '--const-erase' first}}
  // expected-error @+1 {{failed to legalize operation 'const.cast'}}
  %c = const.cast %m : memref<f32> to !const.memref<f32>
  return
}
