// Images and samplers.
#ifndef SIGNATURES_IMAGES_TD
#define SIGNATURES_IMAGES_TD
include "signatures/classes.td"

// The operands of OpTypeImage.
defvar Dim = 1;
defvar Depth = 2;
defvar Arrayed = 3;
defvar Multisampled = 4;
defvar Sampled = 5;
defvar Format = 6;

class FormatsOf<list<string> names> {
  list<Enumerant> Value = !foreach(name, names, !cast<Enumerant>("ImageFormat_" # name));
}
defvar SignedFormats = FormatsOf<["Rgba32i", "Rgba16i", "Rgba8i", "R32i", "Rg32i", "Rg16i", "Rg8i", "R16i", "R8i",
                                  "R64i"]>.Value;
defvar UnsignedFormats = FormatsOf<["Rgba32ui", "Rgba16ui", "Rgba8ui", "R32ui", "Rgb10a2ui", "Rg32ui", "Rg16ui",
                                    "Rg8ui",
                                    "R16ui", "R8ui", "R64ui"]>.Value;

defvar Flat = (Says "cannot take an arrayed image", (Field Arrayed, 0));
defvar OneSample = (Says "cannot take a multisampled image", (Field Multisampled, 0));
defvar HasLevels = (All (Says "needs an image with levels: 1D, 2D, 3D or a cube",
                              (Field Dim, Dim_1D, Dim_2D, Dim_3D, Dim_Cube)), OneSample);
defvar IsCube = (Field Dim, Dim_Cube);
defvar NoCube = (Says "cannot do this with a cube", (NoneOf IsCube));
defvar IsAttachment = (Field Dim, Dim_SubpassData, Dim_TileImageDataEXT);
defvar TileImage = (Field Dim, Dim_TileImageDataEXT);
defvar NoAttachment = (Says "cannot take an attachment", (NoneOf IsAttachment));
defvar Storage = (Says "needs an image that is not for sampling", (Field Sampled, 0, 2));
defvar ForSampling = (Says "needs an image that is for sampling", (Field Sampled, 1));

def Channels : Either<[Integer, Ieee]>;
// A kernel's image says nothing of its texels.
defvar Texel = (All Channels, (OneOf (Elements (TexelOf $image)), (Also $image, (Texels void))));
defvar FourChannels = (All Vector4, Texel);
defvar Coordinate = (All AnyF32, (Locates $image, 0));
defvar Projective = (All AnyF32, (Locates $image, 1));
// The face of a cube and its layer are one lane.
defvar Position = (All Words, (OneOf (Locates $image, 0), (All (Also $image, IsCube), (Spans $image))));
defvar Reference = (All f32,
                        (Vulkan (Also $image, (Says "cannot compare in a 3D image", (NoneOf (Field Dim, Dim_3D))))));

//===-- Image operands --===//

defvar Displacement = (All Words, (Also $image, NoCube), (Spans $image));
defvar FourOffsets = (All (Declared OpTypeArray), (Counts 4), (Elements Words, Vector2), (Also $image, NoCube));
defvar Gradient = (All AnyF32, (Spans $image));
defvar Leveled = (Also $image, HasLevels);
defvar Widening = [ImageOperands_SignExtend, ImageOperands_ZeroExtend];

// Any instruction may have a constant offset and say how texels are widened and cached, besides what is `allowed`.
class ImageMask<list<Enumerant> allowed, dag level = (All f32)> {
  dag Value = (All
    (HasOnly allowed, Widening, ImageOperands_ConstOffset, ImageOperands_Offset, ImageOperands_NonPrivateTexel,
             ImageOperands_VolatileTexel, ImageOperands_Nontemporal),
    (HasOneAtMost ImageOperands_Lod, ImageOperands_Grad),
    (HasOneAtMost ImageOperands_Offset, ImageOperands_ConstOffset, ImageOperands_ConstOffsets, ImageOperands_Offsets),
    (Vulkan (If (HasAny ImageOperands_Offset), (Says "takes only a constant offset on Vulkan",
      (Also ResultType, (MadeBy OpImageGather, OpImageDrefGather, OpImageSparseGather, OpImageSparseDrefGather))))),
    (PlainImages (HasNone ImageOperands_ConstOffset)),
    (With ImageOperands_Bias, (All f32, Leveled)),
    (With ImageOperands_Lod, (All level, Leveled)),
    (With ImageOperands_Grad, Gradient, Gradient),
    (With ImageOperands_ConstOffset, (All Displacement, Constant)),
    (With ImageOperands_Offset, Displacement),
    (With ImageOperands_ConstOffsets, (All FourOffsets, Constant)),
    (With ImageOperands_Sample,
          (All Word, (Also $image, (Says "takes a Sample only of a multisampled image", (Field Multisampled, 1))))),
    (With ImageOperands_MinLod, (All f32, Leveled)),
    (With ImageOperands_MakeTexelAvailable, MemoryScope), (With ImageOperands_MakeTexelVisible, MemoryScope),
    (If (HasAny ImageOperands_MakeTexelAvailable, ImageOperands_MakeTexelVisible),
        (HasAny ImageOperands_NonPrivateTexel)),
    (If (HasAny ImageOperands_NonPrivateTexel, ImageOperands_VolatileTexel), VulkanModel),
    (Vulkan (Says "cannot widen these texels that way",
      (If (HasAny Widening), (Also $image, (Texels Integer))),
      (If (HasAny ImageOperands_ZeroExtend), (Also $image, (Texels NonBoolInt))),
      (If (HasAny ImageOperands_SignExtend), (Also $image, (NoneOf (Field Format, UnsignedFormats)))))));
}
defvar Implicit = ImageMask<[ImageOperands_Bias, ImageOperands_MinLod]>.Value;
defvar Explicit = (All ImageMask<[ImageOperands_Lod, ImageOperands_Grad, ImageOperands_MinLod]>.Value,
                       (HasAny ImageOperands_Lod, ImageOperands_Grad),
                       (HasOneAtMost ImageOperands_Lod, ImageOperands_MinLod));
defvar Gathering = ImageMask<[ImageOperands_ConstOffsets, ImageOperands_Offsets]>.Value;
defvar Fetching = ImageMask<[ImageOperands_Lod, ImageOperands_Sample], Word>.Value;
class Direct<Enumerant coherence> {
  dag Value = (All ImageMask<[ImageOperands_Lod, ImageOperands_Sample, coherence], Word>.Value,
                   (If (HasAny ImageOperands_Lod), (Stated Capability_ImageReadWriteLodAMD)));
}
defvar WhichSample = (If (Field Multisampled, 1), (Says "needs a Sample of a multisampled image",
                                                        (Also $mask, Known, (HasAny ImageOperands_Sample))));

//===-- Accesses --===//

// The sparse form also says whether the texels are resident.
multiclass Reads<string name, dag texel, dag operands, dag where = (All)> {
  def : Signature<[!cast<SpirvOp>("OpImage" # name)], (outs texel, where), operands>;
  if !eq(!subst("Proj", "", name), name) then
    def : Signature<[!cast<SpirvOp>("OpImageSparse" # name)], (outs (Fields ScalarInt, texel), where), operands>;
}

multiclass Samples<string name, dag image, dag at> {
  defvar source = (All SampledImage, OneSample, image);
  defvar depth = (All Scalar, (TexelOf $image), Channels);
  defm : Reads<name # "ImplicitLod", FourChannels, (ins source:$image, at, Implicit), HasDerivatives>;
  defm : Reads<name # "DrefImplicitLod", depth, (ins source:$image, at, Reference, Implicit), HasDerivatives>;
  defm : Reads<name # "DrefExplicitLod", depth, (ins source:$image, at, Reference, Explicit)>;
  defm : Reads<name # "ExplicitLod", FourChannels, (ins source:$image, at, Explicit)>;
}
defm : Samples<"Sample", (All), Coordinate>;
defm : Samples<"SampleProj",
               (All Flat, (Says "cannot project into this image", (Field Dim, Dim_1D, Dim_2D, Dim_3D, Dim_Rect))),
               Projective>;
// Only a kernel samples at integer coordinates.
def : Signature<[OpImageSampleExplicitLod], (outs FourChannels),
                (ins (All SampledImage, OneSample):$image, (All Words, (Vulkan AnyF32), (Locates $image, 0)),
                     Explicit)>;

defvar Gathered = (All SampledImage, OneSample,
                       (Says "needs a 2D image or a cube", (Field Dim, Dim_2D, Dim_Cube, Dim_Rect)));
defm : Reads<"Gather", FourChannels, (ins Gathered:$image, Coordinate, (All Word, (Vulkan Constant)), Gathering)>;
defm : Reads<"DrefGather", (All FourChannels, (Elements (TexelOf $image))),
             (ins Gathered:$image, Coordinate, Reference, Gathering)>;
defm : Reads<"Fetch", FourChannels,
             (ins (All Image, NoCube, ForSampling, WhichSample):$image, Position, Fetching:$mask)>;

defvar ReadTexel = (All Texel, (Vulkan Vector4),
                        (PlainImages (OneOf (All (Also $image, (Field Depth, 1)), ScalarFloat),
                                            (All (Also $image, (Field Depth, 0, 2)), Vector4))));
defm : Reads<"Read", ReadTexel, (ins
  (All Image, Storage, WhichSample, (Says "cannot take a tile image", (NoneOf TileImage)),
       (If IsAttachment, InFragment, (Also $at, (Says "reads an attachment at zero", Known, (Among 0))))):$image,
  Position:$at, Direct<ImageOperands_MakeTexelVisible>.Value:$mask)>;
def : Signature<[OpImageWrite], (outs), (ins
  (All Image, Storage, NoAttachment, WhichSample):$image, Position, Texel,
  (All Direct<ImageOperands_MakeTexelAvailable>.Value,
       (PlainImages (Says "takes no image operands here", (OneOf)))):$mask)>;
def : Signature<[OpImageSparseTexelsResident], (outs i1), (ins ScalarInt)>;

defvar Pointed = (PointeeOf $image);
def : Signature<[OpImageTexelPointer], (outs (Into StorageClass_Image), (PointerTo Channels, (TexelOf Pointed))), (ins
  (PointerTo Image, NoAttachment,
             (Vulkan (Says "needs an image of one 32-bit or 64-bit channel",
                           (Field Format, ImageFormat_R32f, ImageFormat_R32i, ImageFormat_R32ui, ImageFormat_R64i,
                                  ImageFormat_R64ui)))):$image,
  (All Words, (OneOf (All (Also $image, (PointerTo IsCube)), Vector3),
                     (All (Also $image, (PointerTo NoCube)), (Measures Pointed)))),
  (All ScalarInt, (If (Also $image, (PointerTo OneSample)), Known, (Among 0))))>;

def : Signature<[OpColorAttachmentReadEXT], (outs Texel, InFragment),
                (ins (All Image, (Says "needs a tile image", TileImage)):$image, Word)>;
def : Signature<[OpDepthAttachmentReadEXT], (outs f32, InFragment), (ins Word)>;
def : Signature<[OpStencilAttachmentReadEXT], (outs Word, InFragment), (ins Word)>;

//===-- Handles and queries --===//

def : Signature<[OpSampledImage], (outs SampledImage, (Elements $image)),
                (ins (All Image, NoAttachment, (Vulkan ForSampling)):$image, Sampler)>;
def : Signature<[OpImage], (outs (ElementOf $sampled)), (ins SampledImage:$sampled)>;

defvar Extent = (outs Integer, (Measures $image));
def : Signature<[OpImageQueryFormat, OpImageQueryOrder], (outs ScalarInt), (ins Image)>;
def : Signature<[OpImageQuerySizeLod], Extent, (ins (All Image, HasLevels, (Vulkan ForSampling)):$image, Word)>;
def : Signature<[OpImageQuerySize], Extent, (ins (All Image, NoAttachment, (If HasLevels, Storage)):$image)>;
def : Signature<[OpImageQueryLevels], (outs ScalarInt),
                (ins (All Image, (Says "needs an image with levels", (Field Dim, Dim_1D, Dim_2D, Dim_3D, Dim_Cube)),
                          (Vulkan ForSampling)))>;
def : Signature<[OpImageQuerySamples], (outs ScalarInt),
                (ins (All Image,
                          (Says "needs a multisampled 2D image", (Field Dim, Dim_2D), (Field Multisampled, 1))))>;
def : Signature<[OpImageQueryLod], (outs Of<Ieee, 2>, HasDerivatives),
                (ins (All SampledImage, HasLevels):$image, (All AnyF32, (OneOf (Spans $image), (Locates $image, 0))))>;

#endif
