//! Kernels that apply every operation to one type, with inputs at the edges of its range.

use std::fmt::Write;

/// How many work-items run, each on its own three operands.
pub const ROWS: usize = 24;

/// A scalar or vector type of LLVM IR.
#[derive(Clone, Copy)]
pub struct Shape {
    element: &'static str,
    bits: usize,
    /// 0 for a scalar.
    lanes: usize,
}

impl Shape {
    /// From `i24`, `half` or `5xfloat`.
    pub fn parse(text: &str) -> Shape {
        let (lanes, element) = text.split_once('x').map_or((0, text), |(lanes, rest)| (lanes.parse().unwrap(), rest));
        let float = [("bfloat", 16), ("half", 16), ("float", 32), ("double", 64)].into_iter().find(|f| f.0 == element);
        let (element, bits) = float.unwrap_or_else(|| ("", element[1..].parse().unwrap()));
        Shape { element, bits, lanes }
    }

    fn with(self, element: &str) -> Shape {
        Shape { lanes: self.lanes, ..Shape::parse(element) }
    }

    fn int(self, bits: usize) -> Shape {
        Shape { element: "", bits, ..self }
    }

    fn scalar(self) -> Shape {
        Shape { lanes: 0, ..self }
    }

    fn total_bits(self) -> usize {
        self.bits * self.lanes.max(1)
    }

    /// Room for one value in a buffer, and some bytes that nothing may touch.
    fn slot(self) -> usize {
        (self.total_bits() / 8 + 1).next_multiple_of(8)
    }

    fn constant(self, value: &str) -> String {
        if self.lanes == 0 { value.to_owned() } else { format!("splat ({} {value})", self.scalar()) }
    }

    /// As in the name of an intrinsic.
    fn suffix(self) -> String {
        let lanes = if self.lanes == 0 { String::new() } else { format!("v{}", self.lanes) };
        let kind = [("", "i"), ("bfloat", "bf")].iter().find(|kind| kind.0 == self.element).map_or("f", |kind| kind.1);
        format!("{lanes}{kind}{}", self.bits)
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.lanes, self.element) {
            (0, "") => write!(f, "i{}", self.bits),
            (0, name) => f.write_str(name),
            (lanes, _) => write!(f, "<{lanes} x {}>", self.scalar()),
        }
    }
}

/// The kernel `k(in, out)`.
pub struct Program {
    pub source: String,
    pub input: Vec<u8>,
    /// For each result, what computes it and where it ends in a row of the output.
    pub results: Vec<(String, usize)>,
}

impl Program {
    pub fn row_size(&self) -> usize {
        self.results.last().map_or(0, |result| result.1)
    }

    pub fn blank_output(&self) -> Vec<u8> {
        vec![0xAA; ROWS * self.row_size()]
    }

    /// Names the results that differ.
    pub fn compare(&self, got: &[u8], want: &[u8]) -> Result<(), String> {
        let (mut report, mut start) = (String::new(), 0);
        for (what, end) in &self.results {
            let cell = |bytes: &[u8], row: usize| bytes[row * self.row_size()..][start..*end].to_vec();
            if let Some(row) = (0..ROWS).find(|&row| cell(got, row) != cell(want, row)) {
                let input = self.input.chunks(self.input.len() / ROWS).nth(row).unwrap();
                let (got, want) = (cell(got, row), cell(want, row));
                writeln!(report, "{what}\n  on {input:02x?}\n  is {got:02x?}\n  not {want:02x?}").unwrap();
            }
            start = *end;
        }
        if report.is_empty() { Ok(()) } else { Err(report) }
    }
}

#[derive(Default)]
struct Writer {
    body: String,
    declarations: std::collections::BTreeSet<String>,
    count: usize,
    results: Vec<(String, usize)>,
}

impl Writer {
    fn value(&mut self, instruction: String) -> String {
        self.count += 1;
        writeln!(self.body, "  %v{} = {instruction}", self.count).unwrap();
        format!("%v{}", self.count)
    }

