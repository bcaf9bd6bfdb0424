// The numbers that a device has. The legalizer widens, narrows or splits all others.
#ifndef DEVICES_TYPES_TD
#define DEVICES_TYPES_TD
include "grammar/enumerants.td"

// Elements and shapes, named as in classes/types.td. They take any one of the capabilities, if any is listed.
class DeviceTypes<list<string> names, list<Enumerant> anyOf> {
  list<string> Names = names;
  list<Enumerant> AnyOf = anyOf;
}

// For arithmetic. A type is legal if its element and its shape are.
class LegalTypes<list<string> names, list<Enumerant> anyOf = []> : DeviceTypes<names, anyOf>;

def : LegalTypes<["I1", "I32", "F32"]>;
def : LegalTypes<["I8"], [Capability_Int8]>;
def : LegalTypes<["I16"], [Capability_Int16]>;
def : LegalTypes<["I64"], [Capability_Int64]>;
def : LegalTypes<["OddInt", "WideInt"], [Capability_ArbitraryPrecisionIntegersALTERA]>;
def : LegalTypes<["F16"], [Capability_Float16]>;
def : LegalTypes<["F64"], [Capability_Float64]>;
def : LegalTypes<["BF16"], [Capability_BFloat16TypeKHR]>;
def : LegalTypes<["Scalar", "V2", "V3", "V4"]>;
def : LegalTypes<["V8", "V16"], [Capability_Vector16]>;

// Memory holds the legal types but booleans, except where one of these says otherwise. Those for narrow numbers are
// the StorageNeeds of requirements/situations.td.
class StorableTypes<Enumerant space, list<string> names, list<Enumerant> anyOf = []> : DeviceTypes<names, anyOf> {
  int Space = space.Value;
}

// The variables of an interface are no memory.
foreach space = [StorageClass_Input, StorageClass_Output, StorageClass_RayPayloadKHR,
                 StorageClass_IncomingRayPayloadKHR, StorageClass_HitAttributeKHR, StorageClass_CallableDataKHR,
                 StorageClass_IncomingCallableDataKHR, StorageClass_TaskPayloadWorkgroupEXT,
                 StorageClass_HitObjectAttributeEXT] in
  def : StorableTypes<space, ["I1"]>;

#endif
