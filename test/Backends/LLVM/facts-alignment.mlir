// Alignment follows the target's data layout, however the module states it.
// RUN: constmemref-opt %s --split-input-file --const-to-llvm | FileCheck %s

// CHECK: @default({{.*}}llvm.align = 8
func.func @default(%m: !const.memref<2xi64> {const.immutable}) { return }

// -----

// CHECK: @layout({{.*}}llvm.align = 4 {{.*}}llvm.align = 4 {{.*}}llvm.align = 2
module attributes {llvm.data_layout = "e-p:32:32-f64:32:64-S128"} {
  func.func @layout(%a: !const.memref<2xi64> {const.immutable}, %b: !const.memref<2xf64> {const.immutable},
                    %c: !const.memref<2xf16> {const.immutable}) { return }
}

// -----

// CHECK: @triple({{.*}}llvm.align = 4
module attributes {llvm.target_triple = "i386-unknown-linux-gnu"} {
  func.func @triple(%m: !const.memref<2xi64> {const.immutable}) { return }
}

// -----

// CHECK: @wide_triple({{.*}}llvm.align = 8
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  func.func @wide_triple(%m: !const.memref<2xi64> {const.immutable}) { return }
}

// -----

// CHECK: @unknown_triple({{.*}}llvm.align = 4
module attributes {llvm.target_triple = "acme"} {
  func.func @unknown_triple(%m: !const.memref<2xi64> {const.immutable}) { return }
}

// -----

// CHECK: @nested({{.*}}llvm.align = 1
module attributes {llvm.data_layout = "e-i32:8"} {
  module {
    func.func @nested(%m: !const.memref<2xi32> {const.immutable}) { return }
  }
}
