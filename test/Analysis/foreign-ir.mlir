// RUN: not constmemref-check --strict %s | FileCheck %s --implicit-check-not=error:

// The memory space survives text and bytecode, and inference marks a foreign function.
// DEFINE: %{opt} = constmemref-opt --allow-unregistered-dialect
// RUN: %{opt} %s --emit-bytecode -o %t
// RUN: not constmemref-check --strict %t | FileCheck %s --implicit-check-not=error:
// RUN: %{opt} %t --const-infer --canonicalize --mlir-print-local-scope | FileCheck %s --check-prefix=IR
// RUN: sed -n '/^#space/,/^}) :/p' %s | grep -v 'copy %%out' | %{opt} --const-erase | FileCheck %s --check-prefix=ERASED
// ERASED: <{arg_attrs = [{}, {}],
// RUN: not constmemref-opt %s 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: error: {{.*}}unregistered dialect

#space = #hal.descriptor_type<storage_buffer>
!M = memref<4xf32, #space>

"util.func"() <{sym_name = "writes", function_type = (!M, !M) -> (), arg_attrs = [{const.readonly}, {}]}> ({
^bb0(%in: !M, %out: !M):
  memref.copy %in, %out : !M to !M
  // CHECK: :[[@LINE+1]]:3: error: 'memref.copy' writes to read-only memory (rule C3)
  memref.copy %out, %in : !M to !M
  "util.return"() : () -> ()
}) : () -> ()

// IR: sym_name = "reads"}> ({
// IR-NEXT: ^bb0(%arg0: memref<4xf32, #hal.descriptor_type<storage_buffer>>,
// IR: }) {arg_attrs = [{const.readonly}, {}]}
"util.func"() <{sym_name = "reads", function_type = (!M, !M) -> ()}> ({
^bb0(%in: !M, %out: !M):
  memref.copy %in, %out : !M to !M
  "util.return"() : () -> ()
}) : () -> ()

// Its ops run in order.
"util.func"() ({
  %m = memref.alloc() : memref<f32>
  %view = const.cast %m : memref<f32> to !const.memref<f32>
  %before = const.load %view[] : !const.memref<f32>
  memref.dealloc %m : memref<f32>
  // CHECK: :[[@LINE+1]]:12: error: 'const.load' uses a const view after its memory was freed (rule C8)
  %after = const.load %view[] : !const.memref<f32>
  "util.return"() : () -> ()
}) {sym_name = "frees", function_type = () -> (), arg_attrs = 3} : () -> ()
