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

def extract_known_lane : Combine<(G_EXTRACT_DYNAMIC $vector, (Constant Types<["I32", "I64"]>:$lane)),
                                 (G_EXTRACT $vector, (ToLit $lane)), [Holds<(G_ICMP_ULT $lane, (LanesOf $vector))>]>;

// Vulkan's work-item ids have 32 bits. Widening only the lane that is used lets a truncation undo it, and so spares
// most kernels the Int64 capability.
def extract_zext : Combine<(G_EXTRACT (G_ZEXT $vector), $lane),
                           (G_ZEXT (G_EXTRACT (As (ElementOf $vector)), $vector, $lane)), [Vulkan]>;
