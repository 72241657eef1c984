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

// A host needs no call, however the pass is started.
// DEFINE: %{host} = constmemref-test-opt %s --verify-diagnostics
// RUN: %{host} --mem2reg | %{check}
// RUN: %{host} --pass-pipeline='builtin.module(func.func(cse,mem2reg))' | %{check}
// RUN: %{host} --pass-pipeline='builtin.module(func.func(const-verify,mem2reg,const-verify))' | %{check}
// RUN: %{host} --pass-pipeline='builtin.module(func.func(test-run{pipeline=mem2reg declares}))' | %{check}
// RUN: %{host} --test-run='pipeline=mem2reg' | %{check}
// RUN: %{host} --test-run='pipeline=mem2reg declares own-manager' | %{check}
// RUN: %{host} --composite-fixed-point-pass=pipeline=const-verify,mem2reg | %{check}
// RUN: %{host} --inline=default-pipeline=mem2reg | %{check}

// A pass sees the types if it declares the dialect.
// DEFINE: %{show} = test-show-types,test-show-types{declares},test-show-types
// RUN: constmemref-test-opt %s --pass-pipeline='builtin.module(%{show})' 2>&1 | FileCheck %s --check-prefix=SEEN
// RUN: constmemref-test-opt %s --pass-pipeline='builtin.module(func.func(%{show}))' 2>&1 | FileCheck %s --check-prefix=SEEN
// RUN: constmemref-test-opt %s --pass-pipeline='builtin.module(%{show})' --test-wrap-stock-passes 2>&1 | FileCheck %s --check-prefix=SEEN
// SEEN: remark: a blind pass sees '(memref<4xf32>, f32) -> f32'
// SEEN: remark: a declaring pass sees '(!const.memref<4xf32>, f32) -> f32'
// SEEN: remark: a blind pass sees '(memref<4xf32>, f32) -> f32'

// So does one that is not registered, unless it is hidden on purpose.
// RUN: constmemref-test-opt %s --test-mixed --test-wrap-stock-passes 2> %t.err | %{check}
// RUN: FileCheck %s --check-prefix=HOST --implicit-check-not=warning < %t.err
// RUN: constmemref-test-opt %s --test-mixed-any --test-verify-each 2> %t.err | %{check}
// RUN: FileCheck %s --check-prefix=HOST --implicit-check-not=warning < %t.err
// HOST-DAG: remark: before '(!const.memref<4xf32>, f32) -> f32'
// HOST-DAG: remark: after '(!const.memref<4xf32>, f32) -> f32'
// RUN: constmemref-test-opt %s --test-inside 2>&1 | FileCheck %s --check-prefix=INSIDE
// INSIDE: remark: inside '(memref<4xf32>, f32) -> f32'

// Neighbours share one hiding only after `wrapStockPasses`.
// DEFINE: %{dumps} = constmemref-test-opt %s --sroa --canonicalize --cse --const-verify --mlir-print-ir-after-all
// RUN: %{dumps} --test-wrap-stock-passes 2>&1 >/dev/null | FileCheck %s --check-prefix=SHARED
// RUN: %{dumps} 2>&1 >/dev/null | not grep constmemref.hidden
// SHARED: After SROA
// SHARED: @slot(%arg0: memref
// SHARED: After Canonicalizer
// SHARED: @slot(%arg0: memref
// SHARED: After CSE
// SHARED: @slot(%arg0: !const.memref

// RUN: not constmemref-opt %s --pass-pipeline='any(cse,affine-scalrep)' --mlir-print-ir-after-all 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNSCHEDULED
// UNSCHEDULED: After CSE
// UNSCHEDULED: @slot(%arg0: !const.memref

// `tolerate-findings` leaves the input's errors for later.
// RUN: sed 's/^func.func @slot.*/&\n  %%m = const.unsafe_cast %%c : !const.memref<4xf32> to memref<4xf32>/' %s > %t.unsafe
// RUN: not constmemref-opt %t.unsafe --const-without-types=pipeline=sroa 2>&1 | grep 'rule C6'
// RUN: constmemref-opt %t.unsafe --const-without-types='pipeline=sroa tolerate-findings' | grep const.unsafe_cast

// A pass that fails leaves the types in place, and one that breaks the IR meets the verifier.
// RUN: not constmemref-test-opt %s --test-misbehave --mlir-print-ir-after-failure 2>&1 \
// RUN:   | grep -F '@slot(%arg0: !const.memref<4xf32>'
// RUN: not constmemref-test-opt %s --test-misbehave=corrupts --verify-each=false 2>&1 \
// RUN:   | grep 'error: block with no terminator'

func.func private @show(!const.memref<4xf32>)

func.func @slot(%c: !const.memref<4xf32>, %x: f32) -> f32 {
  %slot = memref.alloca() : memref<f32>
  memref.store %x, %slot[] : memref<f32>
  %view = const.cast %slot : memref<f32> to !const.memref<f32>
  %y = const.load %view[] : !const.memref<f32>
  call @show(%c) : (!const.memref<4xf32>) -> ()
  return %y : f32
}
