// RUN: %{python} -B %S/Inputs/lsp_code_actions.py %s | FileCheck %s
// RUN: %{python} -B %S/Inputs/lsp_code_actions.py %s --crlf | FileCheck %s

// What is only read needs no clone.
func.func @read(%to: !const.memref<f32>) -> f32 {
  %m = const.unsafe_cast %to : !const.memref<f32> to memref<f32> // to keep
  %x = memref.load %m[] : memref<f32>
  return %x : f32
}
// CHECK:      found: 'const.unsafe_cast' drops const unchecked (rule C6)
// CHECK-NEXT:   action: Read through const.borrow
// CHECK-NEXT:     + %m = const.borrow %to : !const.memref<f32> // to keep
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + %m = const.unsafe_cast %to {const.allow = "TODO: say why this is safe"} : !const.memref<f32> to memref<f32> // to keep
// CHECK-NEXT:     left: nothing

// -----

// What is written cannot be borrowed.
func.func @write(%c: !const.memref<f32>, %x: f32) {
  %m = const.unsafe_cast %c {my.note = "é😀"} // a : comment
      : !const.memref<f32> to memref<f32>
  memref.store %x, %m[] : memref<f32>
  return
}
// CHECK-NEXT: found: 'const.unsafe_cast' drops const unchecked (rule C6)
// CHECK-NEXT:   action: Write to a copy made by const.clone
// CHECK-NEXT:     + %m = const.clone %c {my.note = "??"} // a : comment
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + %m = const.unsafe_cast %c {const.allow = "TODO: say why this is safe", my.note = "??"} // a : comment
// CHECK-NEXT:     left: nothing

// -----

// Generic form, with a location in another file.
func.func @generic(%c: !const.memref<f32>) {
  %m = "const.unsafe_cast"(%c) : (!const.memref<f32>) -> memref<f32> loc("model.py":70:1)
  return
}
// CHECK-NEXT: found: 'const.unsafe_cast' drops const unchecked (rule C6)
// CHECK-NEXT:   action: Read through const.borrow
// CHECK-NEXT:     + %m = "const.borrow"(%c) : (!const.memref<f32>) -> memref<f32> loc("model.py":70:1)
// CHECK-NEXT:     left: nothing
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + %m = "const.unsafe_cast"(%c) {const.allow = "TODO: say why this is safe"} : (!const.memref<f32>) -> memref<f32> loc("model.py":70:1)
// CHECK-NEXT:     left: nothing

// -----

// A clone cannot have this layout.
func.func @strided(%c: !const.memref<f32, strided<[], offset: 2>>, %x: f32) {
  %m = const.unsafe_cast %c : !const.memref<f32, strided<[], offset: 2>> to memref<f32, strided<[], offset: 2>>
  memref.store %x, %m[] : memref<f32, strided<[], offset: 2>>
  return
}
// CHECK-NEXT: found: 'const.unsafe_cast' drops const unchecked (rule C6)
// CHECK-NEXT:   action: Waive with const.allow
// CHECK-NEXT:     + %m = const.unsafe_cast %c {const.allow = "TODO: say why this is safe"} : !const.memref<f32, strided<[], offset: 2>> to memref<f32, strided<[], offset: 2>>
// CHECK-NEXT:     left: nothing
// CHECK-NEXT: end
