//! The products of cooperative matrices that a device has. A driver may do anything with another.

use ash::vk;

use super::adapter::Adapter;
use super::refused;
use crate::base::Result;
use crate::emit::reflect::CooperativeProduct;
use crate::runtime::driver::lacks;

/// By the number of each `VkComponentTypeKHR`.
const SCALARS: [&str; 11] = ["f16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];

/// `VK_COMPONENT_TYPE_BFLOAT16_KHR`, which `ash` has no name for.
const BFLOAT16: i32 = 1_000_141_000;

fn scalar(ty: vk::ComponentTypeKHR) -> String {
    let other = if ty.as_raw() == BFLOAT16 { "bf16" } else { "another type" };
    SCALARS.get(ty.as_raw() as usize).copied().unwrap_or(other).to_owned()
}

fn describe(CooperativeProduct { m, n, k, scalars, saturates }: &CooperativeProduct) -> String {
    format!("{m} x {n} x {k} of {}{}", scalars.join(" "), if *saturates { ", saturating" } else { "" })
}

impl Adapter {
    /// Refuses a product that the device does not list.
    pub fn check_products(&self, wanted: &[CooperativeProduct]) -> Result<()> {
        if wanted.is_empty() || !self.extensions.contains("VK_KHR_cooperative_matrix") {
            return Ok(());
        }
        let functions = ash::khr::cooperative_matrix::Instance::new(&self.instance.loader, &self.instance.raw);
        // SAFETY: the instance has listed this device, which has the extension.
        let listed = unsafe { functions.get_physical_device_cooperative_matrix_properties(self.physical) };
        let product = |it: &vk::CooperativeMatrixPropertiesKHR| CooperativeProduct {
            m: it.m_size,
            n: it.n_size,
            k: it.k_size,
            scalars: [it.a_type, it.b_type, it.c_type, it.result_type].map(scalar).into(),
            saturates: it.saturating_accumulation == vk::TRUE,
        };
        let offered: Vec<_> =
            listed.map_err(refused)?.iter().filter(|it| it.scope == vk::ScopeKHR::SUBGROUP).map(product).collect();
        let Some(missing) = wanted.iter().find(|product| !offered.contains(product)) else { return Ok(()) };
        let offered: Vec<_> = offered.iter().map(describe).collect();
        Err(lacks(format!("a cooperative product of {}; it has {}", describe(missing), offered.join("; "))))
    }
}
