// RUN: constmemref-opt %s --const-verify --verify-diagnostics

memref.global "private" constant @table : memref<4xf32> = dense<1.0>

func.func private @get() -> memref<4xf32> {
  // expected-note @+1 {{the memory is the constant global @table}}
  %g = memref.get_global @table : memref<4xf32>
  return %g : memref<4xf32>
}
func.func private @identity(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}
func.func private @inner(%m: memref<4xf32>, %x: f32) {
  // expected-note @+1 {{'affine.store' writes to it}}
  affine.store %x, %m[0] : memref<4xf32>
  return
}
func.func private @outer(%m: memref<4xf32>, %x: f32) {
  // expected-note @+1 {{the reference is passed on to @inner here}}
  call @inner(%m, %x) : (memref<4xf32>, f32) -> ()
  return
}

func.func @main(%x: f32) {
  // expected-note @+1 {{the reference comes from @get here}}
  %g = call @get() : () -> memref<4xf32>
  %slot = memref.alloca() : memref<memref<4xf32>>
  // expected-note @+1 {{the reference is stored here}}
  memref.store %g, %slot[] : memref<memref<4xf32>>
  %m = memref.load %slot[] : memref<memref<4xf32>>
  // expected-note @+1 {{this call hands the reference back}}
  %same = call @identity(%m) : (memref<4xf32>) -> memref<4xf32>
  // expected-error @+2 {{'func.call' passes read-only memory to @outer, which writes to it (rule C3)}}
  // expected-note @+1 {{write to a copy made by 'const.clone', or make the memory mutable at its origin}}
  call @outer(%same, %x) : (memref<4xf32>, f32) -> ()
  return
}
