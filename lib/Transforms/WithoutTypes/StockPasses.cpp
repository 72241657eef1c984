//===- StockPasses.cpp - The kind of each stock pass ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A stock pass is blind unless there is a reason to run it on typed IR. The
// blind ones are listed all the same, since only its name tells a stock pass
// from a host's. test/Transforms/WithoutTypes/classified.test fails when MLIR
// has a pass that is in no list.
//
//===----------------------------------------------------------------------===//

#include "Transforms/WithoutTypes/StockPasses.h"

#include "Transforms/WithoutTypes/PassLists.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace mlir::constmemref;

/// They know ops only by their interfaces, which the const ops implement.
constexpr StringLiteral kIndifferent = "canonicalize cse";

/// The same holds of these, and with the types they do better. The inliner
/// keeps a callee's const in its caller, an outlined kernel takes const
/// parameters, and One-Shot knows the two tensor ops.
constexpr StringLiteral kSeeThroughConst =
    "composite-fixed-point-pass eliminate-empty-tensors "
    "generate-runtime-verification gpu-kernel-outlining inline "
    "one-shot-bufferize reconcile-unrealized-casts "
    "sparsification-and-bufferization symbol-dce symbol-privatize";

/// They show the IR to the user, or replace the locations that hold the tags.
constexpr StringLiteral kPrintOrRelocate =
    "ensure-debug-info-scope-on-llvm-func print-ir print-op-stats "
    "snapshot-op-locations strip-debuginfo view-op-graph";

/// They lower to a back end, or work on its dialect. Const cannot be restored
/// there, so it must be erased first, which also checks it.
constexpr StringLiteral kBackEnds =
    "convert-amdgpu-to-rocdl convert-arith-to-emitc convert-arith-to-llvm "
    "convert-arith-to-spirv convert-arm-sme-to-llvm convert-async-to-llvm "
    "convert-cf-to-llvm convert-cf-to-spirv convert-complex-to-llvm "
    "convert-complex-to-spirv convert-func-to-emitc convert-func-to-llvm "
    "convert-func-to-spirv convert-gpu-to-llvm-spv convert-gpu-to-nvvm "
    "convert-gpu-to-rocdl convert-gpu-to-spirv convert-index-to-llvm "
    "convert-index-to-spirv convert-math-to-emitc convert-math-to-llvm "
    "convert-math-to-rocdl convert-math-to-spirv convert-math-to-xevm "
    "convert-memref-to-emitc convert-memref-to-spirv convert-nvgpu-to-nvvm "
    "convert-nvvm-to-llvm convert-openmp-to-llvm "
    "convert-spirv-to-llvm convert-tensor-to-spirv "
    "convert-to-emitc convert-to-llvm convert-ub-to-llvm convert-ub-to-spirv "
    "convert-vector-to-llvm convert-vector-to-spirv convert-xegpu-to-xevm "
    "convert-xevm-to-llvm decorate-spirv-composite-type-layout "
    "finalize-memref-to-llvm form-expressions gpu-module-to-binary "
    "gpu-to-llvm llvm-add-comdats llvm-legalize-for-export "
    "llvm-optimize-for-nvvm-target llvm-request-c-wrappers "
    "llvm-target-to-data-layout llvm-target-to-target-features "
    "llvm-use-default-visibility lower-host-to-llvm nvvm-attach-target "
    "rocdl-attach-target set-llvm-module-datalayout spirv-attach-target "
    "spirv-canonicalize-gl spirv-lower-abi-attrs "
    "spirv-promote-to-replicated-constants spirv-rewrite-inserts "
    "spirv-unify-aliased-resource spirv-update-vce spirv-webgpu-prepare "
    "wrap-emitc-func-in-class xevm-attach-target";

constexpr StringLiteral kBlindOwnsResults =
    "buffer-deallocation-simplification buffer-results-to-out-params "
    "bufferization-lower-deallocations ownership-based-buffer-deallocation";

