// RUN: constmemref-test-opt %s --test-const-queries 2>&1 > /dev/null | FileCheck %s --match-full-lines

!plain = memref<4xi32>

memref.global "private" constant @table : !plain = dense<1>
memref.global "private" @unwritten : !plain = dense<1>
memref.global @public : !plain = dense<1>
func.func private @external(!plain)
func.func private @tick()

// CHECK: from: read-only immutable
// CHECK-NEXT: to: written
func.func private @copy(%from: !plain loc("from"), %to: !plain loc("to")) {
  memref.copy %from, %to : !plain to !plain
  return
}

// CHECK-NEXT: out: written by-call by-loop
// CHECK-NEXT: lost: written by-external by-tick
// CHECK-NEXT: returned:
// CHECK-NEXT: stored: written by-external by-tick by-store
// CHECK-NEXT: table: read-only immutable (the memory is the constant global @table)
// CHECK-NEXT: unwritten: immutable
// CHECK-NEXT: public:
// CHECK-NEXT: freed:
func.func @caller(%out: !plain loc("out"), %lost: !plain loc("lost"), %returned: !plain loc("returned"),
                  %stored: !plain loc("stored"), %slot: memref<!plain>, %x: i32) -> !plain {
  %table = memref.get_global @table : !plain loc("table")
  %unwritten = memref.get_global @unwritten : !plain loc("unwritten")
  %public = memref.get_global @public : !plain loc("public")
  %freed = memref.alloc() : !plain loc("freed")
  call @copy(%table, %out) {test.writes = "call"} : (!plain, !plain) -> ()
  %view = memref.cast %out : !plain to memref<?xi32>
  affine.for %i = 0 to 4 {
    memref.store %x, %view[%i] : memref<?xi32>
  } {test.writes = "loop"}
  %y = affine.load %lost[0] {test.writes = "load"} : !plain
  call @external(%lost) {test.writes = "external"} : (!plain) -> ()
  call @tick() {test.writes = "tick"} : () -> ()
  memref.store %stored, %slot[] {test.writes = "store"} : memref<!plain>
  memref.dealloc %freed : !plain
  return %returned : !plain
}

// CHECK-NEXT: const: read-only (argument #0 of @promises is declared read-only here)
// CHECK-NEXT: promised: read-only immutable (argument #1 of @promises is declared read-only here)
// CHECK-NEXT: broken: read-only written (argument #2 of @promises is declared read-only here)
func.func @promises(%c: !const.memref<4xi32> loc("const"),
                    %promised: !plain {const.readonly, const.immutable} loc("promised"),
                    %broken: !plain {const.readonly, const.immutable} loc("broken"), %x: i32) {
  affine.store %x, %broken[0] : !plain
  %table = memref.get_global @table : !plain
  call @external(%table) : (!plain) -> ()
  return
}

// CHECK-NEXT: rule 3, error, at affine.store, 2 notes: 'affine.store' writes to read-only memory
// CHECK-NEXT: rule 5, warning, at func.call, 2 notes: 'func.call' passes read-only memory to the external function @external, which may change it
// CHECK-NOT: {{.+}}
