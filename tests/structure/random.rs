//! Random control-flow graphs as shaders, with a model of the path that each invocation takes.

use std::collections::HashMap;
use std::fmt::Write;

use fastrand::Rng;
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

/// Invocations in a launch: one subgroup.
pub const LANES: usize = 8;
const MAX_STEPS: usize = 200;

pub const PRELUDE: &str = r#"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"b\00"
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)
declare i32 @llvm.spv.thread.id.i32(i32)
declare <4 x i32> @llvm.spv.wave.ballot(i1) convergent
attributes #0 = { convergent "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
"#;

/// What the graph may contain.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Any,
    /// Only natural loops, and subgroup ballots that show which invocations run a block together.
    Convergent,
}

struct Block {
    /// None for a return, two for a branch, more for a switch whose default is the first.
    targets: Vec<usize>,
    /// The dominators whose value and whose pointer the block uses.
    borrows: [usize; 2],
    votes: bool,
}

/// Each block stirs its number and a dominator's value into a state, which picks the successor and is the result.
pub struct Program {
    blocks: Vec<Block>,
    /// For each block, the headers of the loops that hold it.
    loops: Vec<Vec<usize>>,
}

/// One run of a block: the block, and the iteration of each loop around it.
type Instance = (usize, Vec<u32>);

impl Program {
    pub fn new(seed: u64, kind: Kind) -> Program {
        let mut random = Rng::with_seed(seed);
        let count = random.usize(3..32);
        let (reach, backwards) = (random.usize(2..10), random.usize(0..4));
        let mut targets: Vec<Vec<usize>> = vec![Vec::new(); count];
        for to in 1..count {
            targets[random.usize(to.saturating_sub(3)..to)].push(to);
        }
        for (from, targets) in targets.iter_mut().enumerate().take(count - 1) {
            for _ in 0..[0, 0, 1, 1, 1, 1, 1, 3][random.usize(..8)] {
                let goes_back = from > 0 && !targets.is_empty() && random.usize(..6) < backwards;
                let range = if goes_back {
                    from.saturating_sub(reach).max(1)..from + 1
                } else {
                    from + 1..count.min(from + reach)
                };
                targets.push(random.usize(range));
            }
            random.shuffle(targets);
        }
        // Irreducible cycles swallow the deep nests of natural loops, so half of the graphs have none.
        if kind == Kind::Convergent || random.bool() {
            let dominators = dominators(&targets);
            for (from, targets) in targets.iter_mut().enumerate() {
                targets.retain(|to| *to > from || dominators[from].contains(to));
            }
        }
        let dominators = dominators(&targets);
        let loops = loops(&targets, &dominators);
        let blocks = targets.into_iter().zip(&dominators).map(|(targets, above)| {
            let strict = &above[above.len().min(2) - 1..];
            let borrows = [(); 2].map(|()| strict[random.usize(..strict.len())]);
            Block { targets, borrows, votes: kind == Kind::Convergent && random.bool() }
        });
        Program { blocks: blocks.collect(), loops }
    }

    /// An entry point that takes each invocation's seed from a buffer. It leaves there the state, and after all the
    /// states the hashes of the ballots.
    pub fn to_llvm(&self, name: &str) -> String {
        let buffer = r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#;
        let pointer = |index: &str| {
            format!("call ptr addrspace(11) @llvm.spv.resource.getpointer({buffer} %buffer, i32 {index})")
        };
        let mut text = format!(
            "define void @{name}() #0 {{\nb0:\n%id = call i32 @llvm.spv.thread.id.i32(i32 0)\n\
             %buffer = call {buffer} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)\n\
             %slot = {}\n%in0 = load i32, ptr addrspace(11) %slot\n%seen0 = and i32 %id, 0\n",
            pointer("%id")
        );
        let mut line = |line: std::fmt::Arguments<'_>| writeln!(text, "{line}").unwrap();
        for (n, Block { targets, borrows: [value, place], votes }) in self.blocks.iter().enumerate() {
            if n > 0 {
                let edges = self
                    .blocks
                    .iter()
                    .enumerate()
                    .flat_map(|(from, block)| block.targets.iter().map(move |&to| (from, to)));
                let sources: Vec<_> = edges.filter(|&(_, to)| to == n).map(|(from, _)| from).collect();
                let inputs =
                    |of: &str| sources.iter().map(|s| format!("[ %{of}{s}, %b{s} ]")).collect::<Vec<_>>().join(", ");
                line(format_args!("b{n}:\n%in{n} = phi i32 {}\n%seen{n} = phi i32 {}", inputs("out"), inputs("votes")));
            }
            let borrowed = if n == 0 { "0".into() } else { format!("%out{value}") };
            line(format_args!(
                "%a{n} = mul i32 %in{n}, 1664525\n%x{n} = lshr i32 {borrowed}, 7\n%y{n} = add i32 %a{n}, %x{n}"
            ));
            line(format_args!("%out{n} = add i32 %y{n}, {}\n%p{n} = {}", 2 * n + 12345, pointer("%id")));
            line(format_args!("store i32 %out{n}, ptr addrspace(11) %p{place}"));
            if *votes {
                line(format_args!("%ballot{n} = call <4 x i32> @llvm.spv.wave.ballot(i1 true)"));
                line(format_args!(
                    "%mask{n} = extractelement <4 x i32> %ballot{n}, i32 0\n%old{n} = mul i32 %seen{n}, 257"
                ));
                line(format_args!("%votes{n} = add i32 %old{n}, %mask{n}"));
            } else {
                line(format_args!("%votes{n} = add i32 %seen{n}, 1"));
            }
            line(format_args!(
                "%high{n} = lshr i32 %out{n}, 20\n%pick{n} = urem i32 %high{n}, {}",
                targets.len().max(1)
            ));
            match targets[..] {
                [] => {
                    line(format_args!("%i{n} = add i32 %id, {LANES}\n%q{n} = {}", pointer(&format!("%i{n}"))));
                    line(format_args!("store i32 %votes{n}, ptr addrspace(11) %q{n}\nret void"));
                }
                [only] => line(format_args!("br label %b{only}")),
                [zero, one] => {
                    line(format_args!("%c{n} = icmp eq i32 %pick{n}, 0\nbr i1 %c{n}, label %b{zero}, label %b{one}"))
                }
                [default, ..] => {
                    let cases =
                        targets.iter().enumerate().skip(1).map(|(case, to)| format!("i32 {case}, label %b{to}\n"));
                    line(format_args!("switch i32 %pick{n}, label %b{default} [\n{}]", cases.collect::<String>()));
                }
            }
        }
        text + "}\n"
    }

