// RUN: constmemref-translate --emit-spirv %s --split-input-file --verify-diagnostics -o %t

// expected-error @+2 {{a 'spirv.module' needs an entry point}}
// expected-note @+1 {{mark a kernel with 'spirv.entry_point_abi'}}
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
}
