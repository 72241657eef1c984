"""The passes that the tests run on typed programs whose output they compare."""

STOCK_PASSES = [
    "--canonicalize",
    "--cse",
    "--inline",
    "--sccp",
    "--symbol-dce",
    "--remove-dead-values",
    "--loop-invariant-code-motion",
    "--fold-memref-alias-ops",
    "--convert-linalg-to-loops",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--affine-loop-fusion",
    "--affine-loop-invariant-code-motion",
    "--affine-parallelize",
    "--optimize-allocation-liveness",
    "--buffer-loop-hoisting",
    "--promote-buffers-to-stack",
    "--gpu-kernel-outlining",
]
LEGALIZE = ["--const-infer", "--const-legalize-casts"]