    /// The text of a call of an intrinsic.
    fn call(&mut self, result: impl std::fmt::Display, name: &str, arguments: &[(Shape, &str)]) -> String {
        let types: Vec<_> = arguments.iter().map(|(ty, _)| ty.to_string()).collect();
        self.declarations.insert(format!("declare {result} @llvm.{name}({})", types.join(", ")));
        let arguments: Vec<_> = arguments.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        format!("call {result} @llvm.{name}({})", arguments.join(", "))
    }

    /// Stores the result of `instruction`, with one NaN for all, and zeros up to a whole byte.
    fn check(&mut self, ty: Shape, instruction: String) {
        let (mut value, mut stored) = (self.value(instruction.clone()), ty);
        if !ty.element.is_empty() {
            let is_nan = self.value(format!("fcmp uno {ty} {value}, {value}"));
            let bits = self.value(format!("bitcast {ty} {value} to {}", ty.int(ty.bits)));
            stored = ty.int(ty.bits);
            value = self.value(format!(
                "select {} {is_nan}, {stored} {}, {stored} {bits}",
                ty.int(1),
                stored.constant("-1")
            ));
        }
        if !ty.total_bits().is_multiple_of(8) {
            let packed = self.value(format!("bitcast {stored} {value} to i{}", ty.total_bits()));
            stored = ty.scalar().int(ty.total_bits().next_multiple_of(8));
            value = self.value(format!("zext i{} {packed} to {stored}", ty.total_bits()));
        }
        let start = self.results.last().map_or(0, |result| result.1);
        let place = self.value(format!("getelementptr i8, ptr addrspace(1) %out, i64 {start}"));
        writeln!(self.body, "  store {stored} {value}, ptr addrspace(1) {place}, align 8").unwrap();
        self.results.push((instruction, start + ty.slot()));
    }

    fn check_call(&mut self, ty: Shape, name: &str, arguments: &[(Shape, &str)]) {
        let call = self.call(ty, name, arguments);
        self.check(ty, call);
    }

    fn check_pair(&mut self, members: [Shape; 2], name: &str, arguments: &[(Shape, &str)]) {
        let pair = format!("{{ {}, {} }}", members[0], members[1]);
        let call = self.call(&pair, name, arguments);
        let both = self.value(call);
        for (index, member) in members.into_iter().enumerate() {
            self.check(member, format!("extractvalue {pair} {both}, {index} ; {name}"));
        }
    }

    fn load_operands(&mut self, ty: Shape) {
        let (bits, bytes) = (ty.total_bits(), ty.total_bits().next_multiple_of(8));
        for (index, name) in ["%a", "%b", "%c"].into_iter().enumerate() {
            let place = self.value(format!("getelementptr i8, ptr addrspace(1) %in, i64 {}", index * ty.slot()));
            let mut instruction = format!("load {ty}, ptr addrspace(1) {place}, align 8");
            if bits != bytes {
                let whole = self.value(format!("load i{bytes}, ptr addrspace(1) {place}, align 8"));
                instruction =
                    format!("bitcast i{bits} {} to {ty}", self.value(format!("trunc i{bytes} {whole} to i{bits}")));
            }
            writeln!(self.body, "  {name} = {instruction}").unwrap();
        }
    }

