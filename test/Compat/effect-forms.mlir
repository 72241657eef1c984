// The long form of `const.effects`, and an op's own entry, which release 0.1 did not have.
// This file and effect-forms.mlirbc are frozen: each later release must read both.

// RUN: not constmemref-check --strict %s | FileCheck %s --implicit-check-not=error:
// RUN: not constmemref-check --strict %S/effect-forms.mlirbc | FileCheck %s --implicit-check-not=error:
// CHECK: error: 'acme.fill' writes to read-only memory (rule C3)

module attributes {const.effects = {
  "acme.bind" = [{when = {flags = 1 : i32}, results = ["readonly"]}, {operands = ["none"]}],
  "acme.map" = {groups = ["read", "write"]}}} {
  func.func @f() {
    %m = "acme.bind"() {flags = 1 : i32} : () -> memref<f32>
    "acme.map"(%m) {operandSegmentSizes = array<i32: 1, 0>} : (memref<f32>) -> ()
    "acme.fill"(%m) {const.effects = ["write"]} : (memref<f32>) -> ()
    return
  }
}
