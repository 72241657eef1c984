// Each of these passes miscompiles the program if it cannot see through a cast.
// They run on typed IR here, as in a host that does not wrap them.

// DEFINE: %{host} = mlir-opt --load-dialect-plugin=%{plugin}
// DEFINE: %{check} = | constmemref-opt --const-to-llvm | %{run} | FileCheck %s
// REQUIRES: mlir-22
// RUN: %{host} %s %{check}
// RUN: %{host} %s --cse %{check}
// RUN: %{host} %s --buffer-loop-hoisting %{check}
// RUN: %{host} %s --canonicalize --cse --affine-loop-fusion %{check}
// RUN: constmemref-opt %s --const-legalize-casts | %{host} --affine-loop-fusion %{check}
// RUN: %{host} %s --canonicalize --affine-loop-invariant-code-motion %{check}
// RUN: constmemref-opt %s --const-legalize-casts | %{host} --affine-loop-invariant-code-motion %{check}
// RUN: %{host} %s --optimize-allocation-liveness | FileCheck %s --check-prefix=LIVE
// RUN: %{host} %s --promote-buffers-to-stack | FileCheck %s --check-prefix=STACK
// RUN: %{host} %s --canonicalize --affine-parallelize | FileCheck %s --check-prefix=SERIAL

func.func private @first(%c: !const.memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %x = const.load %c[%c0] : !const.memref<4xf32>
  return %x : f32
}

// LIVE-LABEL: func.func private @two_loads
// LIVE: const.load
// LIVE: const.load
// LIVE: memref.dealloc
func.func private @two_loads(%one: f32, %two: f32) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  memref.store %one, %m[%c0] : memref<4xf32>
  %x = const.load %c[%c0] : !const.memref<4xf32>
  memref.store %two, %m[%c0] : memref<4xf32>
  %y = const.load %c[%c0] : !const.memref<4xf32>
  vector.print %x : f32
  vector.print %y : f32
  memref.dealloc %m : memref<4xf32>
  return
}

// Each round reads the buffer of the round before.
// STACK-LABEL: func.func private @carried
// STACK: scf.for
// STACK-NEXT: memref.alloc()
func.func private @carried(%start: !const.memref<4xf32>, %one: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %start) -> !const.memref<4xf32> {
    %m = memref.alloc() : memref<4xf32>
    memref.store %one, %m[%c0] : memref<4xf32>
    %x = const.load %old[%c0] : !const.memref<4xf32>
    %y = arith.addf %x, %x : f32
    memref.store %y, %m[%c0] : memref<4xf32>
    %new = const.cast %m : memref<4xf32> to !const.memref<4xf32>
    scf.yield %new : !const.memref<4xf32>
  }
  %r = const.load %last[%c0] : !const.memref<4xf32>
  vector.print %r : f32
  return
}

// SERIAL-LABEL: func.func private @prefix_sum
// SERIAL: affine.for
func.func private @prefix_sum(%m: memref<4xf32>) {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %b = const.borrow %c : !const.memref<4xf32>
  affine.for %i = 1 to 4 {
    %x = affine.load %b[%i - 1] : memref<4xf32>
    %y = affine.load %b[1] : memref<4xf32>
    %sum = arith.addf %x, %y : f32
    affine.store %sum, %m[%i] : memref<4xf32>
  }
  %r = affine.load %m[3] : memref<4xf32>
  vector.print %r : f32
  return
}

func.func private @call_between_loops(%m: memref<4xf32>, %out: memref<4xf32>, %x: f32) -> f32 {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i] : memref<4xf32>
  }
  %r = call @first(%c) : (!const.memref<4xf32>) -> f32
  affine.for %i = 0 to 4 {
    %y = affine.load %m[%i] : memref<4xf32>
    affine.store %y, %out[%i] : memref<4xf32>
  }
  return %r : f32
}

memref.global "private" @input : memref<4xf32> = dense<1.0>
memref.global "private" @output : memref<4xf32> = dense<0.0>

func.func @main() {
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %m = memref.get_global @input : memref<4xf32>
  %out = memref.get_global @output : memref<4xf32>
  %c = const.get_global @input : !const.memref<4xf32>
  // CHECK: {{^}}1{{$}}
  // CHECK-NEXT: {{^}}2{{$}}
  call @two_loads(%one, %two) : (f32, f32) -> ()
  // CHECK-NEXT: {{^}}8{{$}}
  call @carried(%c, %one) : (!const.memref<4xf32>, f32) -> ()
  // CHECK-NEXT: {{^}}6{{$}}
  call @prefix_sum(%m) : (memref<4xf32>) -> ()
  // CHECK-NEXT: {{^}}2{{$}}
  %r = call @call_between_loops(%m, %out, %two) : (memref<4xf32>, memref<4xf32>, f32) -> f32
  vector.print %r : f32
  return
}
