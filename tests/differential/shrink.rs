//! Makes a failing program small.

use std::collections::HashSet;

use crate::program::{self, Program, Statement};

/// Each program that is one step simpler.
fn simpler(program: &Program) -> Vec<Program> {
    let mut found = Vec::new();
    let mut add = |change: &dyn Fn(&mut Program)| {
        found.push(program.clone());
        change(found.last_mut().unwrap());
    };
    for (index, block) in program.blocks.iter().enumerate().rev() {
        if program.blocks.len() > 1 {
            add(&|program| {
                program.blocks.remove(index);
                let targets = program.blocks.iter_mut().flat_map(|block| &mut block.targets);
                targets.filter(|target| **target > index).for_each(|target| *target -= 1);
            });
        }
        for statement in 0..block.statements.len() {
            add(&|program| drop(program.blocks[index].statements.remove(statement)));
        }
        for target in 0..block.targets.len() - 1 {
            add(&|program| _ = program.blocks[index].targets.remove(target));
        }
    }
    let nodes = program.listing().nodes;
    for node in &nodes {
        add(&|program| {
            program.blocks.truncate(1);
            (program.blocks[0].statements, program.blocks[0].targets) =
                (vec![Statement::Output(node.clone())], vec![1]);
        });
    }
    for node in nodes.iter().rev() {
        [true, false].into_iter().for_each(|constant| add(&|program| program.cut.push((node.seed, constant))));
    }
    found
}

/// `source` without the values and declarations that nothing needs.
fn without_dead_lines(source: &str) -> String {
    let names = |line: &str| -> Vec<String> {
        line.split([' ', ',', '(', ')']).filter(|word| word.starts_with(['%', '@'])).map(str::to_owned).collect()
    };
    let is_optional = |line: &str| {
        line.starts_with(['@', 'd']) && !line.starts_with("define")
            || line.starts_with("  %") && !line.contains("atomicrmw") && !line.contains("cmpxchg")
    };
    let (mut needed, mut count) = (HashSet::new(), usize::MAX);
    let is_kept = |line: &str, needed: &HashSet<String>| !is_optional(line) || needed.contains(&names(line)[0]);
    while std::mem::replace(&mut count, needed.len()) != needed.len() {
        for line in source.lines().rev() {
            if is_kept(line, &needed) {
                needed.extend(names(line));
            }
        }
    }
    source.lines().filter(|line| is_kept(line, &needed)).flat_map(|line| [line, "\n"]).collect()
}

/// The shortest text that this search finds on which `fails` holds. It is given the text and its output's size.
pub fn shrink(program: &Program, fails: impl Fn(&str, usize) -> bool) -> (String, usize) {
    let render = |program: &Program| {
        let listing = program.listing();
        (listing.output_size, program::module(&[listing]))
    };
    let (mut best, mut start) = (program.clone(), 0);
    loop {
        let ((size, source), candidates) = (render(&best), simpler(&best));
        let lines = source.lines().count();
        let works = |&index: &usize| {
            let (size, source) = render(&candidates[index]);
            source.lines().count() < lines && fails(&source, size)
        };
        // Going on from the last success spares trying the same failures first each time.
        match (start..candidates.len()).chain(0..start.min(candidates.len())).find(works) {
            Some(index) => (best, start) = (candidates[index].clone(), index),
            None => {
                let trimmed = without_dead_lines(&source);
                return (if fails(&trimmed, size) { trimmed } else { source }, size);
            }
        }
    }
}
