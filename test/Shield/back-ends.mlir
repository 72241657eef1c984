// A conversion to a back end lowers the erased program, in one pass or in many.
// RUN: mlir-opt --load-dialect-plugin=%{plugin} %s --convert-to-llvm -o %t.typed 2>&1 | count 0
// RUN: constmemref-opt %s --const-erase --convert-to-llvm | diff - %t.typed
// DEFINE: %{steps} = --convert-arith-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
// RUN: mlir-opt --load-dialect-plugin=%{plugin} %s %{steps} -o %t.steps 2>&1 | count 0
// RUN: not grep 'const\.' %t.steps
// RUN: mlir-translate --mlir-to-llvmir %t.steps | grep 'define float @first'

// An error in the input is reported before const is lost.
// DEFINE: %{unwaived} = sed 's/ {const.allow = "a cache"}//' %s
// RUN: %{unwaived} | not mlir-opt --load-dialect-plugin=%{plugin} --convert-to-llvm 2>&1 | FileCheck %s
// RUN: %{unwaived} | not mlir-opt --load-dialect-plugin=%{plugin} --convert-func-to-llvm 2>&1 | FileCheck %s
// RUN: %{unwaived} | not constmemref-opt %{steps} 2>&1 | FileCheck %s
// RUN: %{unwaived} | not constmemref-opt --convert-to-emitc 2>&1 | FileCheck %s

func.func private @table(memref<2x!const.memref<f32>>) -> !const.memref<f32>

func.func @first(%c: !const.memref<f32>, %cache: memref<f32> {const.readonly}) -> f32 {
  %x = const.load %c[] : !const.memref<f32>
  // CHECK: :[[@LINE+1]]:3: error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %cache[] {const.allow = "a cache"} : memref<f32>
  return %x : f32
}

func.func @main() {
  %m = memref.alloca() : memref<f32>
  %c = const.cast %m : memref<f32> to !const.memref<f32>
  %x = call @first(%c, %m) : (!const.memref<f32>, memref<f32>) -> f32
  return
}
