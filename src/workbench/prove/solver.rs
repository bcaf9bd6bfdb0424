//! Talks to z3.

use std::io;
use std::time::Duration;

use easy_smt::{Context, ContextBuilder, SExpr};
use hashbrown::HashMap;

use super::floats::format_of;
use super::formula::{Formula, Sort};
use crate::workbench::semantics::Bits;

/// How many commands go out before their replies are read. Far more would fill the pipe.
const BATCH: usize = 512;

pub enum Answer {
    Never,
    /// The values that were asked for, in a case where the formula holds.
    When(Vec<String>),
    Unknown,
}

pub struct Solver {
    context: Context,
    names: HashMap<u64, SExpr>,
    has_floats: bool,
    definitions: Vec<SExpr>,
}

impl Solver {
    pub fn start(timeout: Duration) -> io::Result<Solver> {
        let mut context = ContextBuilder::new().with_z3_defaults().build()?;
        context.set_option(":timeout", context.numeral(u32::try_from(timeout.as_millis()).unwrap_or(u32::MAX)))?;
        Ok(Solver { context, names: HashMap::new(), has_floats: false, definitions: Vec::new() })
    }

    /// Whether `formula` can hold, and what `wanted` are then.
    pub fn satisfy(&mut self, formula: &Formula, wanted: &[&Formula]) -> io::Result<Answer> {
        self.names.clear();
        self.has_floats = false;
        let assertion = self.name(formula);
        let wanted = wanted.iter().map(|it| self.name(it)).collect::<Vec<_>>();
        let context = &mut self.context;
        context.push()?;
        for commands in std::mem::take(&mut self.definitions).chunks(BATCH) {
            commands.iter().try_for_each(|&command| context.raw_send(command))?;
            for _ in commands {
                let reply = context.raw_recv()?;
                if reply != context.atoms().success {
                    return Err(io::Error::other(context.display(reply).to_string()));
                }
            }
        }
        context.assert(assertion)?;
        // After a push, a plain check would use the incremental solver, which is weak on bit-vectors.
        let tactic = context.atom(if self.has_floats { "qffpbv" } else { "qfbv" });
        context.raw_send(context.list(vec![context.atom("check-sat-using"), tactic]))?;
        let reply = context.raw_recv()?;
        let answer = match context.get_atom(reply) {
            Some("unsat") => Answer::Never,
            Some("sat") => {
                let values = context.get_value(wanted)?;
                Answer::When(values.iter().map(|&(_, value)| context.display(value).to_string()).collect())
            }
            _ => Answer::Unknown,
        };
        context.pop()?;
        Ok(answer)
    }

    /// Defines each shared node once.
    fn name(&mut self, formula: &Formula) -> SExpr {
        let node = match formula {
            Formula::Truth(truth) => return self.context.atom(truth.to_string()),
            Formula::Number(number) => return self.indexed(&format!("bv{}", number.to_big()), &[number.width()]),
            Formula::Node(node) if let Some(&name) = self.names.get(&node.id) => return name,
            Formula::Node(node) => node,
        };
        let operands = node.operands.iter().filter(|_| node.function.is_some());
        let operands: Vec<_> = operands.map(|operand| self.name(operand)).collect();
        self.has_floats |= matches!(node.sort, Sort::Float(_));
        let context = &self.context;
        let name = context.atom(format!("v{}", self.names.len()));
        let sort = match node.sort {
            Sort::Truth => context.bool_sort(),
            Sort::Bits(width) => self.indexed("BitVec", &[width]),
            Sort::Float(ty) => self.indexed("FloatingPoint", &format_of(ty)),
        };
        let function = node.function.as_deref().map(|function| context.atom(function));
        let mut command =
            vec![context.atom(function.map_or("declare-fun", |_| "define-fun")), name, context.list(vec![]), sort];
        command.extend(function.map(|function| context.list([function].into_iter().chain(operands).collect())));
        self.definitions.push(context.list(command));
        self.names.insert(node.id, name);
        name
    }

    fn indexed(&self, name: &str, indices: &[u32]) -> SExpr {
        let head = [self.context.atom("_"), self.context.atom(name)];
        self.context.list(head.into_iter().chain(indices.iter().map(|&index| self.context.numeral(index))).collect())
    }
}
