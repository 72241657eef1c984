// An integer's extension attribute decides its sign in C and Rust.
// RUN: rm -rf %t && mkdir %t
// RUN: constmemref-translate --emit-c-header %s --verify-diagnostics -o %t/extension.h
// RUN: cat %t/extension.h | tr -d '\n' | sed -E 's/ +/ /g' | FileCheck %s --check-prefix=C
// RUN: constmemref-translate --emit-rust-bindings %s \
// RUN: | tr -d '\n' | sed -E 's/ +/ /g' | FileCheck %s --check-prefix=RUST

// RUN: constmemref-opt %s --const-to-llvm | mlir-translate --mlir-to-llvmir -o %t/extension.ll
// RUN: %if clang %{ clang -O2 -Wall -Werror -Wno-override-module -I %t %S/Inputs/extension.c %t/extension.ll -o %t/run %}
// RUN: %if clang %{ %t/run | FileCheck %s %}

// CHECK: widen: 200 200
// C: int32_t widen( uint8_t arg0);
// C: int32_t _mlir_ciface_widen( uint8_t arg0);
// RUST: pub fn widen( arg0: u8, ) -> i32;
func.func @widen(%x: i8 {llvm.zeroext}) -> i32 attributes {llvm.emit_c_interface} {
  %wide = arith.extui %x : i8 to i32
  return %wide : i32
}

// CHECK-NEXT: narrow: 65535 65535
// C: uint16_t narrow( int32_t arg0);
// RUST: pub fn narrow( arg0: i32, ) -> u16;
func.func @narrow(%x: i32) -> (i16 {llvm.zeroext}) attributes {llvm.emit_c_interface} {
  %narrow = arith.trunci %x : i32 to i16
  return %narrow : i16
}

// CHECK-NEXT: same: -56
// C: int8_t same( int8_t arg0);
// RUST: pub fn same( arg0: i8, ) -> i8;
func.func @same(%x: ui8 {llvm.signext}) -> (ui8 {llvm.signext}) {
  return %x : ui8
}

// The wrapper's parameters are shifted by the one for the results.
// CHECK-NEXT: pair: 40000 -56
// C: void _mlir_ciface_pair( Results_i32_i32 *result, const MemRef0D_f32 *arg0, uint16_t arg1, int8_t arg2);
func.func @pair(%m: memref<f32>, %x: i16 {llvm.zeroext}, %y: i8 {llvm.signext}) -> (i32, i32)
    attributes {llvm.emit_c_interface} {
  %0 = arith.extui %x : i16 to i32
  %1 = arith.extsi %y : i8 to i32
  return %0, %1 : i32, i32
}

// CHECK-NEXT: callback: 200
// C: int32_t _mlir_ciface_callback( uint8_t arg0);
func.func private @callback(i8 {llvm.zeroext}) -> i32 attributes {llvm.emit_c_interface}
func.func @call_back(%x: i32) -> i32 {
  %byte = arith.trunci %x : i32 to i8
  %result = call @callback(%byte) : (i8) -> i32
  return %result : i32
}

// C: void others( bool arg0, uint8_t arg1, uint32_t arg2, int64_t arg3);
func.func private @others(i1 {llvm.zeroext}, si8 {llvm.zeroext}, i32 {llvm.zeroext}, i64 {llvm.zeroext})
