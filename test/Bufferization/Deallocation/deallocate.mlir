// RUN: constmemref-opt %s --const-deallocate --const-verify=strict -o %t
// RUN: FileCheck %s < %t --implicit-check-not=memref.dealloc --implicit-check-not='{{bufferization\.(clone|dealloc)}}' --implicit-check-not=scaffold
// A second run finds every buffer freed.
// RUN: constmemref-opt %t --const-deallocate | FileCheck %s --implicit-check-not=memref.dealloc

memref.global "private" constant @table : memref<4xf32> = dense<1.0>
func.func private @use(memref<4xf32>)
func.func private @read(!const.memref<4xf32>)
func.func private @static() -> !const.memref<4xf32>

// CHECK-LABEL: @clone(
// CHECK: %[[OWN:.*]] = const.clone
// CHECK: call @use
// CHECK: memref.dealloc %[[OWN]]
func.func @clone() {
  %c = call @static() : () -> !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  call @use(%own) : (memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @leaves_as_const(
// CHECK: scf.if
// CHECK: call @read
// CHECK: scf.if
// CHECK: memref.dealloc
func.func @leaves_as_const(%b: i1, %c: !const.memref<4xf32>) {
  %r = scf.if %b -> !const.memref<4xf32> {
    %m = memref.alloc() : memref<4xf32>
    func.call @use(%m) : (memref<4xf32>) -> ()
    %view = const.cast %m : memref<4xf32> to !const.memref<4xf32>
    scf.yield %view : !const.memref<4xf32>
  } else {
    scf.yield %c : !const.memref<4xf32>
  }
  call @read(%r) : (!const.memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @returns_argument(
// CHECK-SAME: %[[M:.*]]: memref
// CHECK: memref.dealloc %alloc
// CHECK: return %[[M]]
func.func @returns_argument(%m: memref<4xf32>) -> memref<4xf32> {
  %scratch = memref.alloc() : memref<4xf32>
  call @use(%scratch) : (memref<4xf32>) -> ()
  return %m : memref<4xf32>
}
// CHECK-LABEL: @argument_or_new(
// CHECK: memref.dealloc
func.func @argument_or_new(%b: i1, %m: memref<4xf32>) -> memref<4xf32> {
  %new = memref.alloc() : memref<4xf32>
  %r = arith.select %b, %m, %new : memref<4xf32>
  return %r : memref<4xf32>
}

// CHECK-LABEL: @caller(
// CHECK: %[[R:.*]] = call @argument_or_new
// CHECK: %[[NEW:.*]] = arith.cmpi ne
// CHECK: %[[BASE:[a-z_]*]], {{.*}} = memref.extract_strided_metadata %[[R]]
// CHECK: scf.if %[[NEW]]
// CHECK-NEXT: memref.dealloc %[[BASE]]
func.func @caller(%b: i1, %m: memref<4xf32>) {
  %same = call @returns_argument(%m) : (memref<4xf32>) -> memref<4xf32>
  %r = call @argument_or_new(%b, %same) : (i1, memref<4xf32>) -> memref<4xf32>
  call @use(%r) : (memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @private_constant(
// CHECK-NEXT: memref.get_global
// CHECK-NEXT: return
func.func private @private_constant() -> memref<4xf32> {
  %g = memref.get_global @table : memref<4xf32>
  return %g : memref<4xf32>
}

// CHECK-LABEL: @public_constant(
// CHECK: bufferization.clone
func.func @public_constant() -> memref<4xf32> {
  %g = call @private_constant() : () -> memref<4xf32>
  return %g : memref<4xf32>
}

// CHECK-LABEL: @constant_or_new(
// CHECK: else
// CHECK: bufferization.clone
// CHECK: memref.dealloc
func.func @constant_or_new(%b: i1) -> memref<4xf32> {
  %r = scf.if %b -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    scf.yield %new : memref<4xf32>
  } else {
    %g = memref.get_global @table : memref<4xf32>
    scf.yield %g : memref<4xf32>
  }
  return %r : memref<4xf32>
}

// CHECK-LABEL: @release(
// CHECK-NEXT: memref.dealloc %{{[a-z0-9]*}} :
func.func private @release(%m: memref<4xf32>) {
  memref.dealloc %m : memref<4xf32>
  return
}

// CHECK-LABEL: @managed_by_the_program(
// CHECK-SAME: %{{.*}}: memref<memref<4xf32>>)
// CHECK: %[[FREED:.*]] = memref.alloc() : memref<4xf32>
// CHECK-COUNT-2: memref.alloc() : memref<4xf32>
// CHECK: %[[OURS:.*]] = memref.alloc() : memref<4xf32>
// CHECK: memref.dealloc %[[OURS]] :
// CHECK: memref.dealloc %[[FREED]] :
func.func @managed_by_the_program(%slot: memref<memref<4xf32>>) {
  %freed = memref.alloc() : memref<4xf32>
  %released = memref.alloc() : memref<4xf32>
  %stored = memref.alloc() : memref<4xf32>
  %ours = memref.alloc() : memref<4xf32>
  call @use(%freed) : (memref<4xf32>) -> ()
  call @use(%ours) : (memref<4xf32>) -> ()
  call @release(%released) : (memref<4xf32>) -> ()
  memref.store %stored, %slot[] : memref<memref<4xf32>>
  memref.dealloc %freed : memref<4xf32>
  return
}
