//! Talks to z3.

use std::io;
use std::rc::Rc;
use std::time::Duration;

use easy_smt::{Context, ContextBuilder, SExpr};
use hashbrown::HashMap;

use super::formula::{Formula, Node, Operator};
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
    names: HashMap<*const Node, SExpr>,
    definitions: Vec<SExpr>,
}

impl Solver {
    pub fn start(timeout: Duration) -> io::Result<Solver> {
        let mut context = ContextBuilder::new().with_z3_defaults().build()?;
        context.set_option(":timeout", context.numeral(u32::try_from(timeout.as_millis()).unwrap_or(u32::MAX)))?;
        Ok(Solver { context, names: HashMap::new(), definitions: Vec::new() })
    }

    /// Whether `formula` can hold, and what `wanted` are then.
    pub fn satisfy(&mut self, formula: &Formula, wanted: &[&Formula]) -> io::Result<Answer> {
        self.names.clear();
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
        context.raw_send(context.list(vec![context.atom("check-sat-using"), context.atom("qfbv")]))?;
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
            Formula::Node(node) if let Some(&name) = self.names.get(&Rc::as_ptr(node)) => return name,
            Formula::Node(node) => node,
        };
        let operands: Vec<_> = node.operands.iter().map(|operand| self.name(operand)).collect();
        let context = &self.context;
        let name = context.atom(format!("v{}", self.names.len()));
        let sort = if node.width == 0 { context.bool_sort() } else { self.indexed("BitVec", &[node.width]) };
        let function = match node.operator {
            Operator::Variable => None,
            Operator::Named(function) => Some(context.atom(function)),
            Operator::Indexed(function, index) => Some(self.indexed(function, &[index])),
            Operator::Extract => Some(self.indexed("extract", &[node.width.saturating_sub(1), 0])),
        };
        let mut command =
            vec![context.atom(function.map_or("declare-fun", |_| "define-fun")), name, context.list(vec![]), sort];
        command.extend(function.map(|function| context.list([function].into_iter().chain(operands).collect())));
        self.definitions.push(context.list(command));
        self.names.insert(Rc::as_ptr(node), name);
        name
    }

    fn indexed(&self, name: &str, indices: &[u32]) -> SExpr {
        let head = [self.context.atom("_"), self.context.atom(name)];
        self.context.list(head.into_iter().chain(indices.iter().map(|&index| self.context.numeral(index))).collect())
    }
}
