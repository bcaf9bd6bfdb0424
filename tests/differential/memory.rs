//! The input, the output, and memory that is read as other types than were written.

use fastrand::Rng;
use half::f16;

use crate::types::{I32, Ty, pick};
use crate::writer::{Val, Writer, splat};

/// The size of each region of scratch memory. That in global memory is the start of the output.
pub const REGION: u32 = 64;
/// The input has this many bytes of integers, then as many each of halves, floats and doubles.
const SECTION: u32 = 512;
pub const GLOBAL: &str = "ptr addrspace(1)";
const LOCAL: &str = "ptr addrspace(3)";

/// A number that a float of `bits` bits holds exactly, and that is not subnormal.
pub fn interesting_float(rng: &mut Rng, bits: u32) -> f64 {
    let power = 2f64.powi(pick(rng, if bits == 16 { &[7, 8, 10, 15] } else { &[15, 16, 23, 24, 31, 32, 52, 63, 64] }));
    let near = power * (1.0 - 0.5f64.powi([11, 24, 53][bits.ilog2() as usize - 4]));
    let (quarter, any) = (f64::from(rng.u32(..40)) / 4.0, (rng.f64() + 0.01) * 300.0);
    let value = pick(rng, &[0.0, 1.0, 0.5, quarter, quarter, any, any, any, power, near, f64::INFINITY, f64::NAN]);
    let value = if rng.bool() { -value } else { value };
    [f16::from_f64(value).to_f64(), (value as f32).into(), value][bits.ilog2() as usize - 4]
}

pub fn input(seed: u64) -> Vec<u8> {
    let (mut rng, mut bytes) = (Rng::with_seed(seed), Vec::new());
    while bytes.len() < SECTION as usize {
        let (size, any) = (pick(&mut rng, &[4, 4, 8, 8, 16]), rng.u128(..));
        let top = 1 << (size * 8 - 1);
        bytes.extend(&pick(&mut rng, &[0, !0, top, top - 1, any % 70, any, any, any]).to_le_bytes()[..size]);
    }
    bytes.truncate(SECTION as usize);
    bytes.extend((0..SECTION / 2).flat_map(|_| f16::from_f64(interesting_float(&mut rng, 16)).to_le_bytes()));
    bytes.extend((0..SECTION / 4).flat_map(|_| (interesting_float(&mut rng, 32) as f32).to_le_bytes()));
    bytes.extend((0..SECTION / 8).flat_map(|_| interesting_float(&mut rng, 64).to_le_bytes()));
    bytes
}

#[derive(Clone)]
pub struct Pointer {
    pub ty: &'static str,
    pub name: String,
    pub align: u32,
}

impl std::fmt::Display for Pointer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

pub fn buffer(name: &str) -> Pointer {
    Pointer { ty: GLOBAL, name: name.to_owned(), align: 16 }
}

