// RUN: %{python} -B %S/Inputs/lsp_code_actions.py %s | FileCheck %s
// RUN: %{python} -B %S/Inputs/lsp_code_actions.py %s --crlf | FileCheck %s

// The IR verifier finds this write, so MLIR's own action is offered too.
func.func @borrow(%c: !const.memref<f32>, %x: f32) -> f32 {
  %m = const.borrow %c : !const.memref<f32> loc("é😀") // to keep
  memref.store %x, %m[] : memref<f32>
  %y = memref.load %m[] : memref<f32>
  return %y : f32
}
// CHECK:      found: 'memref.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Add expected-* diagnostic checks
// CHECK-NEXT:   action: Write to a copy of %m made by const.clone
// CHECK-NEXT:     + %m = const.clone %c : !const.memref<f32> to memref<f32> loc("??") // to keep
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + memref.store %x, %m[] {const.allow = "TODO: say why this is safe"} : memref<f32>
// CHECK-NEXT:     left: nothing

// -----

// The verifier reports only one of two borrows. The other does not hold up a fix.
func.func @first(%c: !const.memref<f32>, %x: f32) {
  %m = const.borrow %c : !const.memref<f32>
  memref.store %x, %m[] : memref<f32>
  return
}
func.func @second(%c: !const.memref<f32>, %x: f32) {
  %m = const.borrow %c : !const.memref<f32>
  memref.store %x, %m[] : memref<f32>
  return
}
// CHECK-NEXT: found: 'memref.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Add expected-* diagnostic checks
// CHECK-NEXT:   action: Write to a copy of %m made by const.clone
// CHECK-NEXT:     + %m = const.clone %c : !const.memref<f32> to memref<f32>
// CHECK-NEXT:     left: C3
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + memref.store %x, %m[] {const.allow = "TODO: say why this is safe"} : memref<f32>
// CHECK-NEXT:     left: C3

// -----

// Reads after a loop, and through a view made before it, see the write. A load
// before the copy still reads the global.
memref.global "private" constant @table : memref<2xf32> = dense<1.0>
func.func @global(%i: index) -> (f32, f32) {
  %0 = memref.get_global @table : memref<2xf32>
  %a = memref.load %0[%i] : memref<2xf32>
  %view = memref.cast %0 : memref<2xf32> to memref<?xf32>
  affine.for %j = 0 to 2 {
    affine.store %a, %0[%j] : memref<2xf32>
  }
  %b = memref.load %view[%i] : memref<?xf32>
  %c = memref.load %0[%i] : memref<2xf32>
  return %b, %c : f32, f32
}
// CHECK-NEXT: found: 'affine.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Write to a copy of %0 made by const.clone
// CHECK-NEXT:     + %v0_const = const.cast %0 : memref<2xf32> to !const.memref<2xf32>
// CHECK-NEXT:     + %v0_copy = const.clone %v0_const : !const.memref<2xf32> to memref<2xf32>
// CHECK-NEXT:     + %view = memref.cast %v0_copy : memref<2xf32> to memref<?xf32>
// CHECK-NEXT:     + affine.store %a, %v0_copy[%j] : memref<2xf32>
// CHECK-NEXT:     + %c = memref.load %v0_copy[%i] : memref<2xf32>
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Make @table mutable
// CHECK-NEXT:     + memref.global "private" @table : memref<2xf32> = dense<1.0>
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + affine.store %a, %0[%j] {const.allow = "TODO: say why this is safe"} : memref<2xf32>
// CHECK-NEXT:     left: nothing

// -----

