// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

memref.global "private" constant @table : memref<4xf32> = dense<1.0>

func.func private @identity(%c: !const.memref<4xf32>) -> !const.memref<4xf32> {
  return %c : !const.memref<4xf32>
}
func.func private @external(!const.memref<4xf32>) -> !const.memref<4xf32>
func.func private @remember(%c: !const.memref<4xf32>, %slot: memref<!const.memref<4xf32>>) {
  memref.store %c, %slot[] : memref<!const.memref<4xf32>>
  return
}

func.func @own_allocation() -> !const.memref<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %same = call @external(%c) : (!const.memref<4xf32>) -> !const.memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.return' returns a const view of memory that @own_allocation allocated; nobody could free it (rule C8)
  return %same : !const.memref<4xf32>
}
func.func @argument_or_static(%m: memref<4xf32>, %p: i1) -> !const.memref<4xf32> {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %g = const.get_global @table : !const.memref<4xf32>
  %either = arith.select %p, %c, %g : !const.memref<4xf32>
  %same = call @identity(%either) : (!const.memref<4xf32>) -> !const.memref<4xf32>
  return %same : !const.memref<4xf32>
}

func.func @frees_result(%c: !const.memref<4xf32>) {
  %r = call @identity(%c) : (!const.memref<4xf32>) -> !const.memref<4xf32>
  %m = builtin.unrealized_conversion_cast %r : !const.memref<4xf32> to memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.dealloc' frees read-only memory (rule C4)
  memref.dealloc %m : memref<4xf32>
  return
}

func.func @tensor_views(%t: tensor<4xf32>, %slot: memref<!const.memref<4xf32>>) -> (!const.memref<4xf32>, tensor<4xf32>) {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' stores a view of a tensor (rule C8)
  memref.store %view, %slot[] : memref<!const.memref<4xf32>>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes a view of a tensor to @remember, which stores it (rule C8)
  call @remember(%view, %slot) : (!const.memref<4xf32>, memref<!const.memref<4xf32>>) -> ()
  %same = call @identity(%view) : (!const.memref<4xf32>) -> !const.memref<4xf32>
  %value = const.to_tensor %same : !const.memref<4xf32> to tensor<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.return' returns a view of a tensor (rule C8)
  return %same, %value : !const.memref<4xf32>, tensor<4xf32>
}

func.func @stack(%slot: memref<!const.memref<4xf32>>) {
  %m = memref.alloca() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %local = memref.alloca() : memref<!const.memref<4xf32>>
  memref.store %c, %local[] : memref<!const.memref<4xf32>>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' lets a const view outlive its stack memory (rule C8)
  memref.store %c, %slot[] : memref<!const.memref<4xf32>>
  return
}

func.func @after_free(%i: index) {
  %m = memref.alloc() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %x = const.load %c[%i] : !const.memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'const.load' uses a const view after its memory was freed (rule C8)
  %y = const.load %c[%i] : !const.memref<4xf32>
  return
}

func.func @scopes() {
  %outer = memref.alloca() : memref<4xf32>
  %r:2 = memref.alloca_scope -> (!const.memref<4xf32>, !const.memref<4xf32>) {
    %inner = memref.alloca() : memref<4xf32>
    %a = const.cast %outer : memref<4xf32> to !const.memref<4xf32>
    %b = const.cast %inner : memref<4xf32> to !const.memref<4xf32>
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.alloca_scope.return' lets a const view outlive its stack memory (rule C8)
    memref.alloca_scope.return %a, %b : !const.memref<4xf32>, !const.memref<4xf32>
  }
  return
}

func.func @after_free_in_next_block(%m: memref<4xf32>, %i: index) -> f32 {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %view = memref.cast %m : memref<4xf32> to memref<?xf32>
  gpu.dealloc %view : memref<?xf32>
  cf.br ^next
^next:
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'const.load' uses a const view after its memory was freed (rule C8)
  %x = const.load %c[%i] : !const.memref<4xf32>
  return %x : f32
}
