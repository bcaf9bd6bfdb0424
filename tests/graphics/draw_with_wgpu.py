"""Draws the scene of raster.rs from the files in the current folder, and prints its pixels.

The arguments are the size of the picture and that of the shadow map.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import wgpu


def entry_point(name: str) -> Any:
    return json.loads(Path(f"{name}.json").read_text())["entry_points"][0]


def main() -> None:
    os.environ["WGPU_BACKEND_TYPE"] = "Vulkan"
    size, shadow_size = map(int, sys.argv[1:])
    device = wgpu.gpu.request_adapter_sync().request_device_sync()

    def image(side: int, texel: str) -> Any:
        usage = "RENDER_ATTACHMENT|TEXTURE_BINDING" + ("|COPY_SRC|COPY_DST" if texel == "rgba8unorm" else "")
        return device.create_texture(size=(side, side, 1), format=texel, usage=usage)

    def stage(name: str) -> Any:
        return {"module": device.create_shader_module(code=Path(f"{name}.spv").read_bytes()), "entry_point": "main"}

    tiles, picture = image(4, "rgba8unorm"), image(size, "rgba8unorm")
    shadows, depths = image(shadow_size, "depth32float"), image(size, "depth32float")
    device.queue.write_texture({"texture": tiles}, Path("tiles").read_bytes(), {"bytes_per_row": 16}, (4, 4, 1))
    vertices = device.create_buffer_with_data(data=Path("vertices").read_bytes(), usage="VERTEX")
    resources = {
        "settings": {"buffer": device.create_buffer_with_data(data=Path("settings").read_bytes(), usage="UNIFORM")},
        "tiles": tiles.create_view(),
        "nearest": device.create_sampler(),
        "shadows": shadows.create_view(),
        "comparing": device.create_sampler(compare="less-equal"),
    }

    for shaders, depth in [(["light"], shadows), (["camera", "fragment"], depths)]:
        attributes, stride = [], 0
        for variable in entry_point(shaders[0])["inputs"]:
            lanes = variable["contents"]["lanes"]
            attributes.append({"format": f"float32x{lanes}", "offset": stride, "shader_location": variable["location"]})
            stride += variable["contents"]["size"]
        has_colour = "fragment" in shaders
        pipeline = device.create_render_pipeline(
            layout="auto",
            vertex={**stage(shaders[0]), "buffers": [{"array_stride": stride, "attributes": attributes}]},
            fragment={**stage("fragment"), "targets": [{"format": "rgba8unorm"}]} if has_colour else None,
            depth_stencil={"format": "depth32float", "depth_write_enabled": True, "depth_compare": "less"},
        )
        used = {it["binding"]: it["name"] for name in shaders for it in entry_point(name)["bindings"]}
        entries: Any = [{"binding": binding, "resource": resources[name]} for binding, name in used.items()]
        colour: Any = {"view": picture.create_view(), "load_op": "clear", "store_op": "store", "clear_value": (0,) * 4}
        encoder = device.create_command_encoder()
        commands = encoder.begin_render_pass(
            color_attachments=[colour] * has_colour,
            depth_stencil_attachment={
                "view": depth.create_view(),
                "depth_clear_value": 1.0,
                "depth_load_op": "clear",
                "depth_store_op": "store",
            },
        )
        commands.set_pipeline(pipeline)
        commands.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
        commands.set_vertex_buffer(0, vertices)
        commands.draw(vertices.size // stride)
        commands.end()
        device.queue.submit([encoder.finish()])
    sys.stdout.buffer.write(device.queue.read_texture({"texture": picture}, {"bytes_per_row": 4 * size}, (size, size, 1)))


main()