    fn integer_operations(&mut self, ty: Shape) {
        let (suffix, bools, zero) = (ty.suffix(), ty.int(1), "zeroinitializer");
        let (a, b, c, no) = ((ty, "%a"), (ty, "%b"), (ty, "%c"), (Shape::parse("i1"), "false"));
        for op in ["add", "sub", "mul", "and", "or", "xor"] {
            self.check(ty, format!("{op} {ty} %a, %b"));
        }
        for relation in ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] {
            self.check(bools, format!("icmp {relation} {ty} %a, %b"));
        }
        let distance = self.value(format!("urem {ty} %c, {}", ty.constant(&ty.bits.to_string())));
        for op in ["shl", "lshr", "ashr"] {
            self.check(ty, format!("{op} {ty} %a, {distance}"));
            for known in [ty.bits / 3, ty.bits / 2, ty.bits - 1] {
                self.check(ty, format!("{op} {ty} %a, {}", ty.constant(&known.to_string())));
            }
        }
        if ty.bits > 2 {
            // Neither 0 nor -1.
            let next = self.value(format!("add {ty} %b, {}", ty.constant("1")));
            let is_bad = self.value(format!("icmp ult {ty} {next}, {}", ty.constant("2")));
            let divisor = self.value(format!("select {bools} {is_bad}, {ty} {}, {ty} %b", ty.constant("3")));
            for op in ["udiv", "sdiv", "urem", "srem"] {
                self.check(ty, format!("{op} {ty} %a, {divisor}"));
            }
        }
        for name in ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"] {
            self.check_call(ty, &format!("{name}.{suffix}"), &[a, b]);
        }
        for name in ["sshl.sat", "ushl.sat"] {
            self.check_call(ty, &format!("{name}.{suffix}"), &[a, (ty, &distance)]);
        }
        for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
            self.check_pair([ty, bools], &format!("{name}.with.overflow.{suffix}"), &[a, b]);
        }
        for name in ["fshl", "fshr"] {
            self.check_call(ty, &format!("{name}.{suffix}"), &[a, b, c]);
        }
        for name in ["abs", "ctlz", "cttz"] {
            self.check_call(ty, &format!("{name}.{suffix}"), &[a, no]);
        }
        for name in
            ["ctpop", "bitreverse", "bswap"].into_iter().filter(|&name| name != "bswap" || ty.bits.is_multiple_of(16))
        {
            self.check_call(ty, &format!("{name}.{suffix}"), &[a]);
        }
        for (name, result) in [("scmp", ty.int(2)), ("ucmp", ty.int(32))] {
            self.check_call(result, &format!("{name}.{}.{suffix}", result.suffix()), &[a, b]);
        }
        for other in [1, 7, 16, 33, 64, 100, 128].map(|bits| ty.int(bits)) {
            let casts: &[_] = if other.bits > ty.bits { &["zext", "sext"] } else { &["trunc"] };
            for cast in casts.iter().filter(|_| other.bits != ty.bits) {
                self.check(other, format!("{cast} {ty} %a to {other}"));
            }
        }
        for float in [ty.with("float"), ty.with("double")] {
            // LLVM's own conversion of wider integers is wrong where the float overflows.
            for cast in ["sitofp", "uitofp"].into_iter().filter(|_| ty.bits <= 128 || float.bits == 64) {
                self.check(float, format!("{cast} {ty} %a to {float}"));
            }
        }
        if ty.lanes > 0 {
            for name in ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"] {
                self.check_call(ty.scalar(), &format!("vector.reduce.{name}.{suffix}"), &[a]);
            }
        }
        let less = self.value(format!("icmp slt {ty} %c, {zero}"));
        self.check(ty, format!("select {bools} {less}, {ty} %a, {ty} %b"));
    }

    fn float_operations(&mut self, ty: Shape) {
        let (suffix, bools, word) = (ty.suffix(), ty.int(1), Shape::parse("i32"));
        let (a, b) = ((ty, "%a"), (ty, "%b"));
        for op in ["fadd", "fsub", "frem"] {
            self.check(ty, format!("{op} {ty} %a, %b"));
        }
        for relation in ["oeq", "one", "olt", "uge", "ord", "une"] {
            self.check(bools, format!("fcmp {relation} {ty} %a, %b"));
        }
        for name in ["minimum", "maximum", "minimumnum", "maximumnum", "copysign"] {
            self.check_call(ty, &format!("{name}.{suffix}"), &[a, b]);
        }
        for name in ["fabs", "round", "trunc"] {
            self.check_call(ty, &format!("{name}.{suffix}"), &[a]);
        }
        for classes in ["0", "3", "516", "504", "96", "264", "144", "60", "963", "341", "682", "1023"] {
            self.check_call(bools, &format!("is.fpclass.{suffix}"), &[a, (word, classes)]);
        }
        for result in [1, 5, 32, 48, 64, 100, 128].map(|bits| ty.int(bits)) {
            for name in ["fptosi", "fptoui"] {
                self.check_call(result, &format!("{name}.sat.{}.{suffix}", result.suffix()), &[a]);
            }
        }
        let raw = self.value(format!("bitcast {ty} %c to {}", ty.int(ty.bits)));
        let small = self.value(format!("trunc {} {raw} to {}", ty.int(ty.bits), ty.int(5)));
        let exponent = self.value(format!("sext {} {small} to {}", ty.int(5), ty.int(32)));
        self.check_call(ty, &format!("ldexp.{suffix}.{}", ty.int(32).suffix()), &[a, (ty.int(32), &exponent)]);
        // The exponent of an infinity or a NaN is unspecified.
        let is_finite = self.call(bools, &format!("is.fpclass.{suffix}"), &[a, (word, "504")]);
        let is_finite = self.value(is_finite);
        let finite = self.value(format!("select {bools} {is_finite}, {ty} %a, {ty} zeroinitializer"));
        self.check_pair([ty, ty.int(32)], &format!("frexp.{suffix}.{}", ty.int(32).suffix()), &[(ty, &finite)]);
        if ty.lanes > 0 {
            for name in ["fminimum", "fmaximum"] {
                self.check_call(ty.scalar(), &format!("vector.reduce.{name}.{suffix}"), &[a]);
            }
            self.check_call(ty.scalar(), &format!("vector.reduce.fadd.{suffix}"), &[(ty.scalar(), "1.0"), a]);
        }
    }

    /// What moves a value without computing: lanes, casts, memory, aggregates, calls and a loop.
    fn moves(&mut self, ty: Shape) {
        let total = ty.total_bits();
        for bits in [1, 3, 8, 32, total].into_iter().filter(|bits| total.is_multiple_of(*bits) && total / bits <= 48) {
            let other = Shape { element: "", bits, lanes: if bits == total { 0 } else { total / bits } };
            let cast = self.value(format!("bitcast {ty} %a to {other}"));
            self.check(other, format!("xor {other} {cast}, {}", other.constant("1")));
        }
        if ty.lanes > 0 {
            let (lane, index) = (ty.scalar(), self.value(format!("urem i64 %id, {}", ty.lanes)));
            let picked = self.value(format!("extractelement {ty} %b, i64 {index}"));
            self.check(ty, format!("insertelement {ty} %a, {lane} {picked}, i32 {}", ty.lanes - 1));
            let last = self.value(format!("extractelement {ty} %c, i32 {}", ty.lanes - 1));
            self.check(ty, format!("insertelement {ty} %a, {lane} {last}, i64 {index}"));
            for lanes in [1, 4, 7] {
                let mask: Vec<_> = (0..lanes).map(|lane| format!("i32 {}", (lane * 5 + 1) % (2 * ty.lanes))).collect();
                let mask = format!("<{lanes} x i32> <{}>", mask.join(", "));
                self.check(Shape { lanes, ..ty }, format!("shufflevector {ty} %a, {ty} %b, {mask}"));
            }
        }
        let pair = format!("{{ i1, [2 x {ty}], [0 x i8], i16 }}");
        self.declarations.insert(format!(
            "define internal spir_func {pair} @swap({pair} %p, {ty} %x) noinline {{
  %first = extractvalue {pair} %p, 1, 0
  %q = insertvalue {pair} %p, {ty} %first, 1, 1
  %r = insertvalue {pair} %q, {ty} %x, 1, 0
  ret {pair} %r
}}"
        ));
        writeln!(
            self.body,
            "  %start = insertvalue {pair} zeroinitializer, {ty} %a, 1, 0
  store {pair} %start, ptr %cell
  br label %loop
loop:
  %turn = phi i64 [ 0, %entry ], [ %next, %loop ]
  %carried = phi {ty} [ %b, %entry ], [ %second, %loop ]
  %state = load {pair}, ptr %cell
  %swapped = call spir_func {pair} @swap({pair} %state, {ty} %carried)
  %is_odd = trunc i64 %turn to i1
  %kept = select i1 %is_odd, {pair} %state, {pair} %swapped
  store {pair} %kept, ptr %cell
  %second_at = getelementptr {pair}, ptr %cell, i64 0, i32 1, i64 1
  %second = load {ty}, ptr %second_at
  %next = add i64 %turn, 1
  %again = icmp ult i64 %turn, %id
  br i1 %again, label %loop, label %done
done:"
        )
        .unwrap();
        self.check(ty, format!("freeze {ty} %carried"));
        self.check(ty, format!("extractvalue {pair} %kept, 1, 0"));
    }
}

