//! One self-contained page. This file gathers the data, and `report.html` draws it.

use std::collections::BTreeMap;
use std::time::Duration;

use hashbrown::HashMap;
use serde_json::{Value, json};

use super::lineage::{Lineage, Lines};
use crate::base::{Func, Inst, Loc};
use crate::emit::{self, Output};
use crate::front::{Module, Origin};
use crate::ir::text::Printer;
use crate::ir::{Body, Stage};
use crate::passes::Pass;
use crate::tables::op;

/// A web page that shows each function at every stage, side by side, with each instruction linked to what it became.
#[derive(Clone, Default, Debug)]
pub struct Report {
    title: String,
    times: Vec<Value>,
    functions: BTreeMap<Func, Columns>,
}

#[derive(Clone, Default, Debug)]
struct Columns {
    name: String,
    /// The lines of the input that any stage refers to.
    input: BTreeMap<u32, String>,
    columns: Vec<Value>,
    graphs: Vec<Value>,
    /// The last column: its name, its instructions, and the first of them from each place in the input.
    last: Option<&'static str>,
    shown: HashMap<Inst, Loc>,
    first_from: HashMap<Loc, Inst>,
}

fn key(column: &str, inst: Inst) -> String {
    format!("{column}{inst}")
}

impl Columns {
    /// The row of the last column that `inst` came from.
    fn source_of(&self, body: &Body, lineage: &Lineage, inst: Inst) -> Option<String> {
        let loc = body[inst].loc;
        let mut ancestors = std::iter::successors(Some(inst), |&inst| lineage.parent(inst)).take(64);
        let found = ancestors.find(|ancestor| self.shown.get(ancestor) == Some(&body[*ancestor].loc));
        Some(key(self.last?, found.or(self.first_from.get(&loc).copied().filter(|_| loc != Loc::UNKNOWN))?))
    }

    /// A pass gets a column only if it has changed the function.
    fn add(&mut self, name: &'static str, is_pass: bool, body: &Body, printer: &mut Printer, lines: &Lines) {
        let lineage = Lineage::of(body);
        let mut rows = Vec::new();
        for block in body.blocks() {
            rows.push(json!({ "text": format!("^{block}:") }));
            for inst in body.insts(block) {
                let mut text = String::from("  ");
                let line = lines.find(body[inst].loc);
                printer.inst(&mut text, body, inst);
                let from =
                    self.source_of(body, &lineage, inst).or(line.as_ref().map(|line| format!("line{}", line.number)));
                self.input.extend(line.map(|line| (line.number, line.text.into_owned())));
                rows.push(
                    json!({ "key": key(name, inst), "from": from, "text": text, "steps": lineage.describe(inst) }),
                );
            }
        }
        let before = self.columns.last().and_then(|last| last["rows"].as_array());
        let is_alike =
            |before: &Vec<Value>| before.iter().map(|row| &row["text"]).eq(rows.iter().map(|row| &row["text"]));
        if is_pass && before.is_some_and(is_alike) {
            return;
        }
        self.columns.push(json!({ "name": name, "is_pass": is_pass, "rows": rows }));
        self.last = Some(name);
        self.shown = body.all_insts().map(|inst| (inst, body[inst].loc)).collect();
        self.first_from.clear();
        body.all_insts().for_each(|inst| _ = self.first_from.entry(body[inst].loc).or_insert(inst));
        // Structuring ends `legalize`.
        if matches!(name.parse(), Ok(Stage::Combine | Stage::Legalize)) {
            self.graphs.push(json!({ "stage": name, "blocks": graph(body) }));
        }
    }
}

fn graph(body: &Body) -> Vec<Value> {
    let block = |block| {
        let merge = body.insts(block).find(|&inst| matches!(body[inst].op, op::OpLoopMerge | op::OpSelectionMerge));
        json!({
            "name": format!("{block}"),
            "successors": body.successors(block).map(|next| next.to_string()).collect::<Vec<_>>(),
            "merge": merge.and_then(|merge| body.operands(merge).first()?.as_block()).map(|merge| merge.to_string()),
            "loop": merge.is_some_and(|merge| body[merge].op == op::OpLoopMerge),
        })
    };
    body.blocks().map(block).collect()
}

impl Report {
    /// Adds `module` as the stage that it has just been through left it, and the `time` that this took.
    pub fn add_stage(&mut self, module: &Module, time: Duration) {
        self.add_column(module, module.last_stage_begun().name(), false, time);
    }

    /// The same for one pass of a stage. The page shows these on request.
    pub fn add_pass(&mut self, module: &Module, pass: &Pass, time: Duration) {
        self.add_column(module, pass.name(), true, time);
    }

    fn add_column(&mut self, module: &Module, step: &'static str, is_pass: bool, time: Duration) {
        if let Origin::Text { name, .. } | Origin::Binary { name, .. } | Origin::Spirv { name } = &module.origin {
            name.clone_into(&mut self.title);
        }
        self.add_time(step, is_pass, time);
        let mir = &module.mir;
        let lines = Lines::of(module);
        let mut printer = Printer::new(mir);
        for (func, body) in mir.bodies.iter().filter(|(_, body)| !body.is_declaration()) {
            let columns = self.functions.entry(func).or_default();
            mir.name_of(func).clone_into(&mut columns.name);
            columns.add(step, is_pass, body, &mut printer, &lines);
        }
    }

    /// Adds the finished module, and the `time` that printing it took.
    pub fn add_output(&mut self, output: &Output, time: Duration) {
        self.add_time("print", false, time);
        let origins: HashMap<_, _> = output.binary.origins.iter().map(|&(at, func, inst)| (at, (func, inst))).collect();
        let mut rows = BTreeMap::<Func, Vec<Value>>::new();
        let mut current = None;
        emit::to_text_with(output.words(), |position, text| {
            let line = text.rsplit('\n').next().unwrap_or_default().trim();
            if let Some(&(func, inst)) = origins.get(&position) {
                current = Some(func);
                let row = json!({ "key": format!("word{position}"), "from": key(Stage::Select.name(), inst), "text": format!("  {line}") });
                rows.entry(func).or_default().push(row);
            } else if let Some(func) = current.filter(|_| line.ends_with("= OpLabel")) {
                rows.entry(func).or_default().push(json!({ "text": line }));
            } else if line == "OpFunctionEnd" {
                current = None;
            }
        });
        for (func, rows) in rows {
            self.functions.entry(func).or_default().columns.push(json!({ "name": "SPIR-V", "rows": rows }));
        }
    }

    fn add_time(&mut self, step: &str, is_pass: bool, time: Duration) {
        self.times.push(json!({ "name": step, "is_pass": is_pass, "ms": time.as_secs_f64() * 1e3 }));
    }

    /// The page. It loads nothing from anywhere.
    pub fn to_html(&self) -> String {
        let function = |function: &Columns| {
            let line =
                |(number, text)| json!({ "key": format!("line{number}"), "text": format!("{number:4}  {text}") });
            let input = json!({ "name": "input", "rows": function.input.iter().map(line).collect::<Vec<_>>() });
            let columns: Vec<&Value> = [&input].into_iter().chain(&function.columns).collect();
            json!({ "name": function.name, "columns": columns, "graphs": function.graphs })
        };
        let functions: Vec<_> = self.functions.values().map(function).collect();
        let data = json!({ "title": self.title, "times": self.times, "functions": functions }).to_string();
        // Nothing in the data may end its element.
        include_str!("report.html").replace("{DATA}", &data.replace('<', "\\u003c"))
    }
}
