// RUN: constmemref-opt %s --split-input-file --const-legalize-casts=on-write=copy --verify-diagnostics

func.func @shapes(%m: memref<4xf32>) {
  // expected-error @+1 {{cannot cast 'memref<4xf32>' to '!const.memref<8xf32>': the shapes, layouts, elements or memory spaces cannot match}}
  %c = builtin.unrealized_conversion_cast %m : memref<4xf32> to !const.memref<8xf32>
  return
}

// -----

// expected-error @+1 {{cannot copy read-only memory as 'memref<4xf32, strided<[2]>>': a clone is ranked and has the identity layout}}
func.func @layout(%r: memref<4xf32, strided<[2]>> {const.readonly}, %x: f32) {
  // expected-note @+1 {{'affine.store' writes to it}}
  affine.store %x, %r[0] : memref<4xf32, strided<[2]>>
  return
}

// -----

// expected-remark @+1 {{copied read-only memory}}
func.func @dynamic_layout(%r: memref<4xf32, strided<[?]>> {const.readonly}, %x: f32) {
  // expected-note @+1 {{'affine.store' writes to it}}
  affine.store %x, %r[0] : memref<4xf32, strided<[?]>>
  return
}

// -----

// expected-remark @+2 {{copied read-only memory}}
// expected-note @+1 {{the memory is obtained here}}
func.func @returned_as_const(%r: memref<4xf32> {const.readonly}, %x: f32) -> !const.memref<4xf32> {
  // expected-note @+1 {{'affine.store' writes to it}}
  affine.store %x, %r[0] : memref<4xf32>
  %c = const.cast %r : memref<4xf32> to !const.memref<4xf32>
  // expected-error @+2 {{'func.return' returns a const view of memory that @returned_as_const allocated; nobody could free it (rule C8)}}
  // expected-note @+1 {{a const result never owns its memory}}
  return %c : !const.memref<4xf32>
}
