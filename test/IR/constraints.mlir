// Each constraint of ConstBase.td takes an op, and refuses a near twin.
// RUN: constmemref-test-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @accepted(%c: !const.memref<2x3xf32>, %m: memref<2x3xf32>, %ints: memref<2x3xi32>,
                    %row: !const.memref<3xf32>, %any: !const.memref<*xf32>) {
  "acme.floats"(%c, %m, %row) : (!const.memref<2x3xf32>, memref<2x3xf32>, !const.memref<3xf32>) -> ()
  "acme.matrices"(%c, %m) : (!const.memref<2x3xf32>, memref<2x3xf32>) -> ()
  "acme.same_shape"(%c, %ints) : (!const.memref<2x3xf32>, memref<2x3xi32>) -> ()
  "acme.same_element"(%m, %any) : (memref<2x3xf32>, !const.memref<*xf32>) -> ()
  return
}

// -----

func.func @element(%m: memref<3xf32>, %c: !const.memref<3xi32>) {
  // expected-error @below {{operand #1 must be variadic of const or plain memref of 32-bit float values, but got '!const.memref<3xi32>'}}
  "acme.floats"(%m, %c) : (memref<3xf32>, !const.memref<3xi32>) -> ()
  return
}

// -----

func.func @tensor(%t: tensor<3xf32>) {
  // expected-error @below {{operand #0 must be variadic of const or plain memref of 32-bit float values, but got 'tensor<3xf32>'}}
  "acme.floats"(%t) : (tensor<3xf32>) -> ()
  return
}

// -----

func.func @rank(%m: memref<2x3xf32>, %c: !const.memref<3xf32>) {
  // expected-error @below {{operand #1 must be variadic of const or plain 2D memref of 32-bit float values, but got '!const.memref<3xf32>'}}
  "acme.matrices"(%m, %c) : (memref<2x3xf32>, !const.memref<3xf32>) -> ()
  return
}

// -----

func.func @shape(%c: !const.memref<2xf32>, %m: memref<3xf32>) {
  // expected-error @below {{failed to verify that all of {a, b} have same shape}}
  "acme.same_shape"(%c, %m) : (!const.memref<2xf32>, memref<3xf32>) -> ()
  return
}

// -----

func.func @no_rank(%c: !const.memref<*xf32>, %m: memref<f32>) {
  // expected-error @below {{failed to verify that all of {a, b} have same shape}}
  "acme.same_shape"(%c, %m) : (!const.memref<*xf32>, memref<f32>) -> ()
  return
}

// -----

func.func @elements(%m: memref<2xf32>, %c: !const.memref<2xi32>) {
  // expected-error @below {{failed to verify that all of {a, b} have same element type}}
  "acme.same_element"(%m, %c) : (memref<2xf32>, !const.memref<2xi32>) -> ()
  return
}
