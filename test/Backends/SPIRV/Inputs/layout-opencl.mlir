module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    // CHECK: spirv.func @triples(%arg0: !spirv.ptr<!spirv.array<7 x vector<3xf32>>, CrossWorkgroup>
    gpu.func @triples(%a: memref<7xvector<3xf32>>, %i: index, %j: index) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
      %x = memref.load %a[%i] : memref<7xvector<3xf32>>
      memref.store %x, %a[%j] : memref<7xvector<3xf32>>
      gpu.return
    }

    // CHECK: spirv.func @workgroup(%arg0: !spirv.ptr<f32, Workgroup>
    gpu.func @workgroup(%a: memref<?xf32, 3>, %i: index, %j: index) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
      %x = memref.load %a[%i] : memref<?xf32, 3>
      memref.store %x, %a[%j] : memref<?xf32, 3>
      gpu.return
    }

    // CHECK: spirv.func @constant({{.*}}UniformConstant>
    gpu.func @constant(%a: memref<8xf32, 4>, %b: memref<f32>, %i: index, %v: vector<4xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
      %x = memref.load %a[%i] : memref<8xf32, 4>
      memref.store %x, %b[] : memref<f32>
      gpu.return
    }
  }
}
