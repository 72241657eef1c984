// RUN: constmemref-test-opt %s --test-const-signatures --const-verify=strict | FileCheck %s --implicit-check-not=unrealized

// CHECK: @read(%arg0: !const.memref<4xf32>)
// CHECK-NEXT: const.borrow %arg0
func.func private @read(%m: memref<4xf32>) -> f32 {
  %x = affine.load %m[0] : memref<4xf32>
  return %x : f32
}

// CHECK: %[[C:.*]] = const.cast
// CHECK-NEXT: call @read(%[[C]])
func.func @main() -> f32 {
  %m = memref.alloca() : memref<4xf32>
  %x = call @read(%m) : (memref<4xf32>) -> f32
  return %x : f32
}
