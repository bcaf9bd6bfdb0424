//! HLSL's textures, as clang 23 compiles them.

use spvisel::runtime::{AddressMode, ChannelOrder, ChannelType, Format, Sampler};

use super::{Driver, on, read, support};

const SHADER: &str = "
Texture2D<int2> pairs : register(t1); // clang 23 fails if a texture of scalars comes first
Texture2D<float> heights : register(t0);
SamplerState smooth : register(s2);
RWTexture2D<float4> colours : register(u3);
RWTexture2D<uint> counts : register(u4);
RWStructuredBuffer<float> results : register(u5);
[numthreads(1, 1, 1)] void main() {
  uint width, height, levels;
  heights.GetDimensions(0, width, height, levels);
  results[0] = 100 * width + 10 * height + levels;
  results[1] = heights[uint2(2, 1)];
  results[2] = heights.Load(int3(1, 0, 0), int2(-1, 1));
  results[3] = heights.SampleLevel(smooth, float2(0.25, 0.5), 0);
  results[4] = heights.SampleLevel(smooth, float2(0.125, 0.25), 0, int2(3, 0));
  results[5] = heights.Gather(smooth, float2(0.25, 0.5)).y;
  results[6] = pairs[uint2(1, 0)].y;
  colours.GetDimensions(width, height);
  colours[uint2(width - 1, 0)] = float4(1, 2, 3, 4);
  colours[uint2(0, 0)].z = 9;
  uint before;
  __builtin_hlsl_interlocked_add(counts[uint2(0, 1)], 5u, before);
  results[7] = before;
}";

#[test]
#[ignore = "needs clang-23, drivers and the validation layer"]
fn textures_are_read_sampled_and_written() {
    on(&[Driver::Lavapipe], |device| {
        for level in ["-O0", "-O3"] {
            let ir = support::hlsl_to_ir_with(support::oracles().join("clang23/bin/clang-23"), SHADER, "cs_6_5", level);
            let program = device.compile(read(ir.unwrap())).unwrap();
            let heights = [0.0f32, 1.0, 2.0, 3.0, 10.0, 11.0, 12.0, 13.0];
            let heights = device.image([4, 2], Format(ChannelOrder::R, ChannelType::F32), &heights).unwrap();
            let pairs = device.image([2, 1], Format(ChannelOrder::Rg, ChannelType::I32), &[1, 2, 3, -4]).unwrap();
            let colours = device.image([2, 1], Format::RGBA_F32, &[7.0f32; 8]).unwrap();
            let counts = device.image([1, 2], Format(ChannelOrder::R, ChannelType::U32), &[20u32, 30]).unwrap();
            let smooth = Sampler { linear: true, normalized_coordinates: true, address_mode: AddressMode::ClampToEdge };
            let results = device.zeros::<f32>(8).unwrap();
            unsafe { program.launch("main", 1, &[&heights, &pairs, &smooth, &colours, &counts, &results]) }.unwrap();
            assert_eq!(results.read().unwrap(), [421.0, 12.0, 10.0, 5.5, 3.0, 11.0, -4.0, 30.0]);
            assert_eq!(colours.read().unwrap(), [7.0, 7.0, 9.0, 7.0, 1.0, 2.0, 3.0, 4.0]);
            assert_eq!(counts.read().unwrap(), [20, 35]);
        }
    });
}
