// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

memref.global "private" @state : memref<4xf32> = dense<0.0>
memref.global "private" @other : memref<4xf32> = dense<0.0>

func.func private @copy(%from: !const.memref<4xf32> {const.immutable}, %to: memref<4xf32>) {
  %b = const.borrow %from : !const.memref<4xf32>
  memref.copy %b, %to : memref<4xf32> to memref<4xf32>
  return
}
func.func private @copy_half(%from: memref<2xf32, strided<[1]>> {const.readonly, const.immutable}, %to: memref<2xf32, strided<[1], offset: ?>>) {
  memref.copy %from, %to : memref<2xf32, strided<[1]>> to memref<2xf32, strided<[1], offset: ?>>
  return
}
func.func private @read(%from: !const.memref<4xf32> {const.immutable}) {
  return
}

func.func @locals(%p: i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %c = const.cast %a : memref<4xf32> to !const.memref<4xf32>
  call @copy(%c, %b) : (!const.memref<4xf32>, memref<4xf32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @copy as immutable, but it overlaps argument #1, which the callee may change (rule C7)
  call @copy(%c, %a) : (!const.memref<4xf32>, memref<4xf32>) -> ()
  %either = arith.select %p, %a, %b : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @copy as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @copy(%c, %either) : (!const.memref<4xf32>, memref<4xf32>) -> ()
  return
}

func.func @halves(%m: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %low = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  %high = memref.subview %m[%c2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
  %middle = memref.subview %m[%c1] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
  call @copy_half(%low, %high) : (memref<2xf32, strided<[1]>>, memref<2xf32, strided<[1], offset: ?>>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @copy_half as immutable, but it overlaps argument #1, which the callee may change (rule C7)
  call @copy_half(%low, %middle) : (memref<2xf32, strided<[1]>>, memref<2xf32, strided<[1], offset: ?>>) -> ()
  return
}

func.func @arguments(%c: !const.memref<4xf32>, %promised: !const.memref<4xf32> {const.immutable}, %m: memref<4xf32>) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @copy as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @copy(%c, %m) : (!const.memref<4xf32>, memref<4xf32>) -> ()
  call @copy(%promised, %m) : (!const.memref<4xf32>, memref<4xf32>) -> ()
  call @read(%c) : (!const.memref<4xf32>) -> ()
  return
}

// Every call of this function keeps the two apart.
func.func private @wrapper(%c: !const.memref<4xf32>, %m: memref<4xf32>) {
  call @copy(%c, %m) : (!const.memref<4xf32>, memref<4xf32>) -> ()
  return
}
func.func @ping_pong() {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %ca = const.cast %a : memref<4xf32> to !const.memref<4xf32>
  %cb = const.cast %b : memref<4xf32> to !const.memref<4xf32>
  call @wrapper(%ca, %b) : (!const.memref<4xf32>, memref<4xf32>) -> ()
  call @wrapper(%cb, %a) : (!const.memref<4xf32>, memref<4xf32>) -> ()
  return
}

func.func private @save(%from: !const.memref<4xf32> {const.immutable}) {
  %state = memref.get_global @state : memref<4xf32>
  %b = const.borrow %from : !const.memref<4xf32>
  memref.copy %b, %state : memref<4xf32> to memref<4xf32>
  return
}
func.func @globals() {
  %state = const.get_global @state : !const.memref<4xf32>
  %other = const.get_global @other : !const.memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @save as immutable, but the callee changes that global (rule C7)
  call @save(%state) : (!const.memref<4xf32>) -> ()
  call @save(%other) : (!const.memref<4xf32>) -> ()
  return
}

func.func private @keep(memref<4xf32>)
func.func private @external(!const.memref<4xf32> {const.immutable})
func.func @escaped() {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %ca = const.cast %a : memref<4xf32> to !const.memref<4xf32>
  %cb = const.cast %b : memref<4xf32> to !const.memref<4xf32>
  call @keep(%a) : (memref<4xf32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @external as immutable, but the callee may change it through a global or an escaped reference (rule C7)
  call @external(%ca) : (!const.memref<4xf32>) -> ()
  call @external(%cb) : (!const.memref<4xf32>) -> ()
  return
}

func.func @asynchronous(%x: f32) {
  %a = memref.alloc() : memref<4xf32>
  %c = const.cast %a : memref<4xf32> to !const.memref<4xf32>
  call @read(%c) : (!const.memref<4xf32>) -> ()
  %token = async.execute {
    linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
    async.yield
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%c) : (!const.memref<4xf32>) -> ()
  async.await %token : !async.token
  call @read(%c) : (!const.memref<4xf32>) -> ()
  return
}

func.func @parallel(%x: f32) {
  %shared = memref.alloc() : memref<4xf32>
  %c = const.cast %shared : memref<4xf32> to !const.memref<4xf32>
  scf.forall (%i) in (4) {
    %own = memref.alloca() : memref<4xf32>
    memref.store %x, %own[%i] : memref<4xf32>
    %view = const.cast %own : memref<4xf32> to !const.memref<4xf32>
    func.call @read(%view) : (!const.memref<4xf32>) -> ()
    memref.store %x, %shared[%i] : memref<4xf32>
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
    func.call @read(%c) : (!const.memref<4xf32>) -> ()
  }
  return
}

func.func @double_buffering(%source: memref<4xf32>, %tags: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %c = const.cast %a : memref<4xf32> to !const.memref<4xf32>
  memref.dma_start %source[%c0], %a[%c0], %c1, %tags[%c1] : memref<4xf32>, memref<4xf32>, memref<2xi32>
  memref.dma_wait %tags[%c0], %c1 : memref<2xi32>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%c) : (!const.memref<4xf32>) -> ()
  memref.dma_wait %tags[%c1], %c1 : memref<2xi32>
  call @read(%c) : (!const.memref<4xf32>) -> ()
  return
}

func.func private @widen(%from: memref<2xf32, strided<[1]>> {const.readonly, const.immutable}, %to: memref<2xf32, strided<[1], offset: 2>>, %x: f32) {
  %all = memref.reinterpret_cast %to to offset: [0], sizes: [4], strides: [1] : memref<2xf32, strided<[1], offset: 2>> to memref<4xf32>
  linalg.fill ins(%x : f32) outs(%all : memref<4xf32>)
  return
}
func.func @widened_half(%m: memref<4xf32>, %x: f32) {
  %low = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  %high = memref.subview %m[2] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @widen as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @widen(%low, %high, %x) : (memref<2xf32, strided<[1]>>, memref<2xf32, strided<[1], offset: 2>>, f32) -> ()
  return
}
