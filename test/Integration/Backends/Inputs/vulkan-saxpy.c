//===- vulkan-saxpy.c - Run the kernel on standard input ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CHECK(call) require((call) == VK_SUCCESS, #call)

enum { Length = 64, Buffers = 3, Bytes = Length * sizeof(float), Most = 16 };

static void require(int condition, const char *what) {
  if (!condition) {
    printf("failed: %s\n", what);
    exit(1);
  }
}

static VkPhysicalDevice findSoftwareDevice(void) {
  VkApplicationInfo application = {TYPE(APPLICATION_INFO),
                                   .apiVersion = VK_API_VERSION_1_1};
  VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO),
                               .pApplicationInfo = &application};
  VkInstance instance;
  CHECK(vkCreateInstance(&info, NULL, &instance));
  VkPhysicalDevice all[Most], found = NULL;
  uint32_t count = Most;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, all));
  for (uint32_t i = 0; i < count; ++i) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(all[i], &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
      found = all[i];
  }
  require(found != NULL, "finding a CPU device");
  return found;
}

// Mesa's software device has one queue family, and one memory type, which is
// coherent with the host.
static VkDevice createDevice(void) {
  float priority = 1;
  VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO),
                                   .queueCount = 1,
                                   .pQueuePriorities = &priority};
  VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue};
  VkDevice device;
  CHECK(vkCreateDevice(findSoftwareDevice(), &info, NULL, &device));
  return device;
}

static VkDescriptorSetLayout createSetLayout(VkDevice device) {
  VkDescriptorSetLayoutBinding bindings[Buffers];
  for (uint32_t i = 0; i < Buffers; ++i)
    bindings[i] =
        (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                       VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  VkDescriptorSetLayoutCreateInfo info = {
      TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = Buffers,
      .pBindings = bindings};
  VkDescriptorSetLayout layout;
  CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &layout));
  return layout;
}

static VkDescriptorSet createSet(VkDevice device,
                                 VkDescriptorSetLayout layout) {
  VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, Buffers};
  VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO),
                                     .maxSets = 1, .poolSizeCount = 1,
                                     .pPoolSizes = &size};
  VkDescriptorSetAllocateInfo info = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                      .descriptorSetCount = 1,
                                      .pSetLayouts = &layout};
  CHECK(vkCreateDescriptorPool(device, &pool, NULL, &info.descriptorPool));
  VkDescriptorSet set;
  CHECK(vkAllocateDescriptorSets(device, &info, &set));
  return set;
}

/// Binds a new buffer, and returns its memory.
static float *bindBuffer(VkDevice device, VkDescriptorSet set,
                         uint32_t binding) {
  VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = Bytes,
                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkDescriptorBufferInfo whole = {.range = VK_WHOLE_SIZE};
  CHECK(vkCreateBuffer(device, &info, NULL, &whole.buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, whole.buffer, &needs);
  VkMemoryAllocateInfo allocation = {TYPE(MEMORY_ALLOCATE_INFO),
                                     .allocationSize = needs.size};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &allocation, NULL, &memory));
  CHECK(vkBindBufferMemory(device, whole.buffer, memory, 0));
  VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                .dstSet = set,
                                .dstBinding = binding,
                                .descriptorCount = 1,
                                .descriptorType =
                                    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                .pBufferInfo = &whole};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  void *data = NULL;
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &data));
  return data;
}

static VkPipeline createPipeline(VkDevice device, VkPipelineLayout layout) {
  static uint32_t code[1 << 16];
  VkShaderModuleCreateInfo shader = {
      TYPE(SHADER_MODULE_CREATE_INFO),
      .codeSize = fread(code, 1, sizeof code, stdin), .pCode = code};
  VkComputePipelineCreateInfo info = {
      TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
      .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "saxpy"}};
  CHECK(vkCreateShaderModule(device, &shader, NULL, &info.stage.module));
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, NULL, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void dispatch(VkDevice device, VkDescriptorSetLayout setLayout,
                     VkDescriptorSet set) {
  VkPipelineLayoutCreateInfo layoutInfo = {TYPE(PIPELINE_LAYOUT_CREATE_INFO),
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &setLayout};
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(device, &layoutInfo, NULL, &layout));
  VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO)};
  VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                      .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &pool, NULL, &info.commandPool));
  VkCommandBuffer commands;
  CHECK(vkAllocateCommandBuffers(device, &info, &commands));

  VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
  CHECK(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                    createPipeline(device, layout));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0,
                          1, &set, 0, NULL);
  vkCmdDispatch(commands, Length, 1, 1);
  VkMemoryBarrier barrier = {TYPE(MEMORY_BARRIER),
                             .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                             .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                       NULL);
  CHECK(vkEndCommandBuffer(commands));

  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submit, NULL));
  CHECK(vkQueueWaitIdle(queue));
}

int main(void) {
  VkDevice device = createDevice();
  VkDescriptorSetLayout layout = createSetLayout(device);
  VkDescriptorSet set = createSet(device, layout);
  float *x = bindBuffer(device, set, 0), *y = bindBuffer(device, set, 1);
  float *out = bindBuffer(device, set, 2);
  for (int i = 0; i < Length; ++i) {
    x[i] = (float)i;
    y[i] = (float)(i * i);
    out[i] = -1;
  }
  dispatch(device, layout, set);
  int good = 0;
  for (int i = 0; i < Length; ++i)
    good += out[i] == (float)(i * (i + 2));
  printf("%d of %d correct\n", good, Length);
  return good != Length;
}
