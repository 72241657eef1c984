// Every op, type form and attribute of release 0.1. This file and v0.1.mlirbc are
// frozen: each later release must read both. A release that adds to the dialect
// adds a pair of its own.

// RUN: constmemref-opt %s -o %t.text
// RUN: constmemref-opt %S/v0.1.mlirbc -o %t.bytecode
// RUN: diff %t.text %t.bytecode

// What is read is what the file says.
// RUN: sed -e '/^\/\//d' -e '/^$/d' %s > %t.expected
// RUN: constmemref-opt --mlir-print-local-scope %S/v0.1.mlirbc | sed '/^$/d' | diff %t.expected -

// It also still keeps the rules.
// RUN: constmemref-opt --const-verify=strict %S/v0.1.mlirbc

module attributes {const.effects = {"@copy" = ["write", "read"], acme.all = ["none", "read", "write", "free", "view", "escape"]}} {
  memref.global "private" constant @table : memref<2xi32> = dense<[2, 3]>
  func.func private @copy(memref<4xf32>, memref<4xf32>)
  func.func private @shapes(!const.memref<f32>, !const.memref<0x4xi1>, !const.memref<4x?xindex>, !const.memref<*xf16>)
  func.func private @layouts(!const.memref<4x?xf32, strided<[?, 1], offset: ?>>, !const.memref<4xf32, affine_map<(d0)[s0] -> (d0 + s0)>>)
  func.func private @spaces(!const.memref<4xf32, 3>, !const.memref<*xf32, 1>, !const.memref<4xf32, strided<[2]>, #gpu.address_space<workgroup>>)
  func.func private @elements(!const.memref<2xvector<4xf32>>, !const.memref<2xcomplex<f64>>, !const.memref<2xmemref<4xf32>>, !const.memref<2x!const.memref<4xf32>>, memref<2x!const.memref<4xf32>>)
  func.func private @nested(tuple<!const.memref<4xf32>>, (!const.memref<4xf32>) -> !const.memref<?xf32>)
  func.func private @annotated(memref<4xf32> {const.readonly}, tensor<4xf32> {const.readonly}, memref<4xf32> {const.immutable, const.readonly}, !const.memref<4xf32> {const.immutable})
  func.func @ops(%arg0: memref<4xf32>, %arg1: tensor<4xf32>, %arg2: index) -> (f32, memref<?xf32>, tensor<?xf32>, !const.memref<2xi32>) {
    %0 = const.cast %arg0 : memref<4xf32> to !const.memref<4xf32>
    %1 = const.cast %0 : !const.memref<4xf32> to !const.memref<?xf32>
    %2 = const.borrow %0 : !const.memref<4xf32>
    %3 = const.unsafe_cast %0 {const.allow = "on an op"} : !const.memref<4xf32> to memref<4xf32>
    call @copy(%3, %2) : (memref<4xf32>, memref<4xf32>) -> ()
    %4 = const.clone %1 : !const.memref<?xf32> to memref<?xf32>
    %5 = const.from_tensor %arg1 : tensor<4xf32> to !const.memref<4xf32>
    %6 = const.load %5[%arg2] : !const.memref<4xf32>
    %7 = const.to_tensor %1 : !const.memref<?xf32> to tensor<?xf32>
    %8 = const.get_global @table : !const.memref<2xi32>
    return %6, %4, %7, %8 : f32, memref<?xf32>, tensor<?xf32>, !const.memref<2xi32>
  }
  module attributes {const.allow = "on a module"} {
    func.func @waived() attributes {const.allow = "on a function"} {
      return
    }
  }
}
