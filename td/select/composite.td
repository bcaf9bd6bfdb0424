// Vectors, aggregates, and choosing between values.
include "select/classes.td"

def : Rename<G_CONSTRUCT, OpCompositeConstruct>;
def : Rename<G_EXTRACT, OpCompositeExtract>;
def : Select<(G_INSERT $composite, $value, Rest:$path), (OpCompositeInsert $value, $composite, $path)>;
def : Select<(G_EXTRACT_DYNAMIC $vector, NonBoolInt:$index), (OpVectorExtractDynamic $vector, $index)>;
def : Select<(G_INSERT_DYNAMIC $vector, $value, NonBoolInt:$index), (OpVectorInsertDynamic $vector, $value, $index)>;
def : Rename<G_SHUFFLE, OpVectorShuffle>;

def : Select<(G_COPY $x), (Let $x)>;
// src/passes/poison.rs has given a register one fixed value. A constant may still be undefined.
def : Select<(G_FREEZE $x), (WithoutUndef $x)>;

def : Select<(G_SELECT $condition, Either<[Number, Pointer]>:$a, $b), (OpSelect $condition, $a, $b)>;
def : Select<(G_SELECT $condition, Aggregate:$a, $b), (OpSelect $condition, $a, $b), [Version<1, 4>]>;
def : Select<(G_SELECT $condition, Handle:$a, $b), (Refuse "SPIR-V cannot select among images, samplers or other handles")>;
let Priority = 1 in
def select_each_lane : Select<(G_SELECT i1:$condition, Vector:$a, $b), (OpSelect (Splat $condition, $a), $a, $b),
                              [Not<Version<1, 4>>]>;
