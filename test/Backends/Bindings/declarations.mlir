// DEFINE: %{join} = tr -d '\n' | sed -E 's/ +/ /g; s/([;}])/\1\n/g'
// RUN: constmemref-translate --emit-c-header %s -o %t.h
// RUN: cat %t.h | %{join} | FileCheck %s --check-prefix=C --implicit-check-not=hidden
// RUN: constmemref-translate --emit-rust-bindings %s -o %t.rs
// RUN: cat %t.rs | %{join} | FileCheck %s --check-prefix=RUST --implicit-check-not=hidden

// RUN: %if clang %{ clang -x c -std=c99 -pedantic -Wall -Werror -fsyntax-only -include %t.h %t.h %}
// RUN: %if clang %{ clang -x c++ -Wall -Werror -fsyntax-only -include %t.h %t.h %}
// RUN: %if rustc %{ rustc --edition 2021 -D warnings --crate-type lib --crate-name bindings --emit metadata %t.rs -o %t.rmeta %}

// C: typedef struct ConstMemRef2D_f32 { const float *allocated;
// C-NEXT: const float *aligned;
// C-NEXT: int64_t offset;
// C-NEXT: int64_t sizes[2];
// C-NEXT: int64_t strides[2];
// RUST: pub struct ConstMemRef2D_f32 { pub allocated: *const f32, pub aligned: *const f32, pub offset: i64, pub sizes: [i64;
// RUST: pub struct Results_MemRef0D_f64_u8 { pub result0: MemRef0D_f64, pub result1: u8,}

// C: double expanded( const float *arg0_allocated, const float *arg0_aligned, int64_t arg0_offset, int64_t arg0_sizes0, int64_t arg0_strides0, int32_t *arg1_allocated, int32_t *arg1_aligned, int64_t arg1_offset, int64_t arg2_rank, const void *arg2_descriptor);
// RUST: pub fn expanded( arg0_allocated: *const f32, arg0_aligned: *const f32, arg0_offset: i64, arg0_sizes0: i64, arg0_strides0: i64, arg1_allocated: *mut i32, arg1_aligned: *mut i32, arg1_offset: i64, arg2_rank: i64, arg2_descriptor: *const core::ffi::c_void, ) -> f64;
func.func private @expanded(!const.memref<?xf32>, memref<i32>, !const.memref<*xf32>) -> f64

// C: void _mlir_ciface_wrapped( const ConstMemRef2D_f32 *arg0, int64_t arg1);
// RUST: pub fn _mlir_ciface_wrapped( arg0: *const ConstMemRef2D_f32, arg1: i64, );
func.func private @wrapped(memref<2x?xf32> {const.readonly}, index) attributes {llvm.emit_c_interface}

// C: void _mlir_ciface_results( Results_MemRef0D_f64_u8 *result);
// RUST: pub fn _mlir_ciface_results( result: *mut Results_MemRef0D_f64_u8, );
func.func private @results() -> (memref<f64>, ui8) attributes {llvm.emit_c_interface}

// C: const float *bare( const float *arg0, const MemRef0D_f64 *arg1, void *arg2, float _Complex *arg3);
// RUST: pub fn bare( arg0: *const f32, arg1: *const MemRef0D_f64, arg2: *mut core::ffi::c_void, arg3: *mut [f32;
func.func private @bare(!const.memref<4xf32>, !const.memref<2xmemref<f64>>, !llvm.ptr,
                        memref<complex<f32>>) -> !const.memref<4xf32> attributes {llvm.bareptr}

// C: int32_t variadic( void *arg0, ...);
// RUST: pub fn variadic( arg0: *mut core::ffi::c_void, ... ) -> i32;
func.func private @variadic(!llvm.ptr) -> i32 attributes {func.varargs = true}

// C: Defined by the module. */void both(void);
// C-NEXT: void _mlir_ciface_both(void);
// RUST: pub fn both();
// RUST-NEXT: pub fn _mlir_ciface_both();
func.func @both() attributes {llvm.emit_c_interface} {
  return
}

func.func private @hidden(%t: tensor<f32>) {
  return
}
func.func @hidden_by_linkage() attributes {llvm.linkage = #llvm.linkage<internal>} {
  return
}
