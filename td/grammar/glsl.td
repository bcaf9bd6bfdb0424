// Written by tools/grammar.py; do not edit. From SPIRV-Headers, Copyright The Khronos Group Inc., MIT license.
#ifndef GRAMMAR_GLSL_TD
#define GRAMMAR_GLSL_TD
include "grammar/kinds.td"

class GLSLOp<string symbol, int number, dag operands, list<string> capabilities = []>
    : ExtendedOp<"GLSL.std.450", symbol, number, operands, capabilities>;

def GL_Round : GLSLOp<"Round", 1, (shape Kind_IdRef)>;
def GL_RoundEven : GLSLOp<"RoundEven", 2, (shape Kind_IdRef)>;
def GL_Trunc : GLSLOp<"Trunc", 3, (shape Kind_IdRef)>;
def GL_FAbs : GLSLOp<"FAbs", 4, (shape Kind_IdRef)>;
def GL_SAbs : GLSLOp<"SAbs", 5, (shape Kind_IdRef)>;
def GL_FSign : GLSLOp<"FSign", 6, (shape Kind_IdRef)>;
def GL_SSign : GLSLOp<"SSign", 7, (shape Kind_IdRef)>;
def GL_Floor : GLSLOp<"Floor", 8, (shape Kind_IdRef)>;
def GL_Ceil : GLSLOp<"Ceil", 9, (shape Kind_IdRef)>;
def GL_Fract : GLSLOp<"Fract", 10, (shape Kind_IdRef)>;
def GL_Radians : GLSLOp<"Radians", 11, (shape Kind_IdRef)>;
def GL_Degrees : GLSLOp<"Degrees", 12, (shape Kind_IdRef)>;
def GL_Sin : GLSLOp<"Sin", 13, (shape Kind_IdRef)>;
def GL_Cos : GLSLOp<"Cos", 14, (shape Kind_IdRef)>;
def GL_Tan : GLSLOp<"Tan", 15, (shape Kind_IdRef)>;
def GL_Asin : GLSLOp<"Asin", 16, (shape Kind_IdRef)>;
def GL_Acos : GLSLOp<"Acos", 17, (shape Kind_IdRef)>;
def GL_Atan : GLSLOp<"Atan", 18, (shape Kind_IdRef)>;
def GL_Sinh : GLSLOp<"Sinh", 19, (shape Kind_IdRef)>;
def GL_Cosh : GLSLOp<"Cosh", 20, (shape Kind_IdRef)>;
def GL_Tanh : GLSLOp<"Tanh", 21, (shape Kind_IdRef)>;
def GL_Asinh : GLSLOp<"Asinh", 22, (shape Kind_IdRef)>;
def GL_Acosh : GLSLOp<"Acosh", 23, (shape Kind_IdRef)>;
def GL_Atanh : GLSLOp<"Atanh", 24, (shape Kind_IdRef)>;
def GL_Atan2 : GLSLOp<"Atan2", 25, (shape Kind_IdRef, Kind_IdRef)>;
def GL_Pow : GLSLOp<"Pow", 26, (shape Kind_IdRef, Kind_IdRef)>;
def GL_Exp : GLSLOp<"Exp", 27, (shape Kind_IdRef)>;
def GL_Log : GLSLOp<"Log", 28, (shape Kind_IdRef)>;
def GL_Exp2 : GLSLOp<"Exp2", 29, (shape Kind_IdRef)>;
def GL_Log2 : GLSLOp<"Log2", 30, (shape Kind_IdRef)>;
def GL_Sqrt : GLSLOp<"Sqrt", 31, (shape Kind_IdRef)>;
def GL_InverseSqrt : GLSLOp<"InverseSqrt", 32, (shape Kind_IdRef)>;
def GL_Determinant : GLSLOp<"Determinant", 33, (shape Kind_IdRef)>;
def GL_MatrixInverse : GLSLOp<"MatrixInverse", 34, (shape Kind_IdRef)>;
def GL_Modf : GLSLOp<"Modf", 35, (shape Kind_IdRef, Kind_IdRef)>;
def GL_ModfStruct : GLSLOp<"ModfStruct", 36, (shape Kind_IdRef)>;
def GL_FMin : GLSLOp<"FMin", 37, (shape Kind_IdRef, Kind_IdRef)>;
def GL_UMin : GLSLOp<"UMin", 38, (shape Kind_IdRef, Kind_IdRef)>;
def GL_SMin : GLSLOp<"SMin", 39, (shape Kind_IdRef, Kind_IdRef)>;
def GL_FMax : GLSLOp<"FMax", 40, (shape Kind_IdRef, Kind_IdRef)>;
def GL_UMax : GLSLOp<"UMax", 41, (shape Kind_IdRef, Kind_IdRef)>;
def GL_SMax : GLSLOp<"SMax", 42, (shape Kind_IdRef, Kind_IdRef)>;
def GL_FClamp : GLSLOp<"FClamp", 43, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def GL_UClamp : GLSLOp<"UClamp", 44, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def GL_SClamp : GLSLOp<"SClamp", 45, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def GL_FMix : GLSLOp<"FMix", 46, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def GL_IMix : GLSLOp<"IMix", 47, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def GL_Step : GLSLOp<"Step", 48, (shape Kind_IdRef, Kind_IdRef)>;
def GL_SmoothStep : GLSLOp<"SmoothStep", 49, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def GL_Fma : GLSLOp<"Fma", 50, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def GL_Frexp : GLSLOp<"Frexp", 51, (shape Kind_IdRef, Kind_IdRef)>;
def GL_FrexpStruct : GLSLOp<"FrexpStruct", 52, (shape Kind_IdRef)>;
def GL_Ldexp : GLSLOp<"Ldexp", 53, (shape Kind_IdRef, Kind_IdRef)>;
def GL_PackSnorm4x8 : GLSLOp<"PackSnorm4x8", 54, (shape Kind_IdRef)>;
def GL_PackUnorm4x8 : GLSLOp<"PackUnorm4x8", 55, (shape Kind_IdRef)>;
def GL_PackSnorm2x16 : GLSLOp<"PackSnorm2x16", 56, (shape Kind_IdRef)>;
def GL_PackUnorm2x16 : GLSLOp<"PackUnorm2x16", 57, (shape Kind_IdRef)>;
def GL_PackHalf2x16 : GLSLOp<"PackHalf2x16", 58, (shape Kind_IdRef)>;
def GL_PackDouble2x32 : GLSLOp<"PackDouble2x32", 59, (shape Kind_IdRef), ["Float64"]>;
def GL_UnpackSnorm2x16 : GLSLOp<"UnpackSnorm2x16", 60, (shape Kind_IdRef)>;
def GL_UnpackUnorm2x16 : GLSLOp<"UnpackUnorm2x16", 61, (shape Kind_IdRef)>;
def GL_UnpackHalf2x16 : GLSLOp<"UnpackHalf2x16", 62, (shape Kind_IdRef)>;
def GL_UnpackSnorm4x8 : GLSLOp<"UnpackSnorm4x8", 63, (shape Kind_IdRef)>;
def GL_UnpackUnorm4x8 : GLSLOp<"UnpackUnorm4x8", 64, (shape Kind_IdRef)>;
def GL_UnpackDouble2x32 : GLSLOp<"UnpackDouble2x32", 65, (shape Kind_IdRef), ["Float64"]>;
def GL_Length : GLSLOp<"Length", 66, (shape Kind_IdRef)>;
def GL_Distance : GLSLOp<"Distance", 67, (shape Kind_IdRef, Kind_IdRef)>;
def GL_Cross : GLSLOp<"Cross", 68, (shape Kind_IdRef, Kind_IdRef)>;
def GL_Normalize : GLSLOp<"Normalize", 69, (shape Kind_IdRef)>;
def GL_FaceForward : GLSLOp<"FaceForward", 70, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def GL_Reflect : GLSLOp<"Reflect", 71, (shape Kind_IdRef, Kind_IdRef)>;
def GL_Refract : GLSLOp<"Refract", 72, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;
def GL_FindILsb : GLSLOp<"FindILsb", 73, (shape Kind_IdRef)>;
def GL_FindSMsb : GLSLOp<"FindSMsb", 74, (shape Kind_IdRef)>;
def GL_FindUMsb : GLSLOp<"FindUMsb", 75, (shape Kind_IdRef)>;
def GL_InterpolateAtCentroid : GLSLOp<"InterpolateAtCentroid", 76, (shape Kind_IdRef), ["InterpolationFunction"]>;
def GL_InterpolateAtSample : GLSLOp<"InterpolateAtSample", 77, (shape Kind_IdRef, Kind_IdRef), ["InterpolationFunction"]>;
def GL_InterpolateAtOffset : GLSLOp<"InterpolateAtOffset", 78, (shape Kind_IdRef, Kind_IdRef), ["InterpolationFunction"]>;
def GL_NMin : GLSLOp<"NMin", 79, (shape Kind_IdRef, Kind_IdRef)>;
def GL_NMax : GLSLOp<"NMax", 80, (shape Kind_IdRef, Kind_IdRef)>;
def GL_NClamp : GLSLOp<"NClamp", 81, (shape Kind_IdRef, Kind_IdRef, Kind_IdRef)>;

#endif
