// An unreachable block may hold a cycle of casts. No walk through casts may hang.
// RUN: constmemref-opt %s --const-verify --const-infer --const-legalize-casts | FileCheck %s
// RUN: constmemref-opt %s --const-elide-clones | FileCheck %s
// RUN: constmemref-opt %s --const-bufferize | FileCheck %s --check-prefix=BUFFERIZED
// RUN: constmemref-opt %s --const-print-analysis | FileCheck %s

// CHECK-LABEL: @cycles
// CHECK: memref.cast
// BUFFERIZED: @cycles
// BUFFERIZED-NOT: cast
func.func private @read(%c: !const.memref<?xi32> {const.immutable}, %m: memref<4xi32>)
func.func @cycles() {
  return
^unreachable:
  %m = memref.cast %m : memref<4xi32> to memref<4xi32>
  %c = const.cast %m : memref<4xi32> to !const.memref<4xi32>
  %copy = const.clone %c : !const.memref<4xi32> to memref<4xi32>
  %a = const.cast %b : !const.memref<?xi32> to !const.memref<4xi32>
  %b = const.cast %a : !const.memref<4xi32> to !const.memref<?xi32>
  %beside = const.cast %a : !const.memref<4xi32> to !const.memref<?xi32>
  %other = const.clone %beside : !const.memref<?xi32> to memref<4xi32>
  %t = tensor.cast %t : tensor<4xi32> to tensor<4xi32>
  %view = const.cast %own : memref<4xi32> to !const.memref<4xi32>
  %own = const.clone %view : !const.memref<4xi32> to memref<4xi32>
  memref.dealloc %own : memref<4xi32>
  call @read(%beside, %m) : (!const.memref<?xi32>, memref<4xi32>) -> ()
  return
}
