//! Programs: blocks of statements over a few variables, joined by arbitrary branches.
//!
//! Any statement, branch target or block can be taken out, and the program stays well defined. Every branch backwards
//! burns fuel, so it ends.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::types::{BOOL, Features, I32, Ty};
use crate::writer::{Node, Val, Writer, splat};

pub const TRIPLE: &str = "target triple = \"spirv64-unknown-unknown\"\n";
const FUEL: u32 = 5;

#[derive(Clone, PartialEq, Debug)]
pub enum Statement {
    Assign(usize, Node),
    Output(Node),
    /// Outputs a variable.
    Show(usize),
    /// Changes memory, as this seed says.
    Write(u64),
    /// Adds the block's number to the trace of the path.
    Trace,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// Two are a branch and more a switch. The last lies ahead; past the last block, it returns.
    pub targets: Vec<usize>,
    seed: u64,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub seed: u64,
    pub name: String,
    pub features: Features,
    /// The first two are the fuel and the trace.
    variables: Vec<Node>,
    pub blocks: Vec<Block>,
    /// The nodes that shrinking has replaced, each with whether by a constant or else by a load.
    pub cut: Vec<(u64, bool)>,
}

/// A program as LLVM IR: the kernel `NAME(in, out)`, and what it needs around it.
pub struct Listing {
    pub kernel: String,
    pub declarations: BTreeSet<String>,
    pub output_size: usize,
    pub nodes: Vec<Node>,
}

/// One module of these kernels.
pub fn module(listings: &[Listing]) -> String {
    let declarations: BTreeSet<&str> = listings.iter().flat_map(|it| &it.declarations).map(String::as_str).collect();
    [TRIPLE].into_iter().chain(listings.iter().map(|it| it.kernel.as_str())).chain(declarations).collect()
}

impl Program {
    pub fn new(seed: u64) -> Program {
        let mut rng = Rng::with_seed(seed);
        let features = Features::random(&mut rng);
        let node = |rng: &mut Rng, ty: Ty, depth| Node { seed: rng.u64(..), ty, depth };
        let mut types = vec![I32, I32];
        types.extend((0..rng.usize(1..4)).map(|_| features.any(&mut rng, 2)));
        let variables: Vec<Node> = types.iter().map(|ty| node(&mut rng, ty.clone(), 0)).collect();
        let count = if rng.bool() { 1 } else { rng.usize(2..9) };
        let block = |index: usize| {
            let mut statements = if count > 1 { vec![Statement::Trace] } else { Vec::new() };
            for _ in 0..if count == 1 { rng.u32(1..4) } else { u32::from(rng.usize(..count) < 3) } {
                let (variable, depth) = (rng.usize(2..types.len()), rng.u32(1..4));
                statements.push(match rng.u32(..4) {
                    0 if features.memory => Statement::Write(rng.u64(..)),
                    1 => {
                        let ty = features.any(&mut rng, 1);
                        Statement::Output(node(&mut rng, ty, depth))
                    }
                    _ => Statement::Assign(variable, node(&mut rng, types[variable].clone(), depth)),
                });
            }
            let others = if count == 1 { 0 } else { [0, 1, 1, 1, 1, 2, 3, 4][rng.usize(..8)] };
            let mut targets: Vec<_> = (0..others).map(|_| rng.usize(..=count + 1)).collect();
            targets.push(if rng.u32(..4) == 0 { rng.usize(index + 1..=count) } else { index + 1 });
            Block { statements, targets, seed: rng.u64(..) }
        };
        let mut blocks: Vec<_> = (0..count).map(block).collect();
        blocks.push(Block {
            statements: (1..types.len()).map(Statement::Show).collect(),
            targets: vec![count + 1],
            seed,
        });
        Program { seed, name: format!("k{seed}"), features, variables, blocks, cut: Vec::new() }
    }

