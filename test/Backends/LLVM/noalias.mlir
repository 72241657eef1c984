// RUN: constmemref-opt %s --const-to-llvm --verify-diagnostics | mlir-translate --mlir-to-llvmir | FileCheck %s

!M = memref<f32>

// CHECK: @promised(ptr readonly %0, ptr noalias readonly %1, i64 %2, ptr %3, ptr noalias %4, i64 %5)
func.func @promised(%in: !M {const.exclusive, const.readonly}, %out: !M {const.exclusive}) {
  memref.copy %in, %out : !M to !M
  return
}

// CHECK: @by_hand(ptr readonly %0, ptr readonly %1, i64 %2, ptr %3, ptr noalias %4, i64 %5)
func.func @by_hand(%in: !M {llvm.readonly}, %out: !M {llvm.noalias}) {
  memref.copy %in, %out : !M to !M
  return
}

// What the program speaks against is not passed on.
// CHECK: @waived(ptr %0, ptr %1, i64 %2, ptr %3, ptr %4, i64 %5)
func.func @waived(%in: !M, %out: !M {const.exclusive}) {
  memref.copy %in, %out : !M to !M
  return
}

// CHECK: @stale(ptr %0, ptr %1, i64 %2, ptr %3, ptr %4, i64 %5)
func.func private @stale(%in: !M, %out: !M {const.exclusive, const.inferred}) {
  memref.copy %in, %out : !M to !M
  return
}

// CHECK: @untrue(ptr %0, ptr %1, i64 %2, ptr %3, ptr %4, i64 %5)
// expected-warning @+3 {{'llvm.noalias' on argument #0 of @untrue is not true}}
// expected-warning @+2 {{'func.func' promises LLVM not to write argument #1 of @untrue, but may write it (rule C3)}}
// expected-note @+1 {{remove 'llvm.readonly' or 'llvm.readnone', or write to a copy}}
func.func @untrue(%in: !M {llvm.noalias}, %out: !M {llvm.readonly}) {
  // expected-note @+1 {{'memref.copy' writes to it}}
  memref.copy %in, %out : !M to !M
  return
}

func.func @caller(%m: !M) {
  call @waived(%m, %m) {const.allow = "a test"} : (!M, !M) -> ()
  call @stale(%m, %m) : (!M, !M) -> ()
  // expected-note @+1 {{it overlaps argument #1, which the callee may change}}
  call @untrue(%m, %m) : (!M, !M) -> ()
  return
}

// CHECK: @tensors({{.*}}, ptr noalias readonly %1, i64 %2, ptr %3, ptr noalias %4,
func.func @tensors(%in: tensor<f32>, %out: tensor<f32>) -> tensor<f32> {
  %x = tensor.extract %in[] : tensor<f32>
  %updated = tensor.insert %x into %out[] : tensor<f32>
  return %updated : tensor<f32>
}

// The caller has not promised that a tensor's buffer is not read as a memref.
// CHECK: @mixed(ptr %0, ptr %1, i64 %2, ptr %3, ptr %4,
func.func @mixed(%in: !M, %out: tensor<f32>) -> tensor<f32> {
  %x = memref.load %in[] : !M
  %updated = tensor.insert %x into %out[] : tensor<f32>
  return %updated : tensor<f32>
}
