// RUN: constmemref-opt %s --const-verify 2>&1 | FileCheck %s -DSEVERITY=warning
// RUN: not constmemref-opt %s --const-verify=strict 2>&1 | FileCheck %s -DSEVERITY=error

memref.global "private" constant @table : memref<4xf32> = dense<1.0>
func.func private @external(memref<4xf32>)

func.func @main() {
  %g = memref.get_global @table : memref<4xf32>
  // CHECK: [[SEVERITY]]: 'func.call' passes read-only memory to the external function @external, which may change it (rule C5)
  call @external(%g) : (memref<4xf32>) -> ()
  return
}
