//! Ways for a pointer to leave its register and come back: through memory, an integer, a generic pointer or a call.

use crate::memory::{GLOBAL, Pointer, buffer};
use crate::types::{BOOL, I32, Ty};
use crate::writer::{Writer, splat};

/// The comment that marks a program which keeps the address of a buffer in one, hides it, or orders pointers into two.
pub const NEEDS_ADDRESSES: &str = "; needs device addresses";

const I64: Ty = Ty::Int(64);

impl Writer<'_> {
    /// `pointer` again. `other` is of the same type and as aligned, and lies beside it on the way.
    pub fn round_trip(&mut self, pointer: &Pointer, other: &Pointer) -> Pointer {
        let ty = pointer.ty;
        let name = match self.rng.u32(..8) {
            0 => self.through_array(pointer, other),
            1 => self.through_struct(pointer),
            2 => {
                let slot = format!("@{}.slot", self.program.name);
                self.declarations.insert(format!("{slot} = internal addrspace(3) global i64 undef, align 8\n"));
                self.line(format_args!("store {pointer}, ptr addrspace(3) {slot}"));
                self.named(format_args!("load volatile {ty}, ptr addrspace(3) {slot}"))
            }
            3 => {
                let bits = self.emit(&I64, format_args!("ptrtoint {pointer} to i64"));
                let key = self.operand(&I64);
                let [there, back] = self.pick(&[["add", "sub"], ["xor", "xor"]]);
                if there == "xor" && ty == GLOBAL {
                    self.line(NEEDS_ADDRESSES);
                }
                let hidden = self.binary(there, &bits, &key);
                let bits = self.binary(back, &hidden, &key);
                self.named(format_args!("inttoptr {bits} to {ty}"))
            }
            4 if !ty.contains('2') => self.through_generic(pointer),
            5 | 6 if ty == GLOBAL => self.through_buffer(pointer),
            _ => {
                let helper = format!("@second.{}", ty.replace(['(', ')', ' '], ""));
                self.declarations
                    .insert(format!("define internal {ty} {helper}({ty} %a, {ty} %b) {{ ret {ty} %b }}\n"));
                self.named(format_args!("call {ty} {helper}({other}, {pointer})"))
            }
        };
        Pointer { name, ..pointer.clone() }
    }

    /// Outputs how two pointers into one region lie to each other.
    pub fn compare_pointers(&mut self, a: &Pointer, b: &Pointer) {
        if a.ty == GLOBAL {
            self.line(NEEDS_ADDRESSES);
        }
        let predicate = self.pick(&["eq", "ne", "ult", "uge"]);
        let order = self.emit(&BOOL, format_args!("icmp {predicate} {a}, {}", b.name));
        let [a, b] = [a, b].map(|pointer| self.emit(&I32, format_args!("ptrtoint {pointer} to i32")));
        let distance = self.binary("sub", &a, &b);
        self.output(&order);
        self.output(&distance);
    }

    fn variable(&mut self, ty: &str) -> String {
        let variable = self.fresh();
        self.prologue.insert(format!("  {variable} = alloca {ty}, align 8\n"));
        variable
    }

    fn through_array(&mut self, pointer: &Pointer, other: &Pointer) -> String {
        let ty = pointer.ty;
        let array = self.variable(&format!("[2 x {ty}]"));
        let bit = self.operand(&BOOL);
        let index = self.cast("zext", &bit, &I32);
        let other_index = self.with("xor", &index, 1);
        let [slot, other_slot] =
            [index, other_index].map(|index| self.named(format_args!("getelementptr {ty}, ptr {array}, {index}")));
        self.line(format_args!("store {pointer}, ptr {slot}"));
        self.line(format_args!("store {other}, ptr {other_slot}"));
        self.named(format_args!("load {ty}, ptr {slot}"))
    }

    fn through_struct(&mut self, pointer: &Pointer) -> String {
        let ty = pointer.ty;
        let whole = format!("{{ i64, {ty}, i64 }}");
        let [from, to] = [(); 2].map(|()| Pointer { ty: "ptr", name: self.variable(&whole), align: 8 });
        let value = self.named(format_args!("insertvalue {whole} zeroinitializer, {pointer}, 1"));
        self.line(format_args!("store {whole} {value}, {from}"));
        let copy = self.copy("memcpy", &to, &from, &splat(&I32, 24));
        self.line(copy);
        let member = self.named(format_args!("getelementptr {whole}, {to}, i32 0, i32 1"));
        self.named(format_args!("load {ty}, ptr {member}"))
    }

    /// Meets a pointer of another address space in a `select` that never takes that one.
    fn through_generic(&mut self, pointer: &Pointer) -> String {
        let which = self.rng.u32(..3);
        let [own, other] = [pointer.clone(), self.region(which)]
            .map(|pointer| self.named(format_args!("addrspacecast {pointer} to ptr addrspace(4)")));
        let number = self.operand(&I32);
        let odd = self.with("or", &number, 1);
        let always = self.with("icmp ne", &odd, 0);
        let chosen = self.named(format_args!("select {always}, ptr addrspace(4) {own}, ptr addrspace(4) {other}"));
        self.named(format_args!("addrspacecast ptr addrspace(4) {chosen} to {}", pointer.ty))
    }

    /// Uses a part of the output of its own, and clears that, since addresses differ from run to run.
    fn through_buffer(&mut self, pointer: &Pointer) -> String {
        let slot = self.offset(&buffer("%out"), self.output_size);
        self.output_size += 16;
        self.line(format_args!("store {pointer}, {slot} {NEEDS_ADDRESSES}"));
        let name = self.named(format_args!("load volatile {GLOBAL}, {slot}"));
        self.line(format_args!("store i64 0, {slot}"));
        name
    }
}
