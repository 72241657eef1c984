// A host passes its own OneShotBufferizationOptions; see test/lib/HostPasses.cpp.
// RUN: constmemref-test-opt %s --test-host-bufferize | FileCheck %s --implicit-check-not='memref.alloc('
// RUN: constmemref-test-opt %s --test-host-bufferize --const-to-llvm | %{run} | FileCheck %s --check-prefix=OUTPUT

// CHECK-LABEL: @both(
// CHECK-SAME: %[[T:.*]]: !const.memref<2xi32> {const.immutable, const.inferred}
// CHECK: %[[COPY:.*]] = memref.alloca()
// CHECK: memref.copy %{{.*}}, %[[COPY]] {test.host}
func.func private @both(%t: tensor<2xi32>, %i: index, %x: i32) {
  %new = tensor.insert %x into %t[%i] : tensor<2xi32>
  %a = tensor.extract %t[%i] : tensor<2xi32>
  %b = tensor.extract %new[%i] : tensor<2xi32>
  vector.print %a : i32
  vector.print %b : i32
  return
}

// OUTPUT: 1
// OUTPUT-NEXT: 5
func.func @main() {
  %t = arith.constant dense<1> : tensor<2xi32>
  %i = arith.constant 0 : index
  %x = arith.constant 5 : i32
  call @both(%t, %i, %x) : (tensor<2xi32>, index, i32) -> ()
  return
}
