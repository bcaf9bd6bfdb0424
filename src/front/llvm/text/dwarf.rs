//! The numbers behind the symbols in debug metadata. Bitcode stores the numbers.

/// The value of a symbol. One that SPIR-V's debug info has no use for is `None`.
pub(super) fn symbol_value(symbol: &[u8]) -> Option<u64> {
    if let Some(operation) = symbol.strip_prefix(b"DW_OP_") {
        return expression_operation(operation);
    }
    Some(match symbol {
        b"false" => 0,
        b"true" => 1,

        b"DW_TAG_array_type" => 0x01,
        b"DW_TAG_class_type" => 0x02,
        b"DW_TAG_enumeration_type" => 0x04,
        b"DW_TAG_imported_declaration" => 0x08,
        b"DW_TAG_member" => 0x0d,
        b"DW_TAG_pointer_type" => 0x0f,
        b"DW_TAG_reference_type" => 0x10,
        b"DW_TAG_structure_type" => 0x13,
        b"DW_TAG_typedef" => 0x16,
        b"DW_TAG_union_type" => 0x17,
        b"DW_TAG_inheritance" => 0x1c,
        b"DW_TAG_ptr_to_member_type" => 0x1f,
        b"DW_TAG_base_type" => 0x24,
        b"DW_TAG_const_type" => 0x26,
        b"DW_TAG_variable" => 0x34,
        b"DW_TAG_volatile_type" => 0x35,
        b"DW_TAG_restrict_type" => 0x37,
        b"DW_TAG_imported_module" => 0x3a,
        b"DW_TAG_unspecified_type" => 0x3b,
        b"DW_TAG_rvalue_reference_type" => 0x42,
        b"DW_TAG_atomic_type" => 0x47,

        b"DW_ATE_address" => 0x01,
        b"DW_ATE_boolean" => 0x02,
        b"DW_ATE_float" => 0x04,
        b"DW_ATE_signed" => 0x05,
        b"DW_ATE_signed_char" => 0x06,
        b"DW_ATE_unsigned" => 0x07,
        b"DW_ATE_unsigned_char" => 0x08,

        b"DW_LANG_OpenCL" => 0x15,
        b"DW_LANG_HLSL" => 0x36,
        b"DW_LANG_OpenCL_CPP" => 0x37,
        b"DW_LANG_CPP_for_OpenCL" => 0x38,
        b"DW_LANG_SYCL" => 0x39,

        b"DIFlagPrivate" => 1,
        b"DIFlagProtected" => 2,
        b"DIFlagPublic" => 3,
        b"DIFlagFwdDecl" => 1 << 2,
        b"DIFlagArtificial" => 1 << 6,
        b"DIFlagExplicit" => 1 << 7,
        b"DIFlagPrototyped" => 1 << 8,
        b"DIFlagObjectPointer" => 1 << 10,
        b"DIFlagVector" => 1 << 11,
        b"DIFlagStaticMember" => 1 << 12,
        b"DIFlagLValueReference" => 1 << 13,
        b"DIFlagRValueReference" => 1 << 14,
        b"DIFlagTypePassByValue" => 1 << 22,
        b"DIFlagTypePassByReference" => 1 << 23,
        b"DIFlagEnumClass" => 1 << 24,

        b"DISPFlagLocalToUnit" => 1 << 2,
        b"DISPFlagDefinition" => 1 << 3,
        b"DISPFlagOptimized" => 1 << 4,
        _ => return None,
    })
}

fn expression_operation(name: &[u8]) -> Option<u64> {
    Some(match name {
        b"deref" => 0x06,
        b"constu" => 0x10,
        b"swap" => 0x16,
        b"xderef" => 0x18,
        b"minus" => 0x1c,
        b"plus" => 0x22,
        b"plus_uconst" => 0x23,
        b"bit_piece" => 0x9d,
        b"stack_value" => 0x9f,
        b"LLVM_fragment" => 0x1000,
        _ => return None,
    })
}
