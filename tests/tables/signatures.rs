//! What has a signature.

use std::collections::HashSet;

#[test]
fn every_khr_and_ext_instruction_has_a_signature() {
    let records = super::read("include \"signatures/all.td\"").unwrap();
    let signed: HashSet<_> = records.of_class("Signature").flat_map(|it| it.names("Of").unwrap()).collect();
    let names = records.of_class("CoreOp").map(|op| op.name.as_str());
    let names: Vec<_> = names.filter(|name| name.ends_with("KHR") || name.ends_with("EXT")).collect();
    let unsigned: Vec<_> = names.iter().copied().filter(|name| !signed.contains(name)).collect();
    assert!(names.len() > 100);
    // These carry another instruction or a decoration, as OpExtInst and OpDecorate do, and that has the signature.
    assert_eq!(unsigned, ["OpExtInstWithForwardRefsKHR", "OpMemberDecorateIdEXT"]);
}
