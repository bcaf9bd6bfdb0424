//! What a pass may look at besides the function that it changes, and how it is run over a module.

use cranelift_entity::PrimaryMap;

use crate::base::{Const, Func, Global, Result, parallel};
use crate::ir::{Body, Function, Module, Registry, Specializations};
use crate::tables::Rules;
use crate::target::Device;

pub type Evaluate = fn(&Module, &Settings, Func) -> Result<Vec<(Global, Const)>>;

/// What one compilation was asked to do.
#[derive(Clone)]
pub struct Settings {
    pub device: Device,
    pub rules: Rules,
    pub specializations: Specializations,
    /// False at `-O0`.
    pub optimize: bool,
    pub auxdata: bool,
    pub debug_info: bool,
    /// Log each rewrite in [`Body::history`].
    pub explain: bool,
    /// Run the verifier after every pass.
    pub verify: bool,
    /// Large modules may use the current thread pool.
    pub parallel: bool,
    /// On Vulkan a kernel takes its buffers as device addresses.
    pub device_addresses: bool,
    /// A trap leaves its place in a buffer.
    pub report_traps: bool,
    /// On Vulkan every kernel takes a global offset.
    pub global_offset: bool,
    /// On Vulkan a table of more bytes than this goes into a buffer.
    pub table_limit: Option<u64>,
    /// On OpenCL a module with entry points may have imports, and keeps all its exports.
    pub library: bool,
    /// The bytes that an invocation has for each cycle of calls.
    pub stack_size: Option<u32>,
    /// Runs a kernel in the interpreter, which the passes cannot import, and gives the variables' new values.
    pub evaluate: Evaluate,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub registry: &'a Registry,
    pub functions: &'a PrimaryMap<Func, Function>,
    pub device: &'a Device,
    pub settings: &'a Settings,
}

impl<'a> Context<'a> {
    pub fn new(registry: &'a Registry, functions: &'a PrimaryMap<Func, Function>, settings: &'a Settings) -> Self {
        Context { registry, functions, device: &settings.device, settings }
    }
}

type FunctionPass<'a, S, R> = dyn Fn(&mut S, Context, Func, &mut Body) -> Result<R> + Sync + 'a;

impl Module {
    pub fn is_worth_threads(&self, settings: &Settings) -> bool {
        settings.parallel && parallel::pays(self.bodies.values().map(Body::inst_count))
    }

    /// How many instructions have been made, removed ones included.
    pub fn inst_count(&self) -> usize {
        self.bodies.values().map(Body::inst_count).sum()
    }

    /// Runs `pass` on each defined function, in parallel where that pays, and commits its replacements.
    ///
    /// `S` is scratch memory that is kept from one function to the next. Of several errors the first in the module's
    /// order is reported.
    pub fn for_each_body<S: Default>(
        &mut self,
        settings: &Settings,
        pass: impl Fn(&mut S, Context, Func, &mut Body) -> Result<()> + Sync,
    ) -> Result<()> {
        self.map_bodies(settings, pass).map(drop)
    }

    /// [`Module::for_each_body`] with a result for each function; the default one for a declaration.
    pub fn map_bodies<S: Default, R: Default + Send>(
        &mut self,
        settings: &Settings,
        pass: impl Fn(&mut S, Context, Func, &mut Body) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.map_bodies_dyn(settings, &pass)
    }

    /// Not generic in the pass, so that passes share one copy of rayon's code.
    #[inline(never)]
    fn map_bodies_dyn<S: Default, R: Default + Send>(
        &mut self,
        settings: &Settings,
        pass: &FunctionPass<S, R>,
    ) -> Result<Vec<R>> {
        let threads = self.is_worth_threads(settings);
        let cx = Context::new(&self.registry, &self.functions, settings);
        parallel::try_map(threads, self.bodies.values_mut().into_slice(), |scratch, index, body| {
            if body.is_declaration() {
                return Ok(R::default());
            }
            let func = Func::from_u32(index as u32);
            let found = pass(scratch, cx, func, body).map_err(|error| error.or_at(cx.functions[func].symbol.loc))?;
            body.commit();
            Ok(found)
        })
    }
}
