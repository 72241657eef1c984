// baseline.sarif was written for this file by commit c06d8f9. Since then the remedy of the
// first finding was reworded, and the second has become a warning.
// RUN: cd %S && constmemref-check --strict --baseline=baseline.sarif baseline.mlir 2>&1 | FileCheck %s
// CHECK: 1 file: 0 errors, 0 warnings, 3 in the baseline

// The same text in another function is new.
// RUN: rm -rf %t && mkdir %t && cd %t && sed 's/^func.func @logs/func.func @other/' %s > baseline.mlir
// RUN: not constmemref-check --baseline=%S/baseline.sarif baseline.mlir 2>&1 | FileCheck %s --check-prefix=NEW
// NEW: 1 file: 1 error, 0 warnings, 2 in the baseline

memref.global "private" constant @table : memref<i32> = dense<1>
func.func private @log(memref<i32>)

func.func @logs() {
  %view = const.get_global @table : !const.memref<i32>
  %m = const.borrow %view : !const.memref<i32>
  call @log(%m) : (memref<i32>) -> ()
  return
}

func.func @frees(%p: i1, %q: i1) {
  %table = memref.get_global @table : memref<i32>
  %owned = arith.xori %p, %q : i1
  scf.if %owned {
    memref.dealloc %table : memref<i32>
  }
  return
}

func.func @hands_on(%in: memref<i32> {const.readonly}) {
  "acme.print"(%in) : (memref<i32>) -> ()
  return
}
