// `--mem2reg` removes the slot only if it sees no const view of it.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=alloca
// RUN: constmemref-opt %s --mem2reg | %{check}
// RUN: constmemref-opt %s --pass-pipeline='builtin.module(func.func(const-verify,mem2reg,cse))' | %{check}
// RUN: constmemref-opt %s --pass-pipeline='builtin.module(any(const-verify,mem2reg))' | %{check}
// RUN: constmemref-opt %s --inline=default-pipeline=mem2reg | %{check}
// RUN: constmemref-opt %s --const-verify-each --mem2reg --verify-diagnostics | %{check}
// RUN: constmemref-opt %s --const-without-types='pipeline=builtin.module(mem2reg)' | %{check}
// RUN: constmemref-opt %s --pass-pipeline='builtin.module(func.func(const-without-types{pipeline=mem2reg}))' | %{check}
// RUN: constmemref-opt %s --const-without-types='pipeline=const-without-types{pipeline=mem2reg}' | %{check}
// CHECK: @slot(%arg0: !const.memref<4xf32>
// CHECK: call @show(%arg0)

// Neighbours share a wrapper, and so do the clean-ups before and after them.
// RUN: constmemref-opt %s --mlir-print-ir-before-all -o /dev/null \
// RUN:   --cse --const-infer --sroa --canonicalize --inline=default-pipeline= --cse \
// RUN:   --const-erase --mem2reg 2>&1 | grep -o 'IR Dump Before.*(.*)' | sed 's/.*(//;s/)//' | xargs \
// RUN:   | FileCheck %s --check-prefix=GROUPS --match-full-lines
// GROUPS: const-without-types cse const-infer const-without-types sroa canonicalize inline cse const-erase mem2reg

// A host's own passes keep their state, and see the types.
// RUN: constmemref-test-opt %s --test-mixed --test-wrap-stock-passes --test-verify-each \
// RUN:   2> %t.err | %{check}
// RUN: FileCheck %s --check-prefix=HOST --implicit-check-not=warning < %t.err
// HOST-DAG: remark: before '(!const.memref<4xf32>, f32) -> f32'
// HOST-DAG: remark: after '(!const.memref<4xf32>, f32) -> f32'
// RUN: constmemref-test-opt %s --test-inside 2>&1 | FileCheck %s --check-prefix=INSIDE
// INSIDE: remark: inside '(memref<4xf32>, f32) -> f32'
// RUN: not constmemref-test-opt %s --test-mixed-any --test-wrap-stock-passes 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ANY
// ANY: error: cannot regroup the nested pipeline 'any({{.*}})': register its passes, or nest them under a named op

// A host that does not wrap a blind pass is told.
// RUN: constmemref-test-opt %s --mem2reg --test-verify-each 2>&1 | FileCheck %s --check-prefix=WARN
// RUN: constmemref-test-opt %s --test-mixed --test-verify-each 2>&1 | FileCheck %s --check-prefix=WARN
// RUN: constmemref-test-opt %s --cse --const-erase --mem2reg --test-verify-each --verify-diagnostics
// WARN: warning: pass --mem2reg cannot see through const types, and may miscompile this op
// WARN: note: call 'wrapStockPasses' on the pass manager, or run the pass in '--const-without-types'
// WARN-NOT: warning:
// WARN: memref.alloca

func.func private @show(!const.memref<4xf32>)

func.func @slot(%c: !const.memref<4xf32>, %x: f32) -> f32 {
  %slot = memref.alloca() : memref<f32>
  memref.store %x, %slot[] : memref<f32>
  %view = const.cast %slot : memref<f32> to !const.memref<f32>
  %y = const.load %view[] : !const.memref<f32>
  call @show(%c) : (!const.memref<4xf32>) -> ()
  return %y : f32
}
