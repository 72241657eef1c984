// REQUIRES: mlir-22
// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: mlir-opt %s --allow-unregistered-dialect --canonicalize | not grep all_reduce

// Upstream folds a reduction over no axis to its input. So the result may be freed, like a
// `bufferization.clone`, but not written.

shard.grid @line(shape = 4)

func.func @reduce(%in: memref<2xi32> {const.readonly}, %own: memref<2xi32>) {
  %sum = shard.all_reduce %in on @line : memref<2xi32> -> memref<2xi32>
  memref.copy %sum, %own : memref<2xi32> to memref<2xi32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.copy' writes to read-only memory (rule C3)
  memref.copy %own, %sum : memref<2xi32> to memref<2xi32>
  memref.dealloc %sum : memref<2xi32>
  return
}