/// The bits of one lane, lowest first.
fn edge_value(ty: Shape, random: &mut fastrand::Rng) -> Vec<bool> {
    if ty.element.is_empty() {
        let (kind, cut) = (random.u8(..8), random.usize(..ty.bits));
        let bit = |bit: usize| match kind {
            0 => false,
            1 => true,
            2 => bit + 1 == ty.bits,
            3 => bit + 1 < ty.bits,
            4 => bit <= cut && random.bool(),
            5 => bit > cut || random.bool(),
            _ => random.bool(),
        };
        return (0..ty.bits).map(bit).collect();
    }
    let edges = [0.0, 0.5, 0.499_999_97, 1.0, 2.5, 16.0, 2_147_483_648.0, 2f64.powi(127), f64::INFINITY, f64::NAN];
    let any = (1.0 + random.f64()) * 2f64.powi(random.i32(-3..if ty.element == "half" { 14 } else { 110 }));
    let value =
        if random.bool() { any } else { edges[random.usize(..edges.len())] } * if random.bool() { -1.0 } else { 1.0 };
    let bits = match ty.element {
        "bfloat" => half::bf16::from_f64(value).to_bits().into(),
        "half" => half::f16::from_f64(value).to_bits().into(),
        "float" => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    };
    (0..ty.bits).map(|bit| bits >> bit & 1 != 0).collect()
}