    pub fn listing(&self) -> Listing {
        let mut writer = Writer::new(self);
        writer.variables = vec![splat(&I32, FUEL), splat(&I32, 0)];
        for node in &self.variables[2..] {
            let value = writer.node(node.clone());
            writer.variables.push(value);
        }
        let entry = std::mem::take(&mut writer.text);
        let mut edges = vec![Edge {
            from: "entry".to_owned(),
            to: 0,
            variables: writer.variables.clone(),
            cursor: writer.cursor.clone(),
        }];
        let mut bodies = Vec::new();
        for (index, block) in self.blocks.iter().enumerate() {
            let mut incoming = self.blocks.iter().flat_map(|block| &block.targets).filter(|&&to| to == index);
            let is_join = incoming.nth(usize::from(index > 0)).is_some();
            if let Some(only) = edges.iter().find(|edge| edge.to == index).filter(|_| !is_join) {
                (writer.variables, writer.cursor) = (only.variables.clone(), only.cursor.clone());
            } else if self.is_target(index) {
                let phi =
                    |(number, node): (usize, &Node)| Val { ty: node.ty.clone(), name: format!("%b{index}.{number}") };
                writer.variables = self.variables.iter().enumerate().map(phi).collect();
                writer.cursor = format!("%b{index}.cursor");
            } else {
                (writer.variables, writer.cursor) = (edges[0].variables.clone(), edges[0].cursor.clone());
            }
            let has_phis = writer.cursor == format!("%b{index}.cursor");
            block.statements.iter().for_each(|statement| writer.statement(statement, index));
            writer.terminator(block, index);
            let edge = |&to: &usize| Edge {
                from: format!("b{index}"),
                to,
                variables: writer.variables.clone(),
                cursor: writer.cursor.clone(),
            };
            edges.extend(block.targets.iter().map(edge));
            bodies.push((has_phis, std::mem::take(&mut writer.text)));
        }

        let mut kernel =
            format!("define spir_kernel void @{}(ptr addrspace(1) %in, ptr addrspace(1) %out) {{\nentry:\n", self.name);
        kernel.extend(writer.prologue.iter().map(String::as_str).chain([entry.as_str(), "  br label %b0\n"]));
        for (index, (has_phis, body)) in bodies.iter().enumerate() {
            let inputs = |value: &dyn Fn(&Edge) -> &str| {
                let inputs =
                    edges.iter().filter(|edge| edge.to == index).map(|it| format!("[ {}, %{} ]", value(it), it.from));
                inputs.collect::<Vec<_>>().join(", ")
            };
            kernel += &format!("b{index}:\n");
            if *has_phis {
                for (number, Node { ty, .. }) in self.variables.iter().enumerate() {
                    kernel +=
                        &format!("  %b{index}.{number} = phi {ty} {}\n", inputs(&|edge| &edge.variables[number].name));
                }
                kernel += &format!("  %b{index}.cursor = phi ptr addrspace(1) {}\n", inputs(&|edge| &edge.cursor));
            }
            kernel += body;
        }
        kernel += &format!("b{}:\n  ret void\n}}\n", self.blocks.len());
        Listing {
            kernel,
            declarations: writer.declarations,
            output_size: writer.output_size as usize,
            nodes: writer.nodes,
        }
    }

    fn is_target(&self, index: usize) -> bool {
        self.blocks.iter().any(|block| block.targets.contains(&index))
    }
}

/// What a branch passes on.
struct Edge {
    from: String,
    to: usize,
    variables: Vec<Val>,
    cursor: String,
}

impl Writer<'_> {
    fn statement(&mut self, statement: &Statement, block: usize) {
        self.rng.seed(0);
        match statement {
            Statement::Assign(variable, node) => self.variables[*variable] = self.node(node.clone()),
            Statement::Output(node) => {
                let value = self.node(node.clone());
                self.output(&value);
            }
            Statement::Show(variable) => self.output(&self.variables[*variable].clone()),
            &Statement::Write(seed) => {
                (self.rng, self.depth) = (Rng::with_seed(seed), 1);
                if self.one_in(4) {
                    self.move_cursor();
                }
                self.write_region();
            }
            Statement::Trace => {
                let shifted = self.with("mul", &self.variables[1].clone(), 11);
                self.variables[1] = self.with("add", &shifted, block + 1);
            }
        }
    }

    fn terminator(&mut self, block: &Block, index: usize) {
        (self.rng, self.depth) = (Rng::with_seed(block.seed), 0);
        let (&ahead, others) = block.targets.split_last().unwrap();
        if others.is_empty() {
            return self.line(format_args!("br label %b{ahead}"));
        }
        let ty = if others.len() == 1 && !self.one_in(8) { BOOL } else { self.features.int(&mut self.rng) };
        let ty = if ty.bits() < 3 && others.len() > 1 { I32 } else { ty };
        // The trace makes each visit to the block choose anew.
        let (value, trace) = (self.operand(&ty), self.variables[1].clone());
        let trace = self.resize(&trace, &ty);
        let mut choice = self.binary("xor", &value, &trace);
        if ty.bits() > 3 {
            let raised = self.with("shl", &choice, ty.bits() - 3);
            choice = self.with("ashr", &raised, ty.bits() - 3);
        }
        if others.iter().any(|&target| target <= index) {
            self.variables[0] = self.with("sub", &self.variables[0].clone(), 1);
            let has_fuel = self.with("icmp sgt", &self.variables[0].clone(), 0);
            choice = self.select(&has_fuel, &choice, &splat(&ty, 0));
        }
        if let (&[target], true) = (others, ty == BOOL) {
            return self.line(format_args!("br {choice}, label %b{target}, label %b{ahead}"));
        }
        let cases: String =
            others.iter().zip([-1, 1, -4, 3]).map(|(to, case)| format!(" {ty} {case}, label %b{to}")).collect();
        self.line(format_args!("switch {choice}, label %b{ahead} [{cases} ]"));
    }
}
