// RUN: constmemref-opt %s --split-input-file --verify-diagnostics

func.func @writes(%c: !const.memref<4xf32>, %m: memref<4xf32>, %x: f32, %i: index) {
  // expected-note @+1 {{the memory is borrowed from const here}}
  %b = const.borrow %c : !const.memref<4xf32>
  // expected-error @+2 {{'memref.store' writes to read-only memory (rule C3)}}
  // expected-note @+1 {{write to a copy made by 'const.clone', or make the memory mutable at its origin}}
  memref.store %x, %b[%i] : memref<4xf32>
  // expected-error @+2 {{'memref.copy' writes to read-only memory (rule C3)}}
  // expected-note @+1 {{write to a copy}}
  memref.copy %m, %b : memref<4xf32> to memref<4xf32>
  %v = memref.subview %b[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  // expected-error @+2 {{'linalg.fill' writes to read-only memory (rule C3)}}
  // expected-note @+1 {{write to a copy}}
  linalg.fill ins(%x : f32) outs(%v : memref<2xf32, strided<[1]>>)
  return
}

// -----

func.func @frees(%c: !const.memref<4xf32>, %p: i1) {
  // expected-note @+1 {{the memory is borrowed from const here}}
  %b = const.borrow %c : !const.memref<4xf32>
  scf.if %p {
    // expected-error @+2 {{'memref.dealloc' frees read-only memory (rule C4)}}
    // expected-note @+1 {{a read-only value never owns its memory: remove the free, or free the original allocation}}
    memref.dealloc %b : memref<4xf32>
  }
  return
}

// -----

// The verifier rejects nothing that the pass accepts.
module attributes {const.effects = {"linalg.fill" = ["read"]}} {
  func.func @accepted(%c: !const.memref<4xf32>, %m: memref<4xf32>, %x: f32, %i: index) {
    %b = const.borrow %c : !const.memref<4xf32>
    memref.copy %b, %m : memref<4xf32> to memref<4xf32>
    memref.store %x, %b[%i] {const.allow = "a test"} : memref<4xf32>
    linalg.fill ins(%x : f32) outs(%b : memref<4xf32>)
    %false = arith.constant false
    bufferization.dealloc (%b : memref<4xf32>) if (%false)
    %copy = bufferization.clone %b : memref<4xf32> to memref<4xf32>
    memref.dealloc %copy : memref<4xf32>
    return
  }
}
