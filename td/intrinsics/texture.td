// The llvm.spv.resource.* intrinsics for textures.
include "spvisel.td"
include "opcodes/legalize.td"

class TextureIntrinsic<string name, dag from, dag to, list<Condition> when = []>
  : Intrinsic<"llvm.spv.resource." # name, from, to, when>;

defvar SampledTexture = (OpSampledImage (As (SampledImageOf $image)), $image, $sampler);
defvar Sampled = (args Image:$image, Sampler:$sampler, AnyF32:$at);

// `read` lacks only its image operands: those of `flags`, an offset unless it is zero, and perhaps a least level.
multiclass Reads<string name, dag from, dag read, list<Enumerant> flags, dag operands, bit clamps = 0> {
  foreach has_offset = [0, 1] in {
    defvar all = !listconcat(flags, !if(has_offset, [ImageOperands_ConstOffset], []), !if(clamps, [ImageOperands_MinLod], []));
    defvar mask = !if(!empty(all), (args), (args !foldl((Lit), all, sum, flag, !con(sum, (Lit flag)))));
    defvar rest = !con(mask, operands, !if(has_offset, (args $offset), (args)), !if(clamps, (args $least), (args)));
    defvar call = !con(from, !if(has_offset, (args AnyI32:$offset), (args 0)), !if(clamps, (args f32:$least), (args)));
    let Priority = !sub(1, has_offset) in
    def : TextureIntrinsic<name, call, (Fitted ResultType, !con(read, !setdagop(rest, !getdagop(read))))>;
  }
}

foreach clamps = [0, 1] in {
  defvar suffix = !if(clamps, ".clamp", "");
  defvar implicit = (OpImageSampleImplicitLod (As (ChannelsOf $image)), SampledTexture, $at);
  defm : Reads<"sample" # suffix, Sampled, implicit, [], (args), clamps>;
  defm : Reads<"samplebias" # suffix, !con(Sampled, (args f32:$bias)), implicit, [ImageOperands_Bias], (args $bias), clamps>;
  defm : Reads<"samplegrad" # suffix, !con(Sampled, (args AnyF32:$dx, AnyF32:$dy)),
               (OpImageSampleExplicitLod (As (ChannelsOf $image)), SampledTexture, $at), [ImageOperands_Grad], (args $dx, $dy), clamps>;
  defm : Reads<"samplecmp" # suffix, !con(Sampled, (args f32:$depth)),
               (OpImageSampleDrefImplicitLod (As f32), SampledTexture, $at, $depth), [], (args), clamps>;
}
defm : Reads<"samplelevel", !con(Sampled, (args f32:$level)),
             (OpImageSampleExplicitLod (As (ChannelsOf $image)), SampledTexture, $at), [ImageOperands_Lod], (args $level)>;
defm : Reads<"samplecmplevelzero", !con(Sampled, (args f32:$depth)),
             (OpImageSampleDrefExplicitLod (As f32), SampledTexture, $at, $depth), [ImageOperands_Lod], (args (Typed f32, 0))>;
defm : Reads<"gather", !con(Sampled, (args i32:$channel)),
             (OpImageGather (As (ChannelsOf $image)), SampledTexture, $at, $channel), [], (args)>;
defm : Reads<"gather.cmp", !con(Sampled, (args f32:$depth)),
             (OpImageDrefGather (As (ChannelsOf $image)), SampledTexture, $at, $depth), [], (args)>;
defm : Reads<"load.level", (args Image:$image, AnyI32:$at, i32:$level),
             (OpImageFetch (As (ChannelsOf $image)), $image, $at), [ImageOperands_Lod], (args $level)>;

//===-- Queries --===//

defvar Levels = (OpImageQueryLod (As (VectorOf f32, 2)), SampledTexture, $at);
def : TextureIntrinsic<"calculate.lod", Sampled, (G_EXTRACT Levels, (Lit 0))>;
def : TextureIntrinsic<"calculate.lod.unclamped", Sampled, (G_EXTRACT Levels, (Lit 1))>;

class ExtentAt<dag level> { dag Value = (OpImageQuerySizeLod (As (ExtentOf $image)), $image, level); }
defvar OnlyExtent = (OpImageQuerySize (As (ExtentOf $image)), $image);
// The last lane of the result is `last`.
class ExtentAnd<string name, dag from, dag extent, dag last> : TextureIntrinsic<"getdimensions." # name, from,
  (Let (Let:$extent extent),
       (G_SELECT (G_ICMP_ULT (G_LANE_NUMBERS:$lane (As ResultType)), (G_SUB (LanesOf ResultType), 1)),
                 (G_PERMUTE (As ResultType), (Splat $extent, ResultType), $lane), (Splat last, ResultType)))>;

foreach axes = ["xy", "xyz"] in {
  def : TextureIntrinsic<"getdimensions." # axes, (args Image:$image), (Fitted ResultType, ExtentAt<(Typed i32, 0)>.Value),
                         [Holds<(G_ICMP_EQ (Typed i32, (SampledOf $image)), 1)>]>;
  def : TextureIntrinsic<"getdimensions." # axes, (args Image:$image), (Fitted ResultType, OnlyExtent)>;
  def : ExtentAnd<"ms." # axes, (args Image:$image), OnlyExtent, (OpImageQuerySamples (As i32), $image)>;
}
foreach axes = ["x", "xy", "xyz"] in
  def : ExtentAnd<"levels." # axes, (args Image:$image, i32:$level), ExtentAt<(Let $level)>.Value,
                  (OpImageQueryLevels (As i32), $image)>;
