// IR without const prints as stock prints it, in both forms.
// DEFINE: %{flags} = --allow-unregistered-dialect --mlir-print-debuginfo
// RUN: mlir-opt %s %{flags} -o %t
// RUN: constmemref-opt %s %{flags} --const-erase=keep-facts | diff %t -
// RUN: mlir-opt %s %{flags} --mlir-print-op-generic -o %t
// RUN: constmemref-opt %s %{flags} --mlir-print-op-generic --const-erase | diff %t -

func.func private @recursive(!llvm.struct<"node", (struct<"leaf", (i32)>, ptr)>)

"func.func"() <{sym_name = "empty_attrs", sym_visibility = "private", arg_attrs = [{}],
                function_type = (i32) -> ()}> ({}) : () -> ()

func.func @casts(%m: memref<4xf32>) attributes {acme.id = distinct[0]<unit>} {
  %same = builtin.unrealized_conversion_cast %m : memref<4xf32> to memref<4xf32>
  %cast = memref.cast %m : memref<4xf32> to memref<4xf32>
  %box = "acme.op"() <{kept = #acme.a<"\22 > ", 1>}> : () -> !acme.box<(i32) -> i1>
  return
}
