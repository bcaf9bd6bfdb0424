"""Executes a SPIR-V compute shader module on a Vulkan driver.

The calling convention, for shaders and for kernels compiled to Vulkan alike:

  buffer, null  the n-th of these is set 0, binding n; the module says what kind of descriptor
  value         packed in order, each aligned to its size rounded up to a power of two, as push constants
  local size    specialization constants 0, 1, 2; a size fixed in the module wins, and it defaults to 1
  local         the size in bytes of the n-th of these is specialization constant 3 + n

With --device-addresses a buffer takes no binding: it is one more value, its 64-bit device address.
Values that together pass the device's limit on push constants go, laid out alike, into a uniform or
storage buffer at the next binding of set 0.
"""

import os
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from harness.common import Failure
from harness.device import Launch, cpu_seconds_of

os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"

import vulkan as vk

COMPUTE = vk.VK_SHADER_STAGE_COMPUTE_BIT
STORAGE, UNIFORM = vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
TEXELS = {1: vk.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 2: vk.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER}
USAGE_ADDRESS, ALLOCATE_ADDRESS = 0x20000, 2  # the bindings lack these two of Vulkan 1.2
USAGE = (vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
         | vk.VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | vk.VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT
         | USAGE_ADDRESS)
CORE_FEATURES = ("Vulkan11Features", "Vulkan12Features", "Vulkan13Features")
FEATURES = {"VK_EXT_shader_atomic_float": "ShaderAtomicFloatFeaturesEXT",
            "VK_EXT_shader_atomic_float2": "ShaderAtomicFloat2FeaturesEXT",
            "VK_KHR_workgroup_memory_explicit_layout": "WorkgroupMemoryExplicitLayoutFeaturesKHR",
            "VK_KHR_shader_clock": "ShaderClockFeaturesKHR",
            "VK_KHR_cooperative_matrix": "CooperativeMatrixFeaturesKHR"}

# Numbers from the SPIR-V specification.
OP_ENTRY_POINT, OP_EXECUTION_MODE, OP_TYPE_IMAGE, OP_TYPE_POINTER = 15, 16, 25, 32
OP_CONSTANT, OP_CONSTANT_COMPOSITE, OP_SPEC_CONSTANT_COMPOSITE = 43, 44, 51
OP_VARIABLE, OP_DECORATE, OP_MEMBER_DECORATE, OP_EXECUTION_MODE_ID, NON_WRITABLE = 59, 71, 72, 331, 24
BUFFER_BLOCK, BUILT_IN, BINDING, WORKGROUP_SIZE, LOCAL_SIZE, LOCAL_SIZE_ID, CLASS_UNIFORM = 3, 11, 33, 25, 17, 38, 2
CHANNELS = {1: 4, 3: 1, 6: 2, 21: 4, 24: 1, 25: 2, 30: 4, 33: 1, 35: 2, 40: 1, 41: 1}  # by 32- or 64-bit image format


@dataclass
class Binding:
    kind: int = STORAGE
    channels: int = 0  # of a texel; 0 where the module leaves it open
    writable: bool = True


