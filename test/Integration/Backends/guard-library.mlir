// The guard shares the C library with a program that declares it in its own way.
// RUN: constmemref-opt %s --const-guard --const-to-llvm -o %t.mlir
// RUN: mlir-runner %t.mlir --entry-point-result=void -e overlaps
// RUN: not --crash mlir-runner %t.mlir --entry-point-result=void -e writes 2>&1 | FileCheck %s

func.func private @malloc(index) -> memref<4xi8> attributes {llvm.bareptr}
func.func private @free(memref<4xi8>) attributes {llvm.bareptr}
func.func private @memset(!const.memref<4xi8>, i32, index) attributes {llvm.bareptr}
func.func private @memmove(memref<4xi8, 1>, !const.memref<4xi8>, index) attributes {llvm.bareptr}

// The change is made through a mutable memref in another memory space.
func.func @overlaps() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %bytes = arith.constant dense<[0, 1, 2, 3, 4, 5]> : vector<6xi8>
  %m = memref.alloca() : memref<6xi8>
  vector.store %bytes, %m[%c0] : memref<6xi8>, vector<6xi8>
  %front = memref.view %m[%c0][] : memref<6xi8> to memref<4xi8>
  %back = memref.view %m[%c2][] : memref<6xi8> to memref<4xi8>
  %c = const.cast %front : memref<4xi8> to !const.memref<4xi8>
  %far = memref.memory_space_cast %back : memref<4xi8> to memref<4xi8, 1>
  call @memmove(%far, %c, %c2) : (memref<4xi8, 1>, !const.memref<4xi8>, index) -> ()
  return
}

func.func @writes() {
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i32
  %m = call @malloc(%c4) : (index) -> memref<4xi8>
  linalg.fill ins(%zero : i8) outs(%m : memref<4xi8>)
  %c = const.cast %m : memref<4xi8> to !const.memref<4xi8>
  // CHECK: 'memset' changed its const argument #0
  call @memset(%c, %one, %c4) : (!const.memref<4xi8>, i32, index) -> ()
  call @free(%m) : (memref<4xi8>) -> ()
  return
}
