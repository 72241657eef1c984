// RUN: constmemref-opt %s --split-input-file --verify-diagnostics

// The accepted twins are in roundtrip.mlir.

// expected-error @+1 {{expected a memref type after '!const.', but got 'tensor<4xf32>'}}
func.func private @f(!const.tensor<4xf32>)

// -----

// expected-error @+1 {{expected 'x' in dimension list}}
func.func private @f(!const.memref<4f32>)

// -----

// expected-error @+1 {{invalid memref element type}}
func.func private @f(!const.memref<4xtensor<f32>>)

// -----

// expected-error @+1 {{memref layout mismatch between rank and affine map: 1 != 2}}
func.func private @f(!const.memref<4xf32, affine_map<(i, j) -> (i)>>)

// -----

// C1
func.func @f(%c: !const.memref<4xf32>, %x: f32, %i: index) {
  // expected-error @+1 {{'memref.store' op operand #1 must be memref of any type values, but got '!const.memref<4xf32>'}}
  "memref.store"(%x, %c, %i) : (f32, !const.memref<4xf32>, index) -> ()
  return
}

// -----

// C2
func.func @f(%c: !const.memref<4xf32>) {
  // expected-error @+1 {{'memref.cast' op operand #0 must be ranked or unranked memref of any type values, but got '!const.memref<4xf32>'}}
  %m = "memref.cast"(%c) : (!const.memref<4xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%c: !const.memref<4xf32>) {
  // expected-error @+1 {{'const.cast' op result #0 must be const memref, but got 'memref<4xf32>'}}
  %m = "const.cast"(%c) : (!const.memref<4xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{cannot cast 'memref<4xf32>' to '!const.memref<8xf32>'}}
  %c = const.cast %m : memref<4xf32> to !const.memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{cannot cast 'memref<4xf32>' to '!const.memref<4xi32>'}}
  %c = const.cast %m : memref<4xf32> to !const.memref<4xi32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{cannot cast 'memref<4xf32>' to '!const.memref<4xf32, 1>'}}
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{cannot cast 'memref<4xf32>' to '!const.memref<4xf32, strided<[2]>>'}}
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<!const.memref<4xf32>>) {
  // expected-error @+1 {{cannot cast 'memref<!const.memref<4xf32>>' to '!const.memref<memref<4xf32>>'}}
  %c = const.cast %m : memref<!const.memref<4xf32>> to !const.memref<memref<4xf32>>
  return
}

// -----

func.func @f(%m: memref<memref<memref<4xf32>>>) {
  // expected-error @+1 {{cannot cast 'memref<memref<memref<4xf32>>>' to '!const.memref<memref<!const.memref<4xf32>>>'}}
  %c = const.cast %m : memref<memref<memref<4xf32>>> to !const.memref<memref<!const.memref<4xf32>>>
  return
}

// -----

func.func @f(%m: memref<memref<4xf32>>) {
  // expected-error @+1 {{cannot cast 'memref<memref<4xf32>>' to '!const.memref<!const.memref<?xf32>>'}}
  %c = const.cast %m : memref<memref<4xf32>> to !const.memref<!const.memref<?xf32>>
  return
}

// -----

func.func @f(%c: !const.memref<4xf32>) {
  // expected-error @+1 {{failed to verify that result is the source without const}}
  %m = "const.borrow"(%c) : (!const.memref<4xf32>) -> memref<?xf32>
  return
}

// -----

func.func @f(%c: !const.memref<4xf32>) {
  // expected-error @+1 {{only drops const, so the result must be 'memref<4xf32>', but got 'memref<?xf32>'}}
  %m = const.unsafe_cast %c : !const.memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%c: !const.memref<4xf32>) {
  // expected-error @+1 {{result must have the identity layout, but got 'memref<4xf32, strided<[2]>>'}}
  %m = const.clone %c : !const.memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @f(%c: !const.memref<4xf32>) {
  // expected-error @+1 {{cannot copy '!const.memref<4xf32>' into 'memref<5xf32>'}}
  %m = const.clone %c : !const.memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%c: !const.memref<4xf32>, %i: index) {
  // expected-error @+1 {{needs 1 index, but got 2}}
  %x = const.load %c[%i, %i] : !const.memref<4xf32>
  return
}

// -----

func.func @f(%c: !const.memref<*xf32>) {
  // expected-error @+1 {{needs a ranked source, but got '!const.memref<*xf32>'}}
  %x = const.load %c[] : !const.memref<*xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @+1 {{'source' must be const memref, but got 'memref<4xf32>'}}
  %x = const.load %m[%i] : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{@table is not a 'memref.global'}}
  %c = const.get_global @table : !const.memref<4xf32>
  return
}

