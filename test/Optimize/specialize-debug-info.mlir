// Each copy has a debug scope of its own, and each call has the convention of its callee.
// RUN: constmemref-opt %s --const-specialize --const-to-llvm --mlir-print-debuginfo -o %t.mlir
// RUN: mlir-translate --mlir-to-llvmir %t.mlir | FileCheck %s
// RUN: %{run} -O3 %t.mlir | grep -x 5

// A scope with no `id` cannot be told from its copy.
// RUN: sed 's/id = distinct.1.<>, //' %s | constmemref-opt --const-specialize=explain 2>&1 | FileCheck %s --check-prefix=NO-ID
// NO-ID: remark: @copy is not specialized: its debug scope has no 'id' to tell a copy by
// RUN: sed 's/"copy.c":1:1/unknown/' %s | constmemref-opt --const-specialize=explain 2>&1 | FileCheck %s --check-prefix=NO-LINE
// NO-LINE: @copy is not specialized: it has a debug scope but no line

// CHECK: call fastcc void @copy.exclusive
// CHECK: call fastcc void @copy.overlapping
// CHECK-COUNT-3: distinct !DISubprogram(name: "copy"

#source = #llvm.di_file<"copy.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #source, isOptimized = false, emissionKind = Full>
#scope = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #source, name = "copy", file = #source, subprogramFlags = Definition, type = #llvm.di_subroutine_type<>>
#block = #llvm.di_lexical_block<scope = #scope, file = #source, line = 2, column = 1>

func.func @copy(%from: memref<i32>, %to: memref<i32>) attributes {CConv = #llvm.cconv<fastcc>} {
  %x = memref.load %from[] : memref<i32> loc(fused<#block>["copy.c":2:3])
  memref.store %x, %to[] : memref<i32> loc(fused<#scope>["copy.c":3:3])
  return loc("copy.c":4:1)
} loc(fused<#scope>["copy.c":1:1])

func.func @main() {
  %five = arith.constant 5 : i32
  %from = memref.alloca() : memref<i32>
  %to = memref.alloca() : memref<i32>
  memref.store %five, %from[] : memref<i32>
  call @copy(%from, %to) {CConv = #llvm.cconv<fastcc>} : (memref<i32>, memref<i32>) -> ()
  %x = memref.load %to[] : memref<i32>
  vector.print %x : i32
  return
}
