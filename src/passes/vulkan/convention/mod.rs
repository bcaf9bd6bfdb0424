//! The passes that give a kernel or a shader Vulkan's calling convention. After them no function takes a
//! handle, variables are values where they can be, and every resource and kernel argument is a global variable.
//!
//! ```text
//! kernel @k(%out: global ptr, %n: i32) {        global @out: StorageBuffer, set 0, binding 0
//!   G_STORE %out, %n                      =>    global @arguments: PushConstant {i32}
//! }                                             shader @k() { %n = G_LOAD @arguments;  G_STORE @out, %n }
//! ```
//!
//! In the order in which they run:
//!
//! | File | Does |
//! |---|---|
//! | `declared` | notes the types of a shader's buffers, for the reflection |
//! | `sizes` | leaves the size of a work-group to the host, unless the kernel requires one |
//! | `work_items` | gives kernels their dimensions, their global offset and the sizes of their sub-groups |
//! | `normalize` | makes instructions of constant addresses, and gives each `G_ALLOCA` one type |
//! | `addresses` | with device addresses, makes a value of each buffer argument |
//! | `calls` | inlines the functions that pass handles or pointers into the middle of variables |
//! | `kernels` | makes a resource of each argument |
//! | `specialize` | copies the functions that still take pointers, for each entry point and choice of buffers |
//! | `handles` | makes local variables of the globals that hold handles |
//! | `variables`, `copies` | make values of local variables, and loads and stores of copies |
//! | `null_arguments` | lets a buffer be null |
//! | `images` | fits OpenCL's images and samplers to Vulkan's |
//! | `resources` | makes a global variable of each request for a resource |
//! | `printf`, `program_variables` | ask the host for a buffer to print to, and for those of variables and tables |
//! | `spaces` | gives each global a storage class that Vulkan has |

pub mod addresses;
pub mod calls;
pub mod copies;
pub mod declared;
pub mod handles;
pub mod images;
pub mod kernels;
pub mod normalize;
pub mod null_arguments;
mod pointer_use;
pub mod printf;
pub mod program_variables;
pub mod resources;
mod sampling;
pub mod sizes;
mod sources;
pub mod spaces;
pub mod specialize;
mod used_handles;
pub mod variables;
pub mod work_items;

pub(in crate::passes) use self::resources::host_buffer;
