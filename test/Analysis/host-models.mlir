// A host describes the ops of another project from C++; see lib/HostModels.cpp.
// RUN: not constmemref-test-opt %s --const-verify=strict 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!plain = memref<4xi32>
func.func private @read(%m: !plain {const.readonly, const.immutable}) { return }

func.func @results() {
  %input = "acme.binding"() <{readonly}> : () -> !plain
  %output = "acme.binding"() : () -> !plain
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'acme.start_fill' writes to read-only memory (rule C3)
  %0 = "acme.start_fill"(%input) : (!plain) -> i64
  %1 = "acme.start_fill"(%output) : (!plain) -> i64
  return
}

func.func @asynchrony() {
  %m = memref.alloc() : !plain
  %ticket = "acme.start_fill"(%m) : (!plain) -> i64
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @read as immutable, but code that is still running may change it (rule C7)
  call @read(%m) : (!plain) -> ()
  "acme.finish"(%ticket) : (i64) -> ()
  call @read(%m) : (!plain) -> ()
  return
}