// A call writes. Columns count UTF-16 units, and a name in use is avoided.
func.func private @set(%m: memref<f32>, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  return
}
func.func @"é😀"(%m: memref<f32> {const.readonly}, %m_copy: f32) { call @set(%m, %m_copy) : (memref<f32>, f32) -> ()
  return
}
// CHECK-NEXT: found: 'func.call' passes read-only memory to @set, which writes to it (rule C3)
// CHECK-NEXT:   action: Write to a copy of %m made by const.clone
// CHECK-NEXT:     + func.func @"??"(%m: memref<f32> {const.readonly}, %m_copy: f32) { %m_const = const.cast %m : memref<f32> to !const.memref<f32>
// CHECK-NEXT:     + %m_copy1 = const.clone %m_const : !const.memref<f32> to memref<f32>
// CHECK-NEXT:     + call @set(%m_copy1, %m_copy) : (memref<f32>, f32) -> ()
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Remove const.readonly from %m
// CHECK-NEXT:     + func.func @"??"(%m: memref<f32>, %m_copy: f32) { call @set(%m, %m_copy) : (memref<f32>, f32) -> ()
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + func.func @"??"(%m: memref<f32> {const.readonly}, %m_copy: f32) { call @set(%m, %m_copy) {const.allow = "TODO: say why this is safe"} : (memref<f32>, f32) -> ()
// CHECK-NEXT:     left: nothing

// -----

// %other may be the borrowed memory, so the copy is made after the write to it.
// A block that comes earlier in the text uses the copy too.
func.func @blocks(%c: !const.memref<f32>, %other: memref<f32>, %x: f32) {
  cf.br ^define
^write:
  linalg.fill ins(%x : f32) outs(%m : memref<f32>)
  return
^define:
  %m = const.borrow %c : !const.memref<f32>
  memref.store %x, %other[] : memref<f32>
  cf.br ^write
}
// CHECK-NEXT: found: 'linalg.fill' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Add expected-* diagnostic checks
// CHECK-NEXT:   action: Write to a copy of %m made by const.clone
// CHECK-NEXT:     + linalg.fill ins(%x : f32) outs(%m_copy : memref<f32>)
// CHECK-NEXT:     + %m_copy = const.clone %c : !const.memref<f32> to memref<f32>
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + linalg.fill ins(%x : f32) outs(%m : memref<f32>) {const.allow = "TODO: say why this is safe"}
// CHECK-NEXT:     left: nothing

// -----

// Generic form.
"memref.global"() <{constant, initial_value = dense<1.0> : tensor<f32>, sym_name = "g", type = memref<f32>}> : () -> ()
func.func @generic(%x: f32) {
  %m = "memref.get_global"() <{name = @g}> : () -> memref<f32>
  "memref.store"(%x, %m) <{nontemporal = true}> {my.note = "{:"} : (f32, memref<f32>) -> ()
  return
}
// CHECK-NEXT: found: 'memref.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Write to a copy of %m made by const.clone
// CHECK-NEXT:     + %m_const = const.cast %m : memref<f32> to !const.memref<f32>
// CHECK-NEXT:     + %m_copy = const.clone %m_const : !const.memref<f32> to memref<f32>
// CHECK-NEXT:     + "memref.store"(%x, %m_copy) <{nontemporal = true}> {my.note = "{:"} : (f32, memref<f32>) -> ()
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Make @g mutable
// CHECK-NEXT:     + "memref.global"() <{initial_value = dense<1.0> : tensor<f32>, sym_name = "g", type = memref<f32>}> : () -> ()
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + "memref.store"(%x, %m) <{nontemporal = true}> {const.allow = "TODO: say why this is safe", my.note = "{:"} : (f32, memref<f32>) -> ()
// CHECK-NEXT:     left: nothing

// -----

// Each read-only alternative is copied, and the mutable one is still written.
module {
  func.func @choice(%a: memref<f32> {const.readonly}, %b: memref<f32> {const.readonly},
                    %own: memref<f32>, %p: i1, %q: i1, %x: f32) {
    %ab = arith.select %p, %a, %b : memref<f32>
    %m = arith.select %q, %ab, %own : memref<f32>
    memref.store %x, %m[] : memref<f32>
    return
  }
}
// CHECK-NEXT: found: 'memref.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Write to copies made by const.clone
// CHECK-NEXT:     + %a_const = const.cast %a : memref<f32> to !const.memref<f32>
// CHECK-NEXT:     + %a_copy = const.clone %a_const : !const.memref<f32> to memref<f32>
// CHECK-NEXT:     + %b_const = const.cast %b : memref<f32> to !const.memref<f32>
// CHECK-NEXT:     + %b_copy = const.clone %b_const : !const.memref<f32> to memref<f32>
// CHECK-NEXT:     + %ab = arith.select %p, %a_copy, %b_copy : memref<f32>
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + memref.store %x, %m[] {const.allow = "TODO: say why this is safe"} : memref<f32>
// CHECK-NEXT:     left: nothing

// -----

// A copy fits a dynamic stride.
!any = memref<?x?xf32, strided<[?, 1], offset: ?>>
func.func @dynamic(%m: !any {my.note, const.readonly}, %i: index, %x: f32) {
  memref.store %x, %m[%i, %i] : !any
  return
}
// CHECK-NEXT: found: 'memref.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Write to a copy of %m made by const.clone
// CHECK-NEXT:     + %m_const = const.cast %m : memref<?x?xf32, strided<[?, 1], offset: ?>> to !const.memref<?x?xf32, strided<[?, 1], offset: ?>>
// CHECK-NEXT:     + %m_copy = const.clone %m_const : !const.memref<?x?xf32, strided<[?, 1], offset: ?>> to memref<?x?xf32>
// CHECK-NEXT:     + %m_view = memref.cast %m_copy : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
// CHECK-NEXT:     + memref.store %x, %m_view[%i, %i] : !any
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Remove const.readonly from %m
// CHECK-NEXT:     + func.func @dynamic(%m: !any {my.note}, %i: index, %x: f32) {
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + memref.store %x, %m[%i, %i] {const.allow = "TODO: say why this is safe"} : !any
// CHECK-NEXT:     left: nothing

// -----

// No copy: it need not have this stride. And const.immutable needs
// const.readonly.
!padded = memref<?x?xf32, strided<[8, 1]>>
func.func @static(%m: !padded {const.immutable, const.readonly}, %i: index, %x: f32) {
  memref.store %x, %m[%i, %i] : !padded
  return
}
// CHECK-NEXT: found: 'memref.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + memref.store %x, %m[%i, %i] {const.allow = "TODO: say why this is safe"} : !padded
// CHECK-NEXT:     left: nothing

// -----

// No copy: to return a const view of it would break C8.
func.func @returned(%c: !const.memref<f32>, %x: f32) -> !const.memref<f32> {
  %m = const.borrow %c : !const.memref<f32>
  memref.store %x, %m[] : memref<f32>
  %view = const.cast %m : memref<f32> to !const.memref<f32>
  return %view : !const.memref<f32>
}
// CHECK-NEXT: found: 'memref.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Add expected-* diagnostic checks
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + memref.store %x, %m[] {const.allow = "TODO: say why this is safe"} : memref<f32>
// CHECK-NEXT:     left: nothing

// -----

// The argument stays read-only, or else the call would break C3.
func.func @callee(%m: memref<f32> {const.readonly}, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  return
}
func.func @caller(%m: memref<f32> {const.readonly}, %x: f32) {
  call @callee(%m, %x) : (memref<f32>, f32) -> ()
  return
}
// CHECK-NEXT: found: 'memref.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Write to a copy of %m made by const.clone
// CHECK-NEXT:     + %m_const = const.cast %m : memref<f32> to !const.memref<f32>
// CHECK-NEXT:     + %m_copy = const.clone %m_const : !const.memref<f32> to memref<f32>
// CHECK-NEXT:     + memref.store %x, %m_copy[] : memref<f32>
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + memref.store %x, %m[] {const.allow = "TODO: say why this is safe"} : memref<f32>
// CHECK-NEXT:     left: nothing

// -----

// No fix can be checked in a program that has another error.
func.func @invalid(%c: !const.memref<f32>, %x: f32) {
  %m = const.borrow %c : !const.memref<f32>
  memref.store %x, %m[] : memref<f32>
  call @missing() : () -> ()
  return
}
// CHECK-NEXT: found: 'memref.store' writes to read-only memory (rule C3)
// CHECK-NEXT:   action: Add expected-* diagnostic checks

// -----

// Another rule has no fixes.
func.func @free(%m: memref<f32> {const.readonly}) {
  memref.dealloc %m : memref<f32>
  return
}
// CHECK-NEXT: found: 'memref.dealloc' frees read-only memory (rule C4)
// CHECK-NEXT: end
