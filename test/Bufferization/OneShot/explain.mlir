// RUN: constmemref-opt %s --split-input-file --const-bufferize=explain --verify-diagnostics --mlir-print-debuginfo -o %t.explained
// RUN: constmemref-opt %s --split-input-file --const-bufferize --mlir-print-debuginfo -o %t.quiet 2>&1 | not grep remark:
// RUN: diff %t.explained %t.quiet

func.func @read_again(%t: tensor<4xf32>, %i: index, %x: f32) -> (tensor<4xf32>, f32) {
  // expected-remark @below {{copy needed: the old value is read again}}
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  // expected-note @below {{the cause is here}}
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %old : tensor<4xf32>, f32
}

func.func @constant(%i: index, %x: f32) -> tensor<4xf32> {
  // expected-note @below {{the cause is here}}
  %t = arith.constant dense<1.0> : tensor<4xf32>
  // expected-remark @below {{copy needed: the tensor is not writable}}
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

func.func @live_view(%t: tensor<4xf32>, %i: index, %x: f32) -> (tensor<4xf32>, f32) {
  // expected-remark @below {{copy needed: its source may change while it is in use}}
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  // expected-note @below {{the cause is here}}
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  %old = const.load %view[%i] : !const.memref<4xf32>
  return %new, %old : tensor<4xf32>, f32
}

// expected-note @below {{the cause is here}}
func.func @snapshot(%c: !const.memref<4xf32>) -> tensor<4xf32> {
  // expected-remark @below {{copy needed: its source is not this function's own}}
  %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}

// expected-note @below {{the cause is here}}
func.func @clone(%c: !const.memref<4xf32>, %i: index, %x: f32) {
  // expected-remark @below {{copy needed: its source is not this function's own}}
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  return
}

func.func @layouts(%a: tensor<4xf32>, %b: tensor<4xf32>, %i: index) {
  // expected-remark @below {{copy needed: the tensor's buffer may have another layout or memory space than the view}}
  %first = const.from_tensor %a : tensor<4xf32> to !const.memref<4xf32>
  %x = const.load %first[%i] : !const.memref<4xf32>
  %second = const.from_tensor %b : tensor<4xf32> to !const.memref<4xf32>
  // expected-remark @below {{copy needed: a clone has the identity layout, and the tensor's buffer may have another layout or memory space}}
  %own = const.clone %second : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  return
}

func.func @asked_for(%piece: tensor<2xf32>, %t: tensor<4xf32>, %a: memref<4xf32>, %b: memref<4xf32>) -> tensor<4xf32> {
  // expected-remark @below {{copy needed: the program asks for it}}
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  // expected-remark @below {{copy needed: the op moves data from one buffer to another}}
  %r = tensor.insert_slice %piece into %t[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func private @dense(%t: tensor<4xf32> {bufferization.buffer_layout = affine_map<(i) -> (i)>}) {
  return
}

func.func @call(%t: tensor<4xf32>) {
  // expected-remark @below {{copy needed: 'func.call' takes another layout}}
  call @dense(%t) : (tensor<4xf32>) -> ()
  return
}

// -----

func.func private @update(memref<4xf32>)
func.func private @opaque()

func.func @on_loan() -> tensor<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  call @update(%m) : (memref<4xf32>) -> ()
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  // expected-remark @below {{copy needed: an external function may have kept its source; describe that function in 'const.effects' if it does not}}
  %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
  // expected-note @below {{the cause is here}}
  call @opaque() : () -> ()
  return %t : tensor<4xf32>
}

// -----

module attributes {const.effects = {"@update" = ["write"]}} {
  func.func private @update(memref<4xf32>)
  func.func private @opaque()

  func.func @described() -> tensor<4xf32> {
    %m = memref.alloc() : memref<4xf32>
    call @update(%m) : (memref<4xf32>) -> ()
    %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
    %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
    call @opaque() : () -> ()
    return %t : tensor<4xf32>
  }
}

// -----

func.func private @both(tensor<4xf32>, tensor<4xf32>)

func.func @other_operand(%t: tensor<4xf32>, %u: tensor<4xf32>, %v: tensor<4xf32>) {
  call @both(%u, %v) : (tensor<4xf32>, tensor<4xf32>) -> ()
  // expected-remark @below {{copy needed: another operand may have the same buffer}}
  // expected-note @below {{the cause is here}}
  call @both(%t, %t) : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}

// -----

func.func @as_memref(%t: tensor<4xf32>, %i: index, %x: f32) -> (tensor<4xf32>, f32) {
  %m = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %before = memref.load %m[%i] : memref<4xf32, strided<[?], offset: ?>>
  // expected-remark @below {{copy needed: the old value is still in use as a memref}}
  %new = tensor.insert %before into %t[%i] : tensor<4xf32>
  // expected-note @below {{the cause is here}}
  %old = memref.load %m[%i] : memref<4xf32, strided<[?], offset: ?>>
  return %new, %old : tensor<4xf32>, f32
}

// -----

// expected-note @below {{the cause is here}}
func.func @other_space(%v: !const.memref<4xf32, 1>, %i: index) -> (tensor<4xf32>, f32) {
  %stays = const.to_tensor %v : !const.memref<4xf32, 1> to tensor<4xf32>
  %x = tensor.extract %stays[%i] : tensor<4xf32>
  // expected-remark @below {{copy needed: the snapshot is needed in another memory space}}
  %t = const.to_tensor %v : !const.memref<4xf32, 1> to tensor<4xf32>
  return %t, %x : tensor<4xf32>, f32
}

// -----

// expected-note @below {{the cause is here}}
func.func @returned(%m: memref<4xf32>) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  // expected-remark @below {{copy needed: the returned tensor lies in a memref that may change or end after the return}}
  return %t : tensor<4xf32>
}

// -----

func.func @unread_destination(%t: tensor<4xf32>) -> (tensor<2xf32>, tensor<4xf32>) {
  // expected-remark @below {{copy needed: the buffer is overwritten while this value is needed}}
  // expected-note @below {{'--linalg-generalize-named-ops --linalg-fuse-elementwise-ops' first may remove this copy, by giving an op a destination of its own}}
  %half = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  // expected-note @below {{the cause is here}}
  %new = linalg.exp ins(%half : tensor<2xf32>) outs(%half : tensor<2xf32>) -> tensor<2xf32>
  return %new, %t : tensor<2xf32>, tensor<4xf32>
}

// -----

// A slice that overlaps another in one element cannot be updated in place.
func.func @overlapping(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %low = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  // expected-remark @below {{copy needed: the buffer is overwritten while this value is needed}}
  %high = tensor.extract_slice %t[2] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %middle = tensor.extract_slice %t[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  // expected-note @below {{the cause is here}}
  %new = tensor.insert %x into %high[%i] : tensor<2xf32>
  return %low, %middle, %new : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}
