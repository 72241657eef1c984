// What cannot be bufferized gets a located error, and its near twin gets none.
// RUN: constmemref-opt %s --split-input-file --const-bufferize --verify-diagnostics -o /dev/null

func.func @tosa(%t: tensor<4xf32>) -> tensor<4xf32> {
  %unused = tosa.exp %t : (tensor<4xf32>) -> tensor<4xf32>
  // expected-error @below {{'tosa.abs' op was not bufferized; run '--tosa-to-linalg-pipeline' first}}
  %0 = tosa.abs %t : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @elementwise(%t: tensor<4xf32>, %p: i1) -> tensor<4xf32> {
  %twin = arith.select %p, %t, %t : tensor<4xf32>
  // expected-error @below {{'arith.addf' op was not bufferized; run '--convert-elementwise-to-linalg' first}}
  %0 = arith.addf %t, %twin : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @affine(%t: tensor<4xf32>) -> tensor<4xf32> {
  affine.for %i = 0 to 4 {
    %x = tensor.extract %t[%i] : tensor<4xf32>
    vector.print %x : f32
  }
  // expected-error @below {{'affine.for' op was not bufferized; run '--lower-affine' first}}
  %0 = affine.for %i = 0 to 4 iter_args(%carried = %t) -> tensor<4xf32> {
    affine.yield %carried : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

// -----

// The body of a module is a graph region.
%i = arith.constant 0 : index
%x = arith.constant 1.0 : f32
%empty = tensor.empty() : tensor<4xf32>
%twin = tensor.insert %x into %empty[%i] : tensor<4xf32>
// expected-error @below {{'tensor.insert' op uses a tensor before it is defined, so it cannot be bufferized}}
%cycle = tensor.insert %x into %cycle[%i] : tensor<4xf32>

// -----

ml_program.global private mutable @twin(dense<1> : tensor<4xi32>) : tensor<4xi32>
// expected-error @below {{cannot bufferize a global of type 'tensor<?xi32>'; it needs a static shape, and elements that a memref can hold}}
ml_program.global private mutable @dynamic(dense<1> : tensor<4xi32>) : tensor<?xi32>

// -----

ml_program.global private mutable @twin(#ml_program.extern<tensor<4xi32>>) : tensor<4xi32>
// expected-error @below {{the initial value must be the elements of a 'tensor<4xi32>'}}
ml_program.global private mutable @other(dense<1> : tensor<2xi32>) : tensor<4xi32>

// -----

module @inner {
  ml_program.global public @weights(dense<1> : tensor<4xi32>) : tensor<4xi32>
  func.func @twin() -> tensor<4xi32> {
    %0 = ml_program.global_load_const @weights : tensor<4xi32>
    return %0 : tensor<4xi32>
  }
}
func.func @outside() -> tensor<4xi32> {
  // expected-error @below {{'ml_program.global_load_const' op cannot be bufferized unless its global is in the same module}}
  %0 = ml_program.global_load_const @inner::@weights : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

ml_program.global private mutable @state(dense<1> : tensor<4xi32>) : tensor<4xi32>
func.func @tokens() -> tensor<4xi32> {
  %twin = ml_program.global_load @state : tensor<4xi32>
  // expected-error @below {{'ml_program.global_load_graph' op cannot be bufferized; use the form without ordering tokens}}
  %0, %token = ml_program.global_load_graph @state ordering(() -> !ml_program.token) : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

func.func @no_restrict(%m: memref<4xf32>, %other: memref<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %twin = bufferization.to_tensor %other restrict : memref<4xf32> to tensor<4xf32>
  // expected-error @below {{'bufferization.to_tensor' op needs 'restrict'; or run '--const-legalize-casts' first}}
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  cf.br ^next(%t : tensor<4xf32>)
^next(%same: tensor<4xf32>):
  return %same, %twin : tensor<4xf32>, tensor<4xf32>
}

// -----

func.func @endless() {
  scf.execute_region {
    scf.yield
  }
  // expected-error @below {{'scf.execute_region' op cannot be bufferized without an 'scf.yield'}}
  scf.execute_region {
    cf.br ^again
  ^again:
    cf.br ^again
  }
  return
}

// -----

// A copy cannot help a write that has to reach the buffer of its destination.
func.func @twin(%source: tensor<4xf32>, %t: tensor<4xf32>) -> tensor<4xf32> {
  cf.br ^next(%t : tensor<4xf32>)
^next(%same: tensor<4xf32>):
  %new = bufferization.materialize_in_destination %source in %same : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %new : tensor<4xf32>
}
func.func @must_write(%source: tensor<4xf32>, %t: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  cf.br ^next(%t : tensor<4xf32>)
^next(%same: tensor<4xf32>):
  // expected-error @below {{'bufferization.materialize_in_destination' op must write operand #1 in place, but the old value is read again}}
  %new = bufferization.materialize_in_destination %source in %same : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  // expected-note @below {{the cause is here}}
  return %new, %same : tensor<4xf32>, tensor<4xf32>
}

// -----

// Nor may a slice of a memref be copied on the way to such a write.
func.func @through_slice(%source: tensor<2xf32>, %m: memref<4xf32>, %i: index) -> f32 {
  %whole = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %half = tensor.extract_slice %whole[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %twin = tensor.extract %whole[%i] : tensor<4xf32>
  // expected-error @below {{'bufferization.materialize_in_destination' op must write operand #1 in place, but the old value is read again}}
  %new = bufferization.materialize_in_destination %source in %half : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  cf.br ^next(%new : tensor<2xf32>)
^next(%unused: tensor<2xf32>):
  // expected-note @below {{the cause is here}}
  %old = tensor.extract %whole[%i] : tensor<4xf32>
  return %old : f32
}

// -----

func.func @packing(%t: tensor<8xf32>, %fixed: tensor<2x4xf32>, %any: tensor<?x?xf32>, %n: index) {
  %twin = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %fixed : tensor<8xf32> -> tensor<2x4xf32>
  // expected-error @below {{'linalg.unpack' op cannot be bufferized with a dynamic tile size; make the size a constant, and run '--canonicalize' first}}
  %0 = linalg.unpack %any inner_dims_pos = [0] inner_tiles = [%n] into %t : tensor<?x?xf32> -> tensor<8xf32>
  return
}
