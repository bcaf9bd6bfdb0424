//! Launches compute shaders and draws triangles through Vulkan.
//!
//! Arguments follow spvisel's convention for kernels: the n-th buffer, image or sampler is at set 0, binding n; values
//! are push constants; specialization constants 0 to 2 give the work-group size, and 3 + n the n-th local array's.

mod compute;
mod device;
mod draw;
mod inspect;
mod session;

#[allow(unused_imports)]
pub use {compute::run, draw::draw_triangle};