    /// The last state and the path, if the program returns soon enough.
    fn trace(&self, seed: u32) -> Option<(u32, Vec<Instance>)> {
        let (mut at, mut state, mut path) = (0, seed, Vec::new());
        let mut values = vec![0u32; self.blocks.len()];
        let mut iterations = vec![0; self.blocks.len()];
        while path.len() < MAX_STEPS {
            let block = &self.blocks[at];
            state = state
                .wrapping_mul(1664525)
                .wrapping_add(values[block.borrows[0]] >> 7)
                .wrapping_add(2 * at as u32 + 12345);
            values[at] = state;
            path.push((at, self.loops[at].iter().map(|&header| iterations[header]).collect()));
            let Some(&next) = block.targets.get((state >> 20) as usize % block.targets.len().max(1)) else {
                return Some((state, path));
            };
            iterations[next] = if self.loops[at].contains(&next) { iterations[next] + 1 } else { 0 };
            at = next;
        }
        None
    }

    /// A buffer on which every invocation returns, and what it holds afterwards.
    pub fn launch(&self) -> Option<(Vec<u32>, Vec<u32>)> {
        let seeds = (0..100u32).map(|seed| seed.wrapping_mul(0x9e37_79b9));
        let runs: Vec<_> = seeds.filter_map(|seed| Some((seed, self.trace(seed)?))).take(LANES).collect();
        let mut together: HashMap<&Instance, u32> = HashMap::new();
        for (lane, (_, (_, path))) in runs.iter().enumerate() {
            path.iter().for_each(|instance| *together.entry(instance).or_default() |= 1 << lane);
        }
        let vote = |hash: u32, instance: &Instance| match self.blocks[instance.0].votes {
            true => hash.wrapping_mul(257).wrapping_add(together[instance]),
            false => hash.wrapping_add(1),
        };
        let before = runs.iter().map(|run| run.0).chain([0; LANES]);
        let after = runs.iter().map(|run| run.1.0).chain(runs.iter().map(|run| run.1.1.iter().fold(0, vote)));
        (runs.len() == LANES).then(|| (before.collect(), after.collect()))
    }

    /// Whether some cycle can be entered at two blocks.
    pub fn is_irreducible(&self) -> bool {
        let targets: Vec<_> = self.blocks.iter().map(|block| block.targets.clone()).collect();
        let dominators = dominators(&targets);
        let mut forward = graph(&targets);
        forward.retain_edges(|graph, edge| {
            let (from, to) = graph.edge_endpoints(edge).unwrap();
            !dominators[from.index()].contains(&to.index())
        });
        petgraph::algo::is_cyclic_directed(&forward)
    }
}

fn graph(targets: &[Vec<usize>]) -> DiGraph<(), ()> {
    DiGraph::from_edges(
        targets.iter().zip(0..).flat_map(|(targets, from)| targets.iter().map(move |&to| (from, to as u32))),
    )
}

/// For each block, itself and then its dominators.
fn dominators(targets: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let tree = simple_fast(&graph(targets), NodeIndex::new(0));
    (0..targets.len())
        .map(|block| tree.dominators(NodeIndex::new(block)).unwrap().map(NodeIndex::index).collect())
        .collect()
}

fn loops(targets: &[Vec<usize>], dominators: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let sources = |to: usize| (0..targets.len()).filter(move |&from| targets[from].contains(&to));
    let mut loops = vec![Vec::new(); targets.len()];
    for header in 0..targets.len() {
        let mut pending: Vec<_> = sources(header).filter(|&latch| dominators[latch].contains(&header)).collect();
        if !pending.is_empty() {
            loops[header].push(header);
        }
        while let Some(block) = pending.pop() {
            if !loops[block].contains(&header) {
                loops[block].push(header);
                pending.extend(sources(block));
            }
        }
    }
    loops
}