constexpr StringLiteral kBlind =
    "acc-if-clause-lowering acc-implicit-data acc-implicit-declare "
    "acc-implicit-routine acc-legalize-serial acc-loop-tiling "
    "acc-specialize-for-device acc-specialize-for-host "
    "affine-data-copy-generate affine-expand-index-ops "
    "affine-expand-index-ops-as-affine affine-fold-memref-alias-ops "
    "affine-loop-coalescing affine-loop-fusion "
    "affine-loop-invariant-code-motion affine-loop-normalize affine-loop-tile "
    "affine-loop-unroll affine-loop-unroll-jam affine-parallelize "
    "affine-pipeline-data-transfer affine-raise-from-memref affine-scalrep "
    "affine-simplify-min-max affine-simplify-structures "
    "affine-super-vectorize amdgpu-emulate-atomics amdgpu-fold-memrefs-ops "
    "amdgpu-maskedload-to-load amdgpu-resolve-strided-metadata "
    "arith-emulate-unsupported-floats arith-emulate-wide-int arith-expand "
    "arith-int-range-narrowing arith-unsigned-when-equivalent "
    "arm-neon-2d-to-intr arm-sme-outer-product-fusion "
    "arm-sme-vector-legalization arm-sve-legalize-vector-storage "
    "async-func-to-async-runtime async-parallel-for "
    "async-runtime-policy-based-ref-counting async-runtime-ref-counting "
    "async-runtime-ref-counting-opt async-to-async-runtime "
    "bubble-down-memory-space-casts buffer-hoisting buffer-loop-hoisting "
    "control-flow-sink convert-affine-for-to-gpu convert-arith-to-amdgpu "
    "convert-arith-to-apfloat convert-arith-to-arm-sme convert-arm-sme-to-scf "
    "convert-bufferization-to-memref convert-complex-to-libm "
    "convert-complex-to-rocdl-library-calls convert-complex-to-standard "
    "convert-elementwise-to-linalg convert-linalg-to-affine-loops "
    "convert-linalg-to-loops convert-linalg-to-parallel-loops "
    "convert-linalg-to-std convert-math-to-apfloat convert-math-to-funcs "
    "convert-math-to-libm convert-openacc-to-scf "
    "convert-parallel-loops-to-gpu convert-pdl-to-pdl-interp "
    "convert-scf-to-cf convert-scf-to-emitc convert-scf-to-openmp "
    "convert-scf-to-spirv convert-shape-constraints "
    "convert-shape-to-std convert-shard-to-mpi convert-tensor-to-linalg "
    "convert-vector-to-amx convert-vector-to-arm-sme convert-vector-to-gpu "
    "convert-vector-to-scf convert-vector-to-xegpu "
    "drop-equivalent-buffer-results duplicate-function-elimination "
    "empty-tensor-to-alloc-tensor enable-arm-streaming expand-realloc "
    "expand-strided-metadata flatten-memref fold-memref-alias-ops "
    "fold-tensor-subset-ops gpu-async-region gpu-decompose-memrefs "
    "gpu-eliminate-barriers gpu-launch-sink-index-computations "
    "gpu-map-parallel-loops int-range-optimizations lift-cf-to-scf "
    "linalg-block-pack-matmul linalg-detensorize linalg-fold-into-elementwise "
    "linalg-fold-unit-extent-dims linalg-fuse-elementwise-ops "
    "linalg-generalize-named-ops linalg-inline-scalar-operands "
    "linalg-morph-ops linalg-specialize-generic-ops "
    "loop-invariant-code-motion loop-invariant-subset-hoisting lower-affine "
    "lower-quant-ops lower-sparse-foreach-to-scf "
    "lower-sparse-iteration-to-scf lower-sparse-ops-to-foreach "
    "lower-vector-mask lower-vector-multi-reduction "
    "lower-vector-to-from-elements-to-shuffle-tree "
    "map-memref-spirv-storage-class math-expand-ops "
    "math-extend-to-supported-types math-sincos-fusion math-uplift-to-fma "
    "mem2reg memref-emulate-wide-int memref-expand mlprogram-pipeline-globals "
    "normalize-memrefs normalize-quant-types nvgpu-optimize-shared-memory "
    "offload-livein-value-canonicalization omp-offload-privatization-prepare "
    "openacc-legalize-data-values optimize-allocation-liveness "
    "outline-shape-computation pre-sparsification-rewrite "
    "promote-buffers-to-stack reify-result-shapes remove-dead-values "
    "remove-shape-constraints resolve-ranked-shaped-type-result-dims "
    "resolve-shaped-type-result-dims sccp scf-for-loop-canonicalization "
    "scf-for-loop-peeling scf-for-loop-range-folding "
    "scf-for-loop-specialization scf-for-to-while scf-forall-to-for "
    "scf-forall-to-parallel scf-parallel-for-to-nested-fors "
    "scf-parallel-loop-fusion scf-parallel-loop-specialization "
    "scf-parallel-loop-tiling shape-to-shape-lowering shard-partition "
    "sharding-propagation simplify-depthwise-conv sparse-assembler "
    "sparse-buffer-rewrite sparse-gpu-codegen sparse-reinterpret-map "
    "sparse-space-collapse sparse-storage-specifier-to-llvm "
    "sparse-tensor-codegen sparse-tensor-conversion sparse-vectorization "
    "sparsification sroa stage-sparse-ops strip-func-quant-types "
    "test-arm-sme-tile-allocation test-scf-parallel-loop-collapsing "
    "topological-sort tosa-arith-const-to-tosa-const tosa-attach-target "
    "tosa-convert-integer-type-to-signless tosa-infer-shapes "
    "tosa-layerwise-constant-fold tosa-make-broadcastable "
    "tosa-narrow-f64-to-f32 tosa-narrow-i64-to-i32 "
    "tosa-optional-decompositions tosa-reduce-transposes tosa-to-arith "
    "tosa-to-linalg tosa-to-linalg-named tosa-to-mlprogram tosa-to-scf "
    "tosa-to-tensor tosa-validate transform-dialect-check-uses "
    "transform-infer-effects transform-interpreter transform-preload-library "
    "xegpu-blocking xegpu-fold-alias-ops xegpu-optimize-block-loads "
    "xegpu-propagate-layout xegpu-subgroup-distribute xegpu-vector-linearize "
    "xegpu-wg-to-sg-distribute";

