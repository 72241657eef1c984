// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t
// RUN: constmemref-opt %s --const-bufferize=function-boundary-type-conversion=identity-layout-map --const-deallocate | FileCheck %s
// CHECK-LABEL: func.func private @kernel
// CHECK-NOT: alloc
// CHECK: return

// x[at[k]] += by[k]: a sparse update of a dense tensor, in O(nnz) and with value semantics.
// prints: 11 1 21
// copies: 0
func.func private @kernel(%at: tensor<2xi32>, %by: tensor<2xf32>, %x: tensor<1024xf32>) -> tensor<1024xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nnz = arith.constant 2 : index
  %view = const.from_tensor %x : tensor<1024xf32> to !const.memref<1024xf32>
  %own = const.clone %view : !const.memref<1024xf32> to memref<1024xf32>
  scf.for %k = %c0 to %nnz step %c1 {
    %position = tensor.extract %at[%k] : tensor<2xi32>
    %i = arith.index_cast %position : i32 to index
    %delta = tensor.extract %by[%k] : tensor<2xf32>
    %old = memref.load %own[%i] : memref<1024xf32>
    %new = arith.addf %old, %delta : f32
    memref.store %new, %own[%i] : memref<1024xf32>
  }
  %done = const.cast %own : memref<1024xf32> to !const.memref<1024xf32>
  %result = const.to_tensor %done : !const.memref<1024xf32> to tensor<1024xf32>
  return %result : tensor<1024xf32>
}

func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %c900 = arith.constant 900 : index
  %at = arith.constant dense<[5, 900]> : tensor<2xi32>
  %by = arith.constant dense<[10.0, 20.0]> : tensor<2xf32>
  %one = call @ext_one() : () -> f32
  %x = tensor.splat %one : tensor<1024xf32>
  %y = call @kernel(%at, %by, %x) : (tensor<2xi32>, tensor<2xf32>, tensor<1024xf32>) -> tensor<1024xf32>
  %a = tensor.extract %y[%c5] : tensor<1024xf32>
  %b = tensor.extract %y[%c6] : tensor<1024xf32>
  %c = tensor.extract %y[%c900] : tensor<1024xf32>
  vector.print %a : f32
  vector.print %b : f32
  vector.print %c : f32
  return
}
