//! Generates the table of Vulkan's device features and extensions.

use crate::tablegen::reader::{Record, Records, TdError};

pub fn generate(records: &Records) -> Result<String, TdError> {
    let row = |need: &Record| {
        let cause = need.string("Cause")?;
        let feature = need.string("Feature")?;
        let extension = need.string("Extension")?;
        let core_since = need.int("CoreSince")?;
        Ok(format!(
            "DeviceNeed {{ cause: {cause:?}, feature: {feature:?}, extension: {extension:?}, core_since: {core_since} }},\n"
        ))
    };
    Ok(format!("&[{}]", records.of_class("DeviceNeed").map(row).collect::<Result<String, TdError>>()?))
}