PassKind constmemref::classifyPassName(StringRef name) {
  static const llvm::StringMap<PassKind> kinds = [] {
    llvm::StringMap<PassKind> table;
    auto add = [&](StringRef names, PassKind kind) {
      for (StringRef each : llvm::split(names, ' '))
        table[each] = kind;
    };
    add(kIndifferent, PassKind::Indifferent);
    add(kSeeThroughConst, PassKind::RunsTyped);
    add(kPrintOrRelocate, PassKind::RunsTyped);
    add(kBackEnds, PassKind::RunsTyped);
    add(kBlindOwnsResults, PassKind::BlindOwnsResults);
    add(kBlind, PassKind::Blind);
    return table;
  }();
  auto it = kinds.find(name);
  return it == kinds.end() ? PassKind::Other : it->second;
}

PassKinds::PassKinds(Pass &pass) {
  auto add = [&](PassKind kind) { bits |= 1u << unsigned(kind); };
  bool takesPipeline = false;
  for (StringRef name : listPassNames(pass)) {
    add(classifyPassName(name));
    takesPipeline |= name == "inline" || name == "composite-fixed-point-pass";
  }
  if (!takesPipeline)
    return;
  // Any word of the options may be a pass. One that only looks like it costs a
  // needless wrapper.
  std::string text = printPass(pass);
  SmallVector<StringRef> words;
  llvm::SplitString(text, words, "{}(),= \"'");
  for (StringRef word : words)
    if (PassKind inner = classifyPassName(word);
        inner == PassKind::Blind || inner == PassKind::BlindOwnsResults)
      add(inner);
}