class Reflection:
    """What a launch needs to know about a module."""

    def __init__(self, code: bytes) -> None:
        self.ops: dict[int, list[list[int]]] = defaultdict(list)
        words, at = np.frombuffer(code, "<u4").tolist(), 5
        while at < len(words):
            end = at + max(words[at] >> 16, 1)
            self.ops[words[at] & 0xFFFF].append(words[at + 1 : end])
            at = end
        self.decorations = {(target, kind): rest for target, kind, *rest in self.ops[OP_DECORATE]}

    def entry(self, name: str) -> int:
        for _, function, *rest in self.ops[OP_ENTRY_POINT]:
            if np.array(rest, "<u4").tobytes().partition(b"\0")[0] == name.encode():
                return function
        raise Failure("partial", f"no entry point is named {name}")

    def fixed_local_size(self, entry: int) -> tuple[int | None, ...]:
        """None in each dimension that a specialization constant gives."""
        constants = {result: value for _, result, value, *_ in self.ops[OP_CONSTANT]}
        for _, result, *parts in self.ops[OP_CONSTANT_COMPOSITE] + self.ops[OP_SPEC_CONSTANT_COMPOSITE]:
            if self.decorations.get((result, BUILT_IN)) == [WORKGROUP_SIZE]:  # overrides the execution mode
                return tuple(constants.get(part) for part in parts)
        for function, mode, *size in self.ops[OP_EXECUTION_MODE] + self.ops[OP_EXECUTION_MODE_ID]:
            if function == entry and mode in (LOCAL_SIZE, LOCAL_SIZE_ID):
                return tuple(size if mode == LOCAL_SIZE else map(constants.get, size))
        raise SystemExit("the entry point has no local size")

    def bindings(self, entry: int) -> dict[int, Binding]:
        """Entry points may differ in what they have at a binding; from SPIR-V 1.4 on, each lists its own."""
        listed = next(op for op in self.ops[OP_ENTRY_POINT] if op[1] == entry)
        pointees = {result: pointee for result, _, pointee in self.ops[OP_TYPE_POINTER]}
        images = {op[0]: Binding(TEXELS[op[6]], CHANNELS.get(op[7], 0)) for op in self.ops[OP_TYPE_IMAGE]}
        found = {}
        for pointer, variable, storage_class, *_ in sorted(self.ops[OP_VARIABLE], key=lambda op: op[1] in listed):
            if number := self.decorations.get((variable, BINDING)):
                uniform = storage_class == CLASS_UNIFORM and (pointees[pointer], BUFFER_BLOCK) not in self.decorations
                read_only = ((variable, NON_WRITABLE) in self.decorations
                             or [pointees[pointer], 0, NON_WRITABLE] in self.ops[OP_MEMBER_DECORATE])
                buffer = Binding(UNIFORM if uniform else STORAGE, writable=not read_only)
                found[number[0]] = images.get(pointees[pointer], buffer)
        return found


@dataclass
class Buffer:
    handle: object
    mapped: Any
    address: int


class Device:
    """Has every feature that matters to a compute shader switched on, and Khronos's validation layer if it is found."""

    def __init__(self) -> None:
        self.complaints: list[str] = []
        checked = "VK_LAYER_PATH" in os.environ
        self.instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(
            pApplicationInfo=vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0)),
            ppEnabledLayerNames=["VK_LAYER_KHRONOS_validation"] * checked,
            ppEnabledExtensionNames=["VK_EXT_debug_utils"] * checked), None)
        if checked:
            self.listening = vk.VkDebugUtilsMessengerCreateInfoEXT(
                messageSeverity=vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                messageType=vk.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, pfnUserCallback=self.complain)
            vk.vkGetInstanceProcAddr(self.instance, "vkCreateDebugUtilsMessengerEXT")(self.instance, self.listening, None)
        physical = vk.vkEnumeratePhysicalDevices(self.instance)[0]
        properties = vk.vkGetPhysicalDeviceProperties(physical)
        self.push_limit = properties.limits.maxPushConstantsSize
        offered = [extension.extensionName for extension in vk.vkEnumerateDeviceExtensionProperties(physical, None)]
        chain: list[Any] = [None]
        for name in (*CORE_FEATURES, *(name for extension, name in FEATURES.items() if extension in offered), "Features2"):
            chain.append(getattr(vk, f"VkPhysicalDevice{name}")(pNext=chain[-1]))
        vk.lib.vkGetPhysicalDeviceFeatures2(physical, vk.ffi.addressof(chain[-1]))
        chain[-1].features.robustBufferAccess = not checked  # SwiftShader cannot have it beside all the others
        extensions = [name for name in offered if "_shader_" in name or name in FEATURES]
        queue = vk.VkDeviceQueueCreateInfo(queueFamilyIndex=0, pQueuePriorities=[1.0])
        info = vk.VkDeviceCreateInfo(pNext=chain[-1], pQueueCreateInfos=[queue], ppEnabledExtensionNames=extensions)
        self.handle = vk.vkCreateDevice(physical, info, None)

    def complain(self, _severity: int, _kind: int, data: Any, _user: object) -> int:
        self.complaints.append(vk.ffi.string(data.pMessage).decode(errors="replace"))
        return 0

    def stop_if_invalid(self) -> None:
        """What follows an invalid call is undefined, and may well crash."""
        if self.complaints:
            raise Failure("invalid", " ".join(self.complaints[0].split())[:200])

    def buffer(self, size: int) -> Buffer:
        size += -size % 4 if size else 16
        handle = vk.vkCreateBuffer(self.handle, vk.VkBufferCreateInfo(size=size, usage=USAGE), None)
        flags = vk.VkMemoryAllocateFlagsInfo(flags=ALLOCATE_ADDRESS)
        needed = vk.vkGetBufferMemoryRequirements(self.handle, handle).size
        memory = vk.vkAllocateMemory(self.handle, vk.VkMemoryAllocateInfo(pNext=flags, allocationSize=needed), None)
        vk.vkBindBufferMemory(self.handle, handle, memory, 0)
        where = vk.VkBufferDeviceAddressInfo(buffer=handle)
        address = vk.lib.vkGetBufferDeviceAddress(self.handle, vk.ffi.addressof(where))
        return Buffer(handle, vk.vkMapMemory(self.handle, memory, 0, size, 0), address)


