// RUN: constmemref-opt %s --split-input-file --const-to-llvm --verify-diagnostics -o /dev/null

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
// expected-error @below {{cannot lower a tensor with a sparse encoding; run the sparsifier first}}
func.func private @sparse(tensor<3x4xf32, #CSR>)

// -----

func.func private @dense(tensor<3x4xf32>)

// -----

func.func @overlapping(%t: tensor<4xf32>, %i: index) -> f32 {
  // expected-error @below {{cannot copy into 'memref<4xf32, strided<[-1], offset: 3>>', whose layout is reversed or overlaps itself}}
  // expected-error @below {{failed to bufferize op}}
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32, strided<[-1], offset: 3>>
  %x = const.load %view[%i] : !const.memref<4xf32, strided<[-1], offset: 3>>
  return %x : f32
}

// -----

func.func @unranked_needs_copy(%c: !const.memref<*xf32>) -> tensor<*xf32> {
  // expected-error @below {{cannot copy the unranked 'memref<*xf32>'}}
  %t = const.to_tensor %c : !const.memref<*xf32> to tensor<*xf32>
  return %t : tensor<*xf32>
}

// -----

func.func private @printMemrefF32(!const.memref<*xf32>)
func.func @unranked(%t: tensor<*xf32>) {
  %view = const.from_tensor %t : tensor<*xf32> to !const.memref<*xf32>
  call @printMemrefF32(%view) : (!const.memref<*xf32>) -> ()
  return
}

// -----

memref.global "private" @state : memref<4xf32> = dense<1.0>
// expected-warning @below {{result 0 is never freed, because callers cannot tell when it is a new buffer}}
func.func @global_or_new(%b: i1, %t: tensor<4xf32>) -> memref<4xf32> {
  %g = memref.get_global @state : memref<4xf32>
  %m = memref.alloc() : memref<4xf32>
  %r = arith.select %b, %g, %m : memref<4xf32>
  return %r : memref<4xf32>
}

// -----

#tiled = affine_map<(i) -> (i floordiv 2 + (i mod 2) * 2)>
func.func private @part(%bytes: memref<32xi8>) -> memref<4xf32> {
  %c16 = arith.constant 16 : index
  %part = memref.view %bytes[%c16][] : memref<32xi8> to memref<4xf32>
  return %part : memref<4xf32>
}
func.func private @any(memref<4xf32, #tiled>) -> tensor<4xf32>

func.func @no_allocated_pointer(%m: memref<4xf32, #tiled>, %t: tensor<4xf32>) {
  // expected-error @below {{cannot tell whether a 'memref.view' is part of 'memref<4xf32, affine_map<(d0) -> (d0 floordiv 2 + (d0 mod 2) * 2)>>'}}
  %r = call @any(%m) : (memref<4xf32, #tiled>) -> tensor<4xf32>
  return
}
