// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

memref.global "private" constant @table : memref<4xf32> = dense<1.0>

func.func private @release(%m: memref<4xf32>) {
  memref.dealloc %m : memref<4xf32>
  return
}
func.func private @release_if(%m: memref<4xf32>, %owned: i1) {
  bufferization.dealloc (%m : memref<4xf32>) if (%owned)
  return
}
func.func private @duplicate(%m: memref<4xf32>) -> memref<4xf32> {
  %copy = bufferization.clone %m : memref<4xf32> to memref<4xf32>
  return %copy : memref<4xf32>
}

func.func @calls(%m: memref<4xf32>, %p: i1) {
  %g = memref.get_global @table : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @release, which frees it (rule C4)
  call @release(%g) : (memref<4xf32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @release_if, which frees it (rule C4)
  call @release_if(%g, %p) : (memref<4xf32>, i1) -> ()
  %false = arith.constant false
  call @release_if(%g, %false) : (memref<4xf32>, i1) -> ()
  %either = arith.select %p, %g, %m : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes read-only memory to @release_if, which may free it (rule C4)
  call @release_if(%either, %p) : (memref<4xf32>, i1) -> ()
  %copy = call @duplicate(%g) : (memref<4xf32>) -> memref<4xf32>
  call @release(%copy) : (memref<4xf32>) -> ()
  return
}

func.func @selects(%r: memref<4xf32> {const.readonly}, %m: memref<4xf32>, %p: i1, %q: i1) {
  %v = arith.select %p, %m, %r : memref<4xf32>
  bufferization.dealloc (%v : memref<4xf32>) if (%p)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'bufferization.dealloc' may free read-only memory, unless its condition rules that out (rule C4)
  bufferization.dealloc (%v : memref<4xf32>) if (%q)
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'bufferization.dealloc' frees read-only memory (rule C4)
  bufferization.dealloc (%r : memref<4xf32>) if (%q)
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.dealloc' frees read-only memory (rule C4)
  memref.dealloc %v : memref<4xf32>
  return
}

func.func @loops(%r: memref<4xf32> {const.readonly}, %n: index) {
  %false = arith.constant false
  %true = arith.constant true
  %last:3 = scf.for %i = %n to %n step %n iter_args(%old = %r, %owned = %false, %wrong = %true) -> (memref<4xf32>, i1, i1) {
    bufferization.dealloc (%old : memref<4xf32>) if (%owned)
    %new = memref.alloc() : memref<4xf32>
    scf.yield %new, %true, %true : memref<4xf32>, i1, i1
  }
  bufferization.dealloc (%last#0 : memref<4xf32>) if (%last#1)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'bufferization.dealloc' may free read-only memory, unless its condition rules that out (rule C4)
  bufferization.dealloc (%last#0 : memref<4xf32>) if (%last#2)
  return
}

// The flag that picked the value is that of the round before.
func.func @stale_flag(%r: memref<4xf32> {const.readonly}, %m: memref<4xf32>, %flags: memref<?xi1>, %n: index) {
  scf.for %i = %n to %n step %n iter_args(%old = %m) -> memref<4xf32> {
    %p = memref.load %flags[%i] : memref<?xi1>
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'bufferization.dealloc' may free read-only memory, unless its condition rules that out (rule C4)
    bufferization.dealloc (%old : memref<4xf32>) if (%p)
    %new = arith.select %p, %m, %r : memref<4xf32>
    scf.yield %new : memref<4xf32>
  }
  return
}

func.func @branches(%r: memref<4xf32> {const.readonly}, %m: memref<4xf32>, %p: i1) {
  cf.cond_br %p, ^join(%m : memref<4xf32>), ^join(%r : memref<4xf32>)
^join(%v: memref<4xf32>):
  cf.cond_br %p, ^right, ^wrong
^right:
  memref.dealloc %v : memref<4xf32>
  return
^wrong:
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'memref.dealloc' may free read-only memory, unless its condition rules that out (rule C4)
  memref.dealloc %v : memref<4xf32>
  return
}
