// RUN: constmemref-opt %s --const-apply-facts --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: func.func private @not_lowered_yet(memref<f32>) attributes {constmemref.facts
func.func private @not_lowered_yet(memref<f32>)
    attributes {constmemref.facts = {args = ["readonly"], signature = (memref<f32>) -> ()}}

// CHECK: func.func private @changed(memref<2xf32>){{$}}
// expected-warning @+2 {{dropping the const facts of 'changed', whose signature has changed}}
// expected-note @+1 {{they were recorded for}}
func.func private @changed(memref<2xf32>)
    attributes {constmemref.facts = {args = ["readonly"], signature = (memref<f32>) -> ()}}

// -----

// expected-error @+1 {{malformed 'constmemref.facts'}}
llvm.func @no_dictionary() attributes {constmemref.facts}

// expected-error @+1 {{malformed 'constmemref.facts'}}
llvm.func @too_many() attributes {constmemref.facts = {args = ["none"], signature = () -> ()}}

// expected-error @+1 {{malformed 'constmemref.facts'}}
llvm.func @no_memref(i32) attributes {constmemref.facts = {args = ["readonly"], signature = (i32) -> ()}}

// expected-error @+1 {{malformed 'constmemref.facts'}}
llvm.func @no_fact(i32) attributes {constmemref.facts = {args = [1], signature = (i32) -> ()}}
