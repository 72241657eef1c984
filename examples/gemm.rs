// Calls gemm.mlir from Rust.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// constmemref-translate --emit-rust-bindings gemm.mlir -o gemm_bindings.rs
include!(env!("GEMM_BINDINGS"));

/// A shared borrow is enough for a const argument.
fn view<const M: usize, const N: usize>(matrix: &[[f32; N]; M]) -> ConstMemRef2D_f32 {
    let data = matrix.as_ptr().cast();
    ConstMemRef2D_f32 {
        allocated: data,
        aligned: data,
        offset: 0,
        sizes: [M as i64, N as i64],
        strides: [N as i64, 1],
    }
}

fn main() {
    let a = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    let b = [[7.0, 8.0], [9.0, 10.0], [11.0, 12.0]];
    let mut c = [1.0, 2.0, 3.0, 4.0];
    let data = c.as_mut_ptr();
    let view_c = MemRef2D_f32 {
        allocated: data,
        aligned: data,
        offset: 0,
        sizes: [2, 2],
        strides: [2, 1],
    };
    // SAFETY: the shapes agree, and each view covers exactly its array.
    unsafe { _mlir_ciface_sgemm(2.0, &view(&a), &view(&b), 3.0, &view_c) };
    println!("{c:?}");
}
