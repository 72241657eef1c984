// RUN: constmemref-opt %s --const-to-llvm=use-bare-ptr-memref-call-conv \
// RUN:   --split-input-file --verify-diagnostics

// expected-error @+2 {{cannot lower 'func.func' to the 'llvm' dialect}}
// expected-note @+1 {{the calling convention may have no form for '(memref<?xf32>) -> ()'}}
func.func private @dynamic(!const.memref<?xf32>)

func.func private @static(!const.memref<4xf32>)

// -----

func.func @other_dialect() -> index {
  // expected-error @+1 {{cannot lower 'gpu.thread_id' to the 'llvm' dialect}}
  %id = gpu.thread_id x
  return %id : index
}
