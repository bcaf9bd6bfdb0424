//! Images and samplers.

use spvisel::runtime::{AddressMode, ChannelOrder, ChannelType, Extent, Format, Sampler};

use super::{BOTH, build, on};

const R_F32: Format = Format(ChannelOrder::R, ChannelType::F32);

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn images_of_every_shape_are_read_and_written() {
    let kernel = |shape: &str, at: &str| {
        format!(
            "kernel void {shape}(read_only image{shape_}_t in, write_only image{shape_}_t out) {{
               int4 id = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
               write_imagef(out, {at}, 2 * read_imagef(in, {at}));
             }}",
            shape_ = &shape[1..]
        )
    };
    let shapes = [
        ("k1d", "id.x", Extent::from([12]), [12, 1, 1]),
        ("k1d_array", "id.xy", Extent::from([4]).layers(3), [4, 3, 1]),
        ("k2d", "id.xy", Extent::from([3, 4]), [3, 4, 1]),
        ("k2d_array", "id", Extent::from([3, 2]).layers(2), [3, 2, 2]),
        ("k3d", "id", Extent::from([2, 2, 3]), [2, 2, 3]),
    ];
    let source: String =
        shapes.iter().map(|(name, at, ..)| kernel(name, at)).chain([kernel("k1d_buffer", "id.x")]).collect();
    on(BOTH, |device| {
        let program = build(device, &source);
        let numbers: [f32; 12] = std::array::from_fn(|index| index as f32);
        for (name, _, extent, grid) in shapes {
            let [input, output] = [numbers, [0.0; 12]].map(|contents| device.image(extent, R_F32, &contents).unwrap());
            unsafe { program.launch(name, grid, &[&input, &output]) }.unwrap();
            assert_eq!(output.read().unwrap(), numbers.map(|number| 2.0 * number), "{name}");
        }
        let [input, output] = [numbers, [0.0; 12]].map(|contents| device.buffer(&contents).unwrap());
        unsafe {
            program.launch("k1d_buffer", 3, &[&input.texels(Format::RGBA_F32), &output.texels(Format::RGBA_F32)])
        }
        .unwrap();
        assert_eq!(output.read().unwrap(), numbers.map(|number| 2.0 * number));
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn samplers_do_as_they_are_set() {
    let source = "
        constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        kernel void k(read_only image2d_t image, sampler_t sampler, float2 at, global float *out) {
          out[0] = read_imagef(image, sampler, at).x;
          out[1] = read_imagef(image, border, at).x;
        }";
    on(BOTH, |device| {
        let program = build(device, source);
        let image = device.image([2, 1], R_F32, &[10.0f32, 20.0]).unwrap();
        let out = device.zeros::<f32>(2).unwrap();
        let sample = |sampler: Sampler, x: f32| {
            unsafe { program.launch("k", 1, &[&image, &sampler, &[x, 0.5], &out]) }.unwrap();
            out.read().unwrap()
        };
        let nearest = Sampler::default();
        let repeating = Sampler { address_mode: AddressMode::Repeat, normalized_coordinates: true, ..nearest };
        assert_eq!(sample(nearest, 5.5), [20.0, 0.0]);
        assert_eq!(sample(Sampler { linear: true, ..nearest }, 1.0), [15.0, 20.0]);
        assert_eq!(sample(Sampler { address_mode: AddressMode::ClampToBorder, ..nearest }, -1.5), [0.0, 0.0]);
        assert_eq!(sample(repeating, 1.25), [10.0, 20.0]);
        assert_eq!(sample(Sampler { address_mode: AddressMode::MirroredRepeat, ..repeating }, 1.25), [20.0, 20.0]);
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn formats_mean_the_same_on_both_apis() {
    use ChannelOrder::{Bgra, R, Rgba};
    use ChannelType::{F16, I8, Snorm16, U16, Unorm8};
    let source = "
        kernel void f(read_only image2d_t image, global float4 *out) { *out = read_imagef(image, (int2)0); }
        kernel void i(read_only image2d_t image, global float4 *out) { *out = convert_float4(read_imagei(image, (int2)0)); }
        kernel void u(read_only image2d_t image, global float4 *out) { *out = convert_float4(read_imageui(image, (int2)0)); }";
    let rows: [(_, _, &[u8], _); 6] = [
        ("f", Format(Rgba, Unorm8), &[255, 0, 0, 255], [1.0, 0.0, 0.0, 1.0]),
        ("f", Format(Bgra, Unorm8), &[255, 0, 0, 0], [0.0, 0.0, 1.0, 0.0]),
        ("f", Format(R, Snorm16), &[1, 0x80], [-1.0, 0.0, 0.0, 1.0]),
        ("f", Format(R, F16), &[0, 0x38], [0.5, 0.0, 0.0, 1.0]),
        ("i", Format(Rgba, I8), &[255, 2, 3, 4], [-1.0, 2.0, 3.0, 4.0]),
        ("u", Format(Rgba, U16), &[255, 255, 0, 1, 0, 0, 1, 0], [65535.0, 256.0, 0.0, 1.0]),
    ];
    on(BOTH, |device| {
        let program = build(device, source);
        let out = device.zeros::<f32>(4).unwrap();
        for (name, format, texel, expected) in rows {
            unsafe { program.launch(name, 1, &[&device.image([1, 1], format, texel).unwrap(), &out]) }.unwrap();
            assert_eq!(out.read().unwrap(), expected, "{format}");
        }
    });
}
