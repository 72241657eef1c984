// RUN: not constmemref-opt %s --const-verify=strict 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

memref.global "private" constant @table : memref<4xf32> = dense<1.0>
memref.global "private" @hidden : memref<memref<4xf32>> = uninitialized
memref.global @visible : memref<memref<4xf32>> = uninitialized

func.func private @put(%m: memref<4xf32>, %slot: memref<memref<4xf32>>) {
  memref.store %m, %slot[] : memref<memref<4xf32>>
  return
}
func.func private @clear_contents(%slot: memref<memref<4xf32>>, %x: f32) {
  %m = memref.load %slot[] : memref<memref<4xf32>>
  affine.store %x, %m[0] : memref<4xf32>
  return
}
func.func private @external(memref<memref<4xf32>> {const.readonly})

func.func @through_calls(%m: memref<4xf32>, %x: f32) {
  %g = memref.get_global @table : memref<4xf32>
  %a = memref.alloca() : memref<memref<4xf32>>
  %b = memref.alloca() : memref<memref<4xf32>>
  call @put(%g, %a) : (memref<4xf32>, memref<memref<4xf32>>) -> ()
  call @put(%m, %b) : (memref<4xf32>, memref<memref<4xf32>>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @clear_contents, which writes to it (rule C3)
  call @clear_contents(%a, %x) : (memref<memref<4xf32>>, f32) -> ()
  call @clear_contents(%b, %x) : (memref<memref<4xf32>>, f32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to the external function @external, which may change it (rule C5)
  call @external(%a) : (memref<memref<4xf32>>) -> ()
  return
}

func.func @through_a_copy(%x: f32) {
  %g = memref.get_global @table : memref<4xf32>
  %a = memref.alloca() : memref<memref<4xf32>>
  %b = memref.alloca() : memref<memref<4xf32>>
  %alias = memref.cast %a : memref<memref<4xf32>> to memref<memref<4xf32>>
  memref.store %g, %alias[] : memref<memref<4xf32>>
  memref.copy %a, %b : memref<memref<4xf32>> to memref<memref<4xf32>>
  %m = memref.load %b[] : memref<memref<4xf32>>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %m[0] : memref<4xf32>
  return
}

// Constness is shallow, and adding it to a view leaves the original mutable.
func.func @shallow(%c: !const.memref<memref<4xf32>>, %slot: memref<memref<4xf32>>, %x: f32) {
  %m = const.load %c[] : !const.memref<memref<4xf32>>
  affine.store %x, %m[0] : memref<4xf32>
  %deep = const.cast %slot : memref<memref<4xf32>> to !const.memref<!const.memref<4xf32>>
  %n = memref.load %slot[] : memref<memref<4xf32>>
  affine.store %x, %n[0] : memref<4xf32>
  return
}

func.func @loses_element_const(%slot: memref<!const.memref<4xf32>>, %x: f32) {
  %local = memref.alloca() : memref<!const.memref<4xf32>>
  %c = memref.load %slot[] : memref<!const.memref<4xf32>>
  memref.store %c, %local[] : memref<!const.memref<4xf32>>
  %loose = builtin.unrealized_conversion_cast %local : memref<!const.memref<4xf32>> to memref<memref<4xf32>>
  %m = memref.load %loose[] : memref<memref<4xf32>>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %m[0] : memref<4xf32>
  return
}

func.func @callers_memory(%slot: memref<memref<4xf32>>) {
  %g = memref.get_global @table : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' stores read-only memory as a mutable memref, which the callers of @callers_memory may write (rule C5)
  memref.store %g, %slot[] : memref<memref<4xf32>>
  return
}

func.func @globals() {
  %g = memref.get_global @table : memref<4xf32>
  %hidden = memref.get_global @hidden : memref<memref<4xf32>>
  memref.store %g, %hidden[] : memref<memref<4xf32>>
  %visible = memref.get_global @visible : memref<memref<4xf32>>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' leaves a reference to read-only memory where it cannot be followed (rule C5)
  memref.store %g, %visible[] : memref<memref<4xf32>>
  return
}
func.func @uses_global(%x: f32) {
  %hidden = memref.get_global @hidden : memref<memref<4xf32>>
  %m = memref.load %hidden[] : memref<memref<4xf32>>
  %y = affine.load %m[0] : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %m[0] : memref<4xf32>
  return
}

memref.global "private" @parked : memref<memref<4xf32>> = uninitialized
func.func private @park(%m: memref<4xf32>) {
  %slot = memref.get_global @parked : memref<memref<4xf32>>
  memref.store %m, %slot[] : memref<memref<4xf32>>
  return
}
func.func @through_a_setter(%r: memref<4xf32> {const.readonly}, %x: f32) {
  %g = memref.get_global @table : memref<4xf32>
  call @park(%g) : (memref<4xf32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @park, which lets it escape (rule C5)
  call @park(%r) : (memref<4xf32>) -> ()
  %slot = memref.get_global @parked : memref<memref<4xf32>>
  %m = memref.load %slot[] : memref<memref<4xf32>>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %m[0] : memref<4xf32>
  return
}
