// Images and samplers.
include "classes/builtins.td"

def sampler_literal : Builtin<"__translate_sampler_initializer", (args (Is Sampler), i32:$bits), (LiteralSampler $bits)>;

class Reading<dag op, bit signed, dag operands> : Expression<
  !if(signed, (G_BITCAST Applied<op, !con((args (As (SignedLike ResultType))), operands)>.Value), Applied<op, operands>.Value)>;

// Sampling a depth image gives four lanes too.
class Sampling<TypeConstraint shape, bit signed, dag more> {
  dag Operands = !con((args (WithSampler $image, $sampler), $at), more);
  dag Value = !if(!eq(shape, Scalar),
    (G_EXTRACT Applied<(OpImageSampleExplicitLod (As (VectorOf ResultType, 4))), Operands>.Value, (Lit 0)),
    Reading<(OpImageSampleExplicitLod), signed, Operands>.Value);
}

// `extension` says how integer texels widen, where the version of SPIR-V can. With `signed`, their type says it.
multiclass Texels<string suffix, list<Enumerant> extension, list<Condition> when, bit signed = 0> {
  defvar read = "read_image" # suffix;
  defvar write = "write_image" # suffix;
  defvar mask = !foldl((Lit), extension, sum, flag, !con(sum, (Lit flag)));
  defvar any_mask = !if(!empty(extension), (args), (args mask));
  defvar lod = !con(mask, (Lit ImageOperands_Lod));
  defvar grad = !con(mask, (Lit ImageOperands_Grad));
  defvar sample = (args !con(mask, (Lit ImageOperands_Sample)), $sample);

  foreach shape = !if(!eq(suffix, "f"), [Vector4, Scalar], [Vector4]) in {
    defvar call = (args (Is shape), Image:$image, Sampler:$sampler, Number:$at);
    defvar name = NAME # "_" # !tolower(!cast<string>(shape));
    def name : Builtin<read, call, Sampling<shape, signed, (args lod, (Typed f32, 0))>.Value, when>;
    def name # _lod : Builtin<read, !con(call, (args f32:$lod)), Sampling<shape, signed, (args lod, $lod)>.Value, when>;
    def name # _gradient : Builtin<read, !con(call, (args AnyF32:$dx, AnyF32:$dy)),
                                   Sampling<shape, signed, (args grad, $dx, $dy)>.Value, when>;
    // OpenCL C pads the gradients of a 3D image to four lanes.
    let Priority = !add(!size(when), 1) in
    def name # _gradient_3d
      : Builtin<read, !con(call, (args Both<AnyF32, Vector4>:$dx, Both<AnyF32, Vector4>:$dy)),
                Sampling<shape, signed, (args grad, FirstThree<(Let $dx)>.Value, FirstThree<(Let $dy)>.Value)>.Value, when>;
  }

  foreach multisampled = [0, 1] in {
    defvar name = NAME # !if(multisampled, "_sample", "");
    defvar call = !con((args Image:$image, AnyI32:$at), !if(multisampled, (args i32:$sample), (args)));
    defvar operands = !con((args $image, $at), !if(multisampled, sample, any_mask));
    def name # _read : Builtin<read, call, Reading<(OpImageRead), signed, operands>.Value, when>;
    // On Vulkan a read-only image is a sampled one.
    let Priority = !add(!size(when), 2) in
    def name # _fetch : Builtin<read, call, Reading<(OpImageFetch), signed, operands>.Value,
                                !listconcat(when, !if(signed, [], [Vulkan]), [Holds<(IsReadOnly $image)>])>;
  }

  defvar texel = !if(signed, (args (G_BITCAST (As (SignedLike $texel)), $texel)), (args $texel));
  defvar writing = Applied<(OpImageWrite $image, $at), !con(texel, any_mask)>.Value;
  def NAME # _write : Builtin<write, (args Image:$image, AnyI32:$at, Number:$texel), writing, when>;
  def NAME # _write_level_0 : Builtin<write, (args Image:$image, AnyI32:$at, 0, Number:$texel), writing, when>;
}
foreach suffix = ["f", "h", "i", "ui"] in
  defm image_ # suffix : Texels<suffix, [], []>;
defm image_sign_extend : Texels<"i", [ImageOperands_SignExtend], [Version<1, 4>]>;
defm image_zero_extend : Texels<"ui", [ImageOperands_ZeroExtend], [Version<1, 4>]>;
// Vulkan's texels are undefined if the access and the image's format differ in sign.
defm image_signed : Texels<"i", [], [Vulkan, Not<Version<1, 4>>], 1>;

// spirv-val takes no Lod operand on OpImageWrite in a kernel.
let Priority = -1 in
foreach suffix = ["f", "h", "i", "ui"] in
  def image_ # suffix # _write_level : Builtin<"write_image" # suffix, (args Image, AnyI32, i32, Number),
                                               (Refuse "`write_image" # suffix # "` can write only to level 0")>;

//===-- Queries --===//

class Extent<int lane> : Expression<(G_EXTRACT (As i32), $size, (Lit lane))>;
class OfSize<string name, TypeConstraint types, dag result>
  : Builtin<"get_image_" # name, (args (Is types), Image:$image), (Let (ImageSize:$size $image), result)>;
def get_image_width : OfSize<"width", i32, Extent<0>.Value>;
def get_image_height : OfSize<"height", i32, Extent<1>.Value>;
def get_image_depth : OfSize<"depth", i32, Extent<2>.Value>;
def get_image_array_size : OfSize<"array_size", Both<NativeInt, Scalar>, (ZExtOrTrunc ResultType, Extent<3>.Value)>;
def get_image_dim_2d : OfSize<"dim", Both<AnyI32, Vector2>, (G_CONSTRUCT Extent<0>.Value, Extent<1>.Value)>;
def get_image_dim_3d : OfSize<"dim", Both<AnyI32, Vector4>, (G_COPY $size)>;

class OfImage<dag result> : Builtin<NAME, (args (Is i32), Image:$image), result>;
def get_image_num_mip_levels : OfImage<(OpImageQueryLevels $image)>;
// A storage image has one level.
def get_image_num_mip_levels_of_storage : Builtin<"get_image_num_mip_levels", (args (Is i32), Image:$image),
                                                  (Typed i32, 1), [Vulkan, Not<Holds<(IsReadOnly $image)>>]>;
def get_image_num_samples : OfImage<(OpImageQuerySamples $image)>;
// OpenCL's constants run from CLK_SNORM_INT8 and CLK_R, and SPIR-V's from 0.
def get_image_channel_data_type : OfImage<(G_ADD (OpImageQueryFormat $image), 0x10d0)>;
def get_image_channel_order : OfImage<(G_ADD (OpImageQueryOrder $image), 0x10b0)>;