// -----

memref.global "private" constant @table : memref<4xf32> = dense<1.0>
func.func @f() {
  // expected-error @+1 {{result '!const.memref<?xf32>' does not match @table of type 'memref<4xf32>'}}
  %c = const.get_global @table : !const.memref<?xf32>
  return
}

// -----

func.func @f(%t: tensor<5xf32>) {
  // expected-error @+1 {{needs one shape and element type, but got 'tensor<5xf32>' and '!const.memref<4xf32>'}}
  %c = const.from_tensor %t : tensor<5xf32> to !const.memref<4xf32>
  return
}

// -----

func.func @f(%c: !const.memref<4xf32>) {
  // expected-error @+1 {{needs one shape and element type, but got 'tensor<4xi32>' and '!const.memref<4xf32>'}}
  %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xi32>
  return
}

// -----

// expected-error @+1 {{'const.readonly' on argument #0 needs a memref or tensor, but got 'f32'}}
func.func private @f(f32 {const.readonly})

// -----

// expected-error @+1 {{'const.readonly' on argument #0 takes no value}}
func.func private @f(memref<4xf32> {const.readonly = false})

// -----

// expected-error @+1 {{'const.immutable' on argument #0 needs a const type or 'const.readonly'}}
func.func private @f(memref<4xf32> {const.immutable})

// -----

// expected-error @+1 {{'const.inferred' on argument #0 needs 'const.immutable' or 'const.exclusive'}}
func.func private @f(memref<4xf32> {const.readonly, const.inferred})

// -----

// expected-error @+1 {{'const.readonly' on argument #0 contradicts 'bufferization.access'}}
func.func private @f(memref<4xf32> {const.readonly, bufferization.access = "write"})

// -----

// expected-error @+1 {{'const.readonly' belongs on a function argument or result}}
func.func private @f() attributes {const.readonly}

// -----

// expected-error @+1 {{'const.readonly' on result #1 needs a memref, but got 'tensor<4xf32>'}}
func.func private @f() -> (memref<4xf32> {const.readonly}, tensor<4xf32> {const.readonly})

// -----

// expected-error @+1 {{'const.readonly' on result #0 takes no value}}
func.func private @f() -> (memref<4xf32> {const.readonly = false})

// -----

// expected-error @+1 {{'const.exclusive' belongs on a function argument}}
func.func private @f() -> (memref<4xf32> {const.exclusive})

// -----

// expected-error @+1 {{'const.immutable' belongs on a function argument}}
func.func private @f() attributes {const.immutable}

// -----

// expected-error @+1 {{'const.allow' belongs on an op, a function or a module}}
func.func private @f(memref<4xf32> {const.allow = "why"})

// -----

// expected-error @+1 {{'const.allow' must be a string that says why}}
func.func private @f() attributes {const.allow = ""}

// -----

// expected-error @+1 {{'const.read_only' is not an attribute of the const dialect}}
func.func private @f(memref<4xf32> {const.read_only})

// -----

// expected-error @+1 {{'const.effects' belongs on a module or an op}}
func.func private @f(i32 {const.effects = {}})

// -----

// expected-error @+1 {{'const.effects' must be a dictionary}}
module attributes {const.effects = ["read"]} {}

// -----

// expected-error @+1 {{'const.effects' entry "blur" must name an op, as "dialect.op", or a function, as "@name"}}
module attributes {const.effects = {blur = ["read"]}} {}

// -----

// expected-error @+1 {{'const.effects' entry "acme.blur" must be a non-empty list of effects}}
module attributes {const.effects = {"acme.blur" = []}} {}

// -----

// expected-error @+1 {{'const.effects' entry "acme.blur" has the unknown effect "reed"}}
module attributes {const.effects = {"acme.blur" = ["reed"]}} {}

// -----

// expected-error @+1 {{'const.effects' entry "const.borrow" cannot redefine an op of the const dialect}}
module attributes {const.effects = {"const.borrow" = ["none"]}} {}

// -----

// expected-error @+1 {{'const.exclusive' on argument #0 needs a memref or tensor, but got 'i32'}}
func.func private @f(i32 {const.exclusive})

// -----

// expected-error @+1 {{'const.disjoint' belongs on a call}}
func.func private @f() attributes {const.disjoint}