def execute(module: Path, launches: list[Launch]) -> list[list[np.ndarray]]:
    code, device = module.read_bytes(), Device()
    reflection = Reflection(code)
    shader = vk.vkCreateShaderModule(device.handle, vk.VkShaderModuleCreateInfo(codeSize=len(code), pCode=code), None)
    device.stop_if_invalid()
    return [run(device, shader, reflection, launch) for launch in launches]


def run(owner: Device, shader: object, reflection: Reflection, launch: Launch) -> list[np.ndarray]:
    device = owner.handle
    fixed = reflection.fixed_local_size(reflection.entry(launch.entry))
    local = [size or asked for size, asked in zip(fixed, (*(launch.local_size or ()), 1, 1, 1))]
    groups = [-(-total // size) for total, size in zip((*launch.global_size, 1, 1), local)]
    if any(launch.global_offset or ()):
        raise Failure("driver", "Vulkan has no global offset")

    buffers = {n: owner.buffer(arg.data.nbytes) for n, arg in enumerate(launch.args) if arg.kind not in ("value", "local")}
    addresses = {n: buffer.address for n, buffer in buffers.items() if launch.args[n].is_memory}
    passed = [n for n in buffers if launch.args[n].kind != "reached"]
    for n in addresses:
        buffers[n].mapped[: launch.args[n].data.nbytes] = launch.args[n].relocated(addresses).tobytes()
    bound = [] if launch.by_address else [(buffers[n], launch.args[n].data.dtype) for n in passed]
    values = push_constants([np.array(addresses.get(n, 0), "u8") if n in buffers else arg.relocated(addresses)
                             for n, arg in enumerate(launch.args)
                             if arg.kind == "value" or (launch.by_address and n in passed)])
    if len(values) > owner.push_limit:
        bound.append((owner.buffer(len(values) + -len(values) % 16), np.dtype("u4")))
        bound[-1][0].mapped[: len(values)], values = values, bytes(4)

    declared = reflection.bindings(reflection.entry(launch.entry))
    bindings = [declared.get(number, Binding()) for number in range(len(bound))]
    set_layout, descriptors = descriptor_set(device, bindings)
    for number, (buffer, dtype) in enumerate(bound):
        bind(device, descriptors, number, bindings[number], buffer, dtype)
    layout = vk.vkCreatePipelineLayout(device, vk.VkPipelineLayoutCreateInfo(
        pSetLayouts=[set_layout], pPushConstantRanges=[vk.VkPushConstantRange(COMPUTE, 0, len(values))]), None)
    constants = [*local, *(arg.data.nbytes for arg in launch.args if arg.kind == "local")]
    start = time.process_time()
    pipeline = compute_pipeline(device, shader, launch.entry, layout, np.array(constants, np.uint32))
    owner.stop_if_invalid()

    pool = vk.vkCreateCommandPool(device, vk.VkCommandPoolCreateInfo(queueFamilyIndex=0), None)
    commands = vk.vkAllocateCommandBuffers(device, vk.VkCommandBufferAllocateInfo(
        commandPool=pool, level=vk.VK_COMMAND_BUFFER_LEVEL_PRIMARY, commandBufferCount=1))[0]
    vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
    vk.vkCmdBindPipeline(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline)
    vk.vkCmdBindDescriptorSets(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, [descriptors], 0, None)
    vk.vkCmdPushConstants(commands, layout, COMPUTE, 0, len(values), vk.ffi.from_buffer(values))
    vk.vkCmdDispatch(commands, *groups)
    vk.vkEndCommandBuffer(commands)
    owner.stop_if_invalid()
    queue = vk.vkGetDeviceQueue(device, 0, 0)

    def submit() -> None:
        vk.vkQueueSubmit(queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], None)
        vk.vkQueueWaitIdle(queue)

    submit()
    first = time.process_time() - start  # lavapipe compiles when it first runs
    results = [np.frombuffer(buffers[n].mapped, arg.data.dtype, arg.data.size).reshape(arg.data.shape).copy()
               if n in addresses else arg.data for n, arg in enumerate(launch.args)]
    if launch.timed_runs:
        least = min(cpu_seconds_of(submit) for _ in range(launch.timed_runs))
        results.append(np.array([first - least, least]))
    return results


def push_constants(values: list[np.ndarray]) -> bytes:
    block = b""
    for value in values:
        block += bytes(-len(block) % (1 << (value.nbytes - 1).bit_length())) + value.tobytes()
    return block + bytes(-len(block) % 4) or bytes(4)


def compute_pipeline(device: object, shader: object, entry: str, layout: object, constants: np.ndarray) -> object:
    specialization = vk.VkSpecializationInfo(
        pMapEntries=[vk.VkSpecializationMapEntry(number, 4 * number, 4) for number in range(constants.size)],
        dataSize=constants.nbytes, pData=vk.ffi.from_buffer(constants))
    stage = vk.VkPipelineShaderStageCreateInfo(stage=COMPUTE, module=shader, pName=entry,
                                               pSpecializationInfo=specialization)
    info = vk.VkComputePipelineCreateInfo(stage=stage, layout=layout)
    return vk.vkCreateComputePipelines(device, None, 1, [info], None)[0]


def descriptor_set(device: object, bindings: list[Binding]) -> tuple[object, object]:
    slots = [vk.VkDescriptorSetLayoutBinding(n, binding.kind, 1, COMPUTE) for n, binding in enumerate(bindings)]
    layout = vk.vkCreateDescriptorSetLayout(device, vk.VkDescriptorSetLayoutCreateInfo(pBindings=slots or None), None)
    sizes = [vk.VkDescriptorPoolSize(kind, len(slots) + 1) for kind in (STORAGE, UNIFORM, *TEXELS.values())]
    pool = vk.vkCreateDescriptorPool(device, vk.VkDescriptorPoolCreateInfo(maxSets=1, pPoolSizes=sizes), None)
    info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=[layout])
    return layout, vk.vkAllocateDescriptorSets(device, info)[0]


def bind(device: object, descriptors: object, number: int, binding: Binding, buffer: Buffer, dtype: np.dtype) -> None:
    size = len(buffer.mapped)
    if binding.kind in TEXELS.values():
        view = vk.VkBufferViewCreateInfo(buffer=buffer.handle, format=texel_format(dtype, binding), range=size)
        target = {"pTexelBufferView": [vk.vkCreateBufferView(device, view, None)]}
    else:
        target = {"pBufferInfo": [vk.VkDescriptorBufferInfo(buffer.handle, 0, size)]}
    write = vk.VkWriteDescriptorSet(dstSet=descriptors, dstBinding=number, descriptorCount=1,
                                    descriptorType=binding.kind, **target)
    vk.vkUpdateDescriptorSets(device, 1, [write], 0, None)


def texel_format(dtype: np.dtype, binding: Binding) -> int:
    """The argument gives the channel type, and the module their number: one, where it names no format."""
    channels = "".join(f"{channel}{8 * dtype.itemsize}" for channel in "RGBA"[: binding.channels or 1])
    return getattr(vk, f"VK_FORMAT_{channels}_" + {"f": "SFLOAT", "i": "SINT", "u": "UINT"}[dtype.kind])
