// RUN: constmemref-translate --emit-c-header %s --split-input-file --verify-diagnostics
// RUN: rm -f %t
// RUN: not constmemref-translate --emit-rust-bindings %s --split-input-file -o %t 2>&1 | FileCheck %s
// RUN: not test -e %t

// CHECK: error: argument #0 of type 'tensor<f32>' has no Rust spelling
// expected-error @+1 {{argument #0 of type 'tensor<f32>' has no C spelling}}
func.func private @tensor(tensor<f32>)

// expected-error @+1 {{argument #1 of type '!const.memref<4xi7>' has no C spelling}}
func.func private @element(i32, !const.memref<4xi7>)

// expected-error @+1 {{argument #0 of type 'complex<f32>' has no C spelling}}
func.func private @by_value(complex<f32>)

// expected-error @+1 {{has no C spelling}}
func.func private @layout(memref<4xf32, affine_map<(i) -> (i mod 2)>>)

// expected-error @+1 {{argument #0 of type '!llvm.ptr' has no C spelling}}
func.func private @pointee(!llvm.ptr {llvm.byval = i64})

// expected-error @+1 {{argument #0 of type '!llvm.ptr' has no C spelling}}
func.func private @chain(!llvm.ptr {llvm.nest})

// expected-error @+1 {{cannot declare @windows in C: its calling convention is not that of C}}
func.func private @windows(i64) attributes {CConv = #llvm.cconv<win64cc>}
func.func private @native(i64) attributes {CConv = #llvm.cconv<ccc>}

// expected-error @+1 {{result #0 of type 'vector<4xf32>' has no C spelling}}
func.func private @vector() -> vector<4xf32>

// expected-error @+1 {{argument #0 of type 'memref<?xf32>' has no C spelling as a bare pointer}}
func.func private @dynamic(memref<?xf32>) attributes {llvm.bareptr}

// expected-error @+2 {{the results of 'descriptor' have no C spelling}}
// expected-note @+1 {{with descriptors and 'llvm.emit_c_interface', they are returned through a pointer}}
func.func private @descriptor() -> memref<f32>

// expected-error @+1 {{cannot declare @"a\00b" in C: no symbol can have its name}}
func.func private @"a\00b"()

func.func private @twice() attributes {llvm.emit_c_interface}
// expected-error @+1 {{cannot declare @_mlir_ciface_twice in C: another function has the same symbol}}
func.func private @_mlir_ciface_twice()

// expected-error @+1 {{cannot declare @variadic in C: it is variadic, and has a wrapper or no fixed argument}}
func.func private @variadic() attributes {func.varargs = true}

// CHECK: error: argument #0 of type 'f16' has no Rust spelling
func.func private @half(f16)

// CHECK: error: cannot declare @"\FF" in Rust: its name is not UTF-8
func.func private @"\FF"()

// -----

// expected-warning @+1 {{argument #0 of type 'i8' needs 'llvm.signext' to be passed as C expects}}
func.func private @narrow(i8, i8 {llvm.signext}, i32)

// expected-warning @+1 {{the result of type 'i1' needs 'llvm.zeroext' to be passed as C expects}}
func.func @flag(%x: i1) -> i1 {
  return %x : i1
}

// -----

// expected-error @+2 {{argument #0 of type 'i1' is extended as no C type is}}
// expected-note @+1 {{use 'llvm.zeroext' alone}}
func.func private @minus_one(i1 {llvm.signext})

// expected-error @+2 {{result #0 of type 'i8' is extended as no C type is}}
// expected-note @+1 {{use 'llvm.zeroext' alone}}
func.func private @both() -> (i8 {llvm.signext, llvm.zeroext})
