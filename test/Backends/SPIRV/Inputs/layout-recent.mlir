// The host has a 32-bit index, and the entry point lists its buffers.
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>, spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.5, [Shader],
               [SPV_KHR_storage_buffer_storage_class]>,
    #spirv.resource_limits<>>} {
  gpu.module @kernels {
    // CHECK: @indices_arg_0 {{.*}}array<7 x i32, stride=4>
    gpu.func @indices(%a: memref<7xindex>, %i: index, %j: index) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      %x = memref.load %a[%i] : memref<7xindex>
      memref.store %x, %a[%j] : memref<7xindex>
      gpu.return
    }
  }
}
