// The llvm.spv.resource.* intrinsics for handles and buffers. Those for textures are in texture.td.
include "spvisel.td"
include "opcodes/resource.td"

class ResourceIntrinsic<string name, dag from, dag to> : Intrinsic<"llvm.spv.resource." # name, from, to>;

def : ResourceIntrinsic<"handlefrombinding", (args $set, $binding, $count, $index, Rest:$name),
                        (G_RESOURCE $set, $binding, $count, $index, $name)>;
def : ResourceIntrinsic<"handlefromimplicitbinding", (args $rank, $set, $count, $index, Rest:$name),
                        (G_IMPLICIT_RESOURCE $set, $rank, $count, $index, $name)>;
def : ResourceIntrinsic<"counterhandlefrombinding", (args $buffer, $binding, $set),
                        (G_COUNTER $set, $binding, $buffer)>;
def : ResourceIntrinsic<"counterhandlefromimplicitbinding", (args $buffer, $rank, $set),
                        (G_IMPLICIT_COUNTER $set, $rank, $buffer)>;

def : ResourceIntrinsic<"nonuniformindex", (args $index), (G_NONUNIFORM $index)>;
def : ResourceIntrinsic<"updatecounter", (args $counter, $step), (G_COUNTER_STEP $counter, $step)>;
def : ResourceIntrinsic<"getpointer", (args $resource, $index), (G_RESOURCE_POINTER $resource, $index)>;
def : ResourceIntrinsic<"getpointer", (args Image:$image, Vector:$at), (G_TEXEL_POINTER $image, $at)>;
def : ResourceIntrinsic<"getbasepointer", (args $buffer), (G_RESOURCE_BASE $buffer)>;
def : ResourceIntrinsic<"getdimensions.x", (args $resource), (G_RESOURCE_LENGTH $resource)>;
def : ResourceIntrinsic<"load.typedbuffer", (args $resource, $index), (G_ELEMENT_LOAD $resource, $index)>;
def : ResourceIntrinsic<"store.typedbuffer", (args $resource, $index, $value),
                        (G_ELEMENT_STORE $resource, $index, $value)>;

foreach it = [["add", "ADD"], ["or", "OR"]] in {
  defvar name = "llvm.spv.interlocked." # !head(it);
  defvar update = !cast<GenericOp>("G_ATOMIC_" # !head(!tail(it)));
  def : Intrinsic<name, (args Pointer:$p, Int:$x), (update $p, Scope_Device, 0, $x)>;
  def : Intrinsic<name, (args LocalPtr:$p, Int:$x), (update $p, Scope_Workgroup, 0, $x)>;
}
