// LLVM builds a vector one lane at a time, where SPIR-V has one instruction.
include "spvisel.td"

def construct2 : Combine<(G_INSERT (G_INSERT Vector2, $a, 0), $b, 1), (G_CONSTRUCT $a, $b)>;
def construct3 : Combine<(G_INSERT (G_INSERT (G_INSERT Vector3, $a, 0), $b, 1), $c, 2), (G_CONSTRUCT $a, $b, $c)>;
def construct4 : Combine<(G_INSERT (G_INSERT (G_INSERT (G_INSERT Vector4, $a, 0), $b, 1), $c, 2), $d, 3),
                         (G_CONSTRUCT $a, $b, $c, $d)>;

def splat2 : Combine<(G_SHUFFLE (G_INSERT Any, $x, 0), Any, 0, 0), (G_CONSTRUCT $x, $x)>;
def splat3 : Combine<(G_SHUFFLE (G_INSERT Any, $x, 0), Any, 0, 0, 0), (G_CONSTRUCT $x, $x, $x)>;
def splat4 : Combine<(G_SHUFFLE (G_INSERT Any, $x, 0), Any, 0, 0, 0, 0), (G_CONSTRUCT $x, $x, $x, $x)>;

def extract_inserted : Combine<(G_EXTRACT (G_INSERT Any, $value, $index), $index), (Let $value)>;