pub fn program(ty: Shape) -> Program {
    let mut writer = Writer::default();
    writer.load_operands(ty);
    if ty.element.is_empty() {
        writer.integer_operations(ty)
    } else {
        writer.float_operations(ty)
    }
    writer.moves(ty);
    let Writer { body, declarations, results, .. } = writer;
    let (in_row, out_row) = (3 * ty.slot(), results.last().unwrap().1);
    let source = format!(
        "target triple = \"spirv64-unknown-unknown\"
declare spir_func i64 @_Z13get_global_idj(i32)
{}
define spir_kernel void @k(ptr addrspace(1) %inputs, ptr addrspace(1) %outputs) {{
entry:
  %cell = alloca {{ i1, [2 x {ty}], [0 x i8], i16 }}
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %in = getelementptr [{in_row} x i8], ptr addrspace(1) %inputs, i64 %id
  %out = getelementptr [{out_row} x i8], ptr addrspace(1) %outputs, i64 %id
{body}  ret void
}}
",
        Vec::from_iter(declarations).join("\n")
    );
    let (mut random, mut input) = (fastrand::Rng::with_seed(1), vec![0; ROWS * in_row]);
    for slot in input.chunks_mut(ty.slot()) {
        for (position, bit) in (0..ty.lanes.max(1)).flat_map(|_| edge_value(ty, &mut random)).enumerate() {
            slot[position / 8] |= u8::from(bit) << (position % 8);
        }
    }
    Program { source, input, results }
}