impl Writer<'_> {
    pub fn offset(&mut self, base: &Pointer, bytes: u32) -> Pointer {
        let name = self.named(format_args!("getelementptr i8, {base}, i32 {bytes}"));
        Pointer { ty: base.ty, name, align: 1 << (base.align | bytes).trailing_zeros() }
    }

    fn load(&mut self, ty: &Ty, pointer: &Pointer) -> Val {
        self.emit(ty, format_args!("load {ty}, {pointer}, align {}", pointer.align))
    }

    pub fn input(&mut self, ty: &Ty) -> Val {
        if ty.is_aggregate() {
            let (whole, index) = (self.constant(ty), self.rng.usize(..ty.members().len()));
            let member = self.input(&ty.members()[index]);
            return self.inserted(&whole, &member, index);
        }
        let stored = if ty.is_float() { ty.clone() } else { ty.of(Ty::Int(ty.bits().next_power_of_two().max(8))) };
        if stored.bytes() > SECTION {
            return self.constant(ty);
        }
        let (section, step) = (if ty.is_float() { ty.bits().ilog2() - 3 } else { 0 }, stored.scalar().bytes());
        let start = section * SECTION + self.rng.u32(..=(SECTION - stored.bytes()) / step) * step;
        let pointer = self.offset(&buffer("%in"), start);
        let loaded = self.load(&stored, &pointer);
        self.cast("trunc", &loaded, ty)
    }

    /// Stores `value` in a part of the output of its own.
    pub fn output(&mut self, value: &Val) {
        if value.ty.is_aggregate() {
            for index in 0..value.ty.members().len() {
                let member = self.member(value, index);
                self.output(&member);
            }
            return;
        }
        let value = match value.ty.is_bytes() {
            true => self.settled(value),
            false => self.resize(value, &value.ty.of(Ty::Int(value.ty.bits().next_power_of_two().max(8)))),
        };
        let pointer = self.offset(&buffer("%out"), self.output_size);
        self.line(format_args!("store {value}, {pointer}, align {}", pointer.align));
        self.output_size += value.ty.bytes().next_multiple_of(16);
    }

    pub fn copy(&mut self, name: &str, to: &Pointer, from: &Pointer, size: &Val) -> String {
        let space = |pointer: &Pointer| pointer.ty.chars().find(char::is_ascii_digit).unwrap_or('0');
        let name = format!("@llvm.{name}.p{}.p{}.{}", space(to), space(from), size.ty);
        self.declarations.insert(format!("declare void {name}({}, {}, {}, i1)\n", to.ty, from.ty, size.ty));
        let [to, from] = [to, from].map(|it| format!("{} align {} {}", it.ty, it.align, it.name));
        format!("call void {name}({to}, {from}, {size}, i1 false)")
    }

    /// One of the regions, made on its first use. Only the first three can be written.
    pub fn region(&mut self, which: u32) -> Pointer {
        let layouts = ["[16 x i32]", "[64 x i8]", "[4 x <4 x i32>]", "{ i64, [3 x i16], [12 x i32] }", "[8 x i64]"];
        let (layout, kernel) = (layouts[self.program.seed as usize % layouts.len()], &self.program.name);
        let (ty, name) = match which {
            0 => return buffer("%out"),
            1 => ("ptr", "%private".to_owned()),
            2 => (LOCAL, format!("@{kernel}.local")),
            3 => return buffer("%in"),
            _ => {
                let mut rng = Rng::with_seed(self.program.seed);
                let table = Ty::Array(REGION / 4, Box::new(I32));
                let words = table.composite(|_| rng.i32(..).to_string());
                self.declarations
                    .insert(format!("@{kernel}.table = internal addrspace(2) constant {table} {words}, align 16\n"));
                return Pointer { ty: "ptr addrspace(2)", name: format!("@{kernel}.table"), align: 16 };
            }
        };
        let region = Pointer { ty, name, align: 16 };
        match ty {
            LOCAL => self
                .declarations
                .insert(format!("{} = internal addrspace(3) global {layout} undef, align 16\n", region.name)),
            _ => self.prologue.insert(format!("  %private = alloca {layout}, align 16\n")),
        };
        let fill = self.copy("memcpy", &region, &buffer("%in"), &splat(&I32, REGION));
        self.prologue.insert(format!("  {fill}\n"));
        region
    }

    /// A place in a region with room for `size` bytes, aligned to at least `align`.
    fn address(&mut self, which: u32, size: u32, align: u32) -> Pointer {
        let pointer = self.direct_address(which, size, align);
        if !(self.features.pointers && self.one_in(2)) {
            return pointer;
        }
        // The two buffers are in one address space.
        let other = self.region(if which == 0 || which == 3 { 3 - which } else { which });
        self.round_trip(&pointer, &other)
    }

    fn direct_address(&mut self, which: u32, size: u32, align: u32) -> Pointer {
        let (base, step) = (self.region(which), self.pick(&[1, 2, 4, 4, 8, 16]).max(align));
        let places = (REGION - size) / step + 1;
        match self.rng.u32(..8) {
            0..3 => {
                let (index, bounds) = (self.index(places), self.pick(&["", "inbounds "]));
                let element = if step == 16 { "<4 x i32>".to_owned() } else { Ty::Int(step * 8).to_string() };
                Pointer {
                    name: self.named(format_args!("getelementptr {bounds}{element}, {base}, {index}")),
                    align: step,
                    ..base
                }
            }
            3 => {
                // The two buffers are in one address space.
                let other = if which == 3 && self.one_in(2) { 0 } else { which };
                let (a, b) = (self.address(which, size, align), self.address(other, size, align));
                let condition = self.operand(&Ty::Int(1));
                Pointer {
                    name: self.named(format_args!("select {condition}, {a}, {b}")),
                    align: a.align.min(b.align),
                    ..a
                }
            }
            4 if which == 0 && size <= REGION / 2 && self.features.memory => {
                Pointer { ty: GLOBAL, name: self.cursor.clone(), align: 8 }
            }
            _ => {
                let place = self.rng.u32(..places);
                self.offset(&base, place * step)
            }
        }
    }

    /// A load or an atomic operation on a region.
    pub fn access(&mut self, ty: &Ty) -> Val {
        if matches!(ty, Ty::Int(32 | 64)) && self.one_in(3) {
            let which = self.pick(&[0, 2]);
            let (pointer, (value, expected)) = (self.address(which, ty.bytes(), ty.bytes()), self.operands(ty));
            let ops = [
                "xchg",
                "add",
                "sub",
                "and",
                "nand",
                "or",
                "xor",
                "min",
                "max",
                "umin",
                "umax",
                "uinc_wrap",
                "udec_wrap",
                "usub_cond",
                "usub_sat",
            ];
            if !self.one_in(5) {
                let op = self.pick(&ops);
                return self.emit(ty, format_args!("atomicrmw {op} {pointer}, {value} monotonic"));
            }
            let expected = if self.one_in(2) { self.load(ty, &pointer) } else { expected };
            let pair = Ty::Struct(vec![ty.clone(), Ty::Int(1)], false);
            let pair = self.emit(&pair, format_args!("cmpxchg {pointer}, {expected}, {value} monotonic monotonic"));
            let (old, exchanged) = (self.member(&pair, 0), self.member(&pair, 1));
            return self.select(&exchanged, &value, &old);
        } else if ty.bytes() > REGION {
            return self.input(ty);
        }
        let which = self.rng.u32(..5);
        let pointer = self.address(which, ty.bytes(), 1);
        self.load(ty, &pointer)
    }

    /// A store, a fill or a copy into a region; then a part of that region goes to the output.
    pub fn write_region(&mut self) {
        let (which, ty) = (self.rng.u32(..3), self.features.any(&mut self.rng, 0));
        if ty.is_bytes() && ty.bytes() <= REGION && !self.one_in(3) {
            let (pointer, value) = (self.address(which, ty.bytes(), 1), self.operand(&ty));
            let (value, volatile) = (self.settled(&value), self.pick(&["", "", "", "volatile "]));
            self.line(format_args!("store {volatile}{value}, {pointer}, align {}", pointer.align));
        } else {
            let most = self.rng.u32(1..=REGION / 2);
            let (to, size) = (self.address(which, most, 1), self.index(most + 1));
            let size = self.resize(&size, &Ty::Int(if most.is_multiple_of(2) { 32 } else { 64 }));
            let source = self.rng.u32(..7);
            let line = if source < 5 {
                let from = self.address(source, most, 1);
                if which == 0 && (source == 3 || source == 0 && self.features.pointers) {
                    self.line(crate::pointers::NEEDS_ADDRESSES);
                }
                self.copy(
                    if source == which || (source, which) == (3, 0) { "memmove" } else { "memcpy" },
                    &to,
                    &from,
                    &size,
                )
            } else {
                let (name, byte) =
                    (format!("@llvm.memset.p{}.{}", [1, 0, 3][which as usize], size.ty), self.operand(&Ty::Int(8)));
                self.declarations.insert(format!("declare void {name}({}, i8, {}, i1)\n", to.ty, size.ty));
                format!("call void {name}({} align {} {}, {byte}, {size}, i1 false)", to.ty, to.align, to.name)
            };
            self.line(line);
        }
        if self.features.pointers && self.one_in(3) {
            let [a, b] = [(); 2].map(|()| self.address(which, 1, 1));
            self.compare_pointers(&a, &b);
        }
        if which != 0 {
            let pointer = self.address(which, 16, 4);
            let part = self.load(&I32.vector(4), &pointer);
            self.output(&part);
        }
    }

    /// Points the cursor, which lives in phis, at another part of the output's region.
    pub fn move_cursor(&mut self) {
        self.cursor = self.address(0, REGION / 2, 8).name;
    }

    /// Through a variable that is only accessed by its own types.
    pub fn through_variable(&mut self, ty: &Ty) -> Val {
        let (whole, variable) = (Ty::Array(2, Box::new(ty.clone())), self.fresh());
        self.prologue.insert(format!("  {variable} = alloca {whole}\n"));
        let initial = self.constant(&whole);
        self.line(format_args!("store {initial}, ptr {variable}"));
        let (mut path, mut inner) = (format!("i32 0, {}", self.index(2)), ty.clone());
        while inner.is_aggregate() && !self.one_in(3) {
            let members = inner.members();
            let field = self.rng.usize(..members.len());
            let index = if let Ty::Array(length, _) = inner { self.index(length) } else { splat(&I32, field) };
            (path, inner) = (format!("{path}, {index}"), members[field].clone());
        }
        let (part, value) =
            (self.named(format_args!("getelementptr {whole}, ptr {variable}, {path}")), self.operand(&inner));
        self.line(format_args!("store {value}, ptr {part}, align 1"));
        let index = self.index(2);
        let element = self.named(format_args!("getelementptr {ty}, ptr {variable}, {index}"));
        self.emit(ty, format_args!("load {ty}, ptr {element}, align 1"))
    }
}
