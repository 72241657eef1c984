// RUN: constmemref-translate --emit-c-header %s | FileCheck %s

// CHECK: The result is part of arg0.
func.func @rows(%rows: memref<2xmemref<4xf32>>) -> memref<2xmemref<4xf32>> attributes {llvm.emit_c_interface} {
  return %rows : memref<2xmemref<4xf32>>
}
