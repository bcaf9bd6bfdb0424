//! Lets one invocation initialize a local `static` of C++ while the others wait. They may run in lockstep with it, so it
//! does its work inside the loop that they wait in, and leaves by the same block.
//!
//! ```text
//! %first = G_CALL @__cxa_guard_acquire, @guard         loop {
//! if %first {                                            %state = exchange @guard from UNTOUCHED to BUSY
//!   …                                            =>      if %state == DONE: break
//!   G_CALL @__cxa_guard_release, @guard                  if %state == UNTOUCHED: …;  @guard = DONE
//! }                                                      if it was this invocation that did so: break
//!                                                      }
//! ```

use crate::base::{Block, Func, Inst, Result};
use crate::ir::analysis::{Cfg, Dominators, calls};
use crate::ir::transform::{Repair, order_blocks};
use crate::ir::{Body, Cursor, Module, Operand, Operands, Registry, Settings, Type};
use crate::tables::grammar::spv::{MemorySemantics, Scope};
use crate::tables::op;

// The first word of a guard. The Itanium ABI lets the program test its first byte.
const UNTOUCHED: u32 = 0;
const DONE: u32 = 1;
const BUSY: u32 = 0x100;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let declared = |name: &str, result: Type| {
        module.live_functions().map(|(func, _)| func).find(|&func| {
            let function = &module.functions[func];
            let takes_guard = matches!(&function.params[..], [it] if it.ty.is_pointer() && !it.ty.is_vector());
            module.bodies[func].is_declaration()
                && takes_guard
                && function.result == result
                && module.name_of(func) == name
        })
    };
    let Some(acquire) = declared("__cxa_guard_acquire", Type::I32) else { return Ok(()) };
    let release = declared("__cxa_guard_release", Type::VOID);
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        let sections = critical_sections(body, acquire, release);
        if !sections.is_empty() {
            let mut repair = Repair::new(body);
            sections.iter().for_each(|(acquire, releases)| wait_in_loop(body, cx.registry, *acquire, releases));
            repair.note_dispatch();
            repair.finish(body, cx.registry);
            order_blocks(body);
        }
        Ok(())
    })
}

/// Each call of `acquire`, with the calls of `release` that belong to it.
fn critical_sections(body: &Body, acquire: Func, release: Option<Func>) -> Vec<(Inst, Vec<Inst>)> {
    let calls_of = |wanted| calls(body).filter(move |&(_, callee)| Some(callee) == wanted).map(|(call, _)| call);
    let mut sections: Vec<(Inst, Vec<Inst>)> = calls_of(Some(acquire)).map(|call| (call, Vec::new())).collect();
    if sections.is_empty() {
        return sections;
    }
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    let node = |inst| body.block_of(inst).and_then(|block| cfg.node(block)).unwrap_or(0);
    for call in calls_of(release) {
        // Blocks follow their dominators, so the last that fits is the nearest.
        let fits =
            |start| body.operand(start, 1) == body.operand(call, 1) && dominators.dominates(node(start), node(call));
        if let Some((_, releases)) = sections.iter_mut().rfind(|(start, _)| fits(*start)) {
            releases.push(call);
        }
    }
    sections
}

fn wait_in_loop(body: &mut Body, registry: &Registry, acquire: Inst, releases: &[Inst]) {
    let guard = body.operand(acquire, 1);
    let mut cursor = Cursor::before(body, registry, acquire);
    let scope = cursor.u32(Scope::Device);
    let [acquiring, releasing] = [MemorySemantics::Acquire, MemorySemantics::Release]
        .map(|order| cursor.u32(order | MemorySemantics::CrossWorkgroupMemory));
    let before = cursor.block();
    let rest = cursor.body.split_block(before, acquire);
    let [header, latch] = [(); 2].map(|()| cursor.body.append_new_block());
    jump(&mut cursor, before, header);
    cursor.move_to(header, None);
    let operands = [guard, scope, acquiring, acquiring, cursor.u32(BUSY), cursor.u32(UNTOUCHED)];
    let state = cursor.insert(op::G_ATOMIC_CMPXCHG, Type::I32, &operands).into();
    let is_busy = cursor.op_imm(op::G_ICMP_EQ, state, BUSY.into());
    let is_first = cursor.op_imm(op::G_ICMP_EQ, state, UNTOUCHED.into());
    cursor.insert(op::G_BRCOND, Type::VOID, &[is_busy, latch.into(), rest.into()]);
    cursor.body.mutate(acquire, op::G_ZEXT, &[is_first]);

    let mut inputs = Operands::from_slice(&[cursor.u32(0), header.into()]);
    let mut cases = Operands::from_slice(&[cursor.u32(0), header.into()]);
    for (&release, label) in releases.iter().zip(1..) {
        let Some((block, next)) = cursor.body.block_of(release).zip(cursor.body.next_inst(release)) else { continue };
        let operands = [guard, scope, releasing, cursor.u32(DONE)];
        cursor.body.mutate(release, op::G_ATOMIC_STORE, &operands);
        cases.extend([cursor.u32(label), cursor.body.split_block(block, next).into()]);
        inputs.extend([cursor.u32(label), block.into()]);
        jump(&mut cursor, block, latch);
    }
    cursor.move_to(latch, None);
    // Going round again is the default, so its label makes room for the selector.
    cases[0] = cursor.insert(op::G_PHI, Type::I32, &inputs).into();
    cursor.insert(op::G_SWITCH, Type::VOID, &cases);
}

fn jump(cursor: &mut Cursor, from: Block, to: Block) {
    cursor.move_to(from, None);
    cursor.insert(op::G_BR, Type::VOID, &[Operand::Block(to)]);
}
