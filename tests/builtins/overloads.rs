//! Calls every overload that clang's `opencl-c.h` declares.

use std::collections::BTreeSet;

use regex::Regex;

use crate::{clang, support};

/// The header declares one set of overloads with the generic address space and another without.
const CONFIGURATIONS: [&str; 2] =
    ["-cl-ext=+all", "-cl-ext=+all,-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue"];

const VENDORS: [&str; 3] = ["amd_", "arm_", "intel_"];

/// What docs/opencl-builtins.md says that Vulkan lacks, and the overloads with pointers that no kernel can pass on.
const NOT_ON_VULKAN: &str = "^(work_group_[abrs][lnrec]|get_work_dim|get_fence|get_image_channel|ndrange|async|wait_)\
    |event|queue|reserve_id|__private|msaa|read_write.*sampler";
const ONLY_OF_FLOATS: &str = "^(a?(sin|cos|tan)|atan2|cbrt|erf|exp|[lt]gamma|log[12 ]|pow|rootn).*double";

struct Overload {
    result: String,
    name: String,
    params: Vec<String>,
}

impl Overload {
    fn parse(result: &str, name: &str, params: &str) -> Overload {
        let is_qualifier = |word: &str| {
            ["const", "volatile", "unsigned", "read_only", "write_only", "read_write"].contains(&word)
                || word.starts_with("__")
        };
        // A type ends at its last `*`, or else at its first word that is no qualifier.
        let without_name = |param: &str| match param.rfind(['*', '[']) {
            Some(end) if param.ends_with(']') => format!("__private {}*", &param[..end]),
            Some(end) => param[..=end].to_owned(),
            None => {
                let words: Vec<&str> = param.split(' ').collect();
                words[..=words.iter().position(|word| !is_qualifier(word)).unwrap_or(0)].join(" ")
            }
        };
        let params = params.split(',').map(str::trim).filter(|param| !["", "void"].contains(param));
        Overload { result: result.to_owned(), name: name.to_owned(), params: params.map(without_name).collect() }
    }

    fn signature(&self) -> String {
        format!("{} {}", self.name, self.params.join(", "))
    }

    /// The parameters of a function that calls it, and the call. `pass` gives the type of one, and how to use it.
    fn call(&self, pass: impl Fn(&str) -> (String, &'static str)) -> (Vec<String>, String) {
        let (mut declared, mut passed) = (Vec::new(), Vec::new());
        for (index, param) in self.params.iter().enumerate() {
            let (ty, operator) = pass(param);
            let is_cluster_size = self.name.contains("clustered") && index + 1 == self.params.len();
            let is_written_level = self.name.starts_with("write_image") && (index, self.params.len()) == (2, 4);
            declared.push(format!("{ty} p{index}"));
            // spvisel takes only constants for these two.
            passed.push(match (is_cluster_size, is_written_level) {
                (true, _) => "4u".to_owned(),
                (_, true) => "0".to_owned(),
                _ => format!("{operator}p{index}"),
            });
        }
        (declared, format!("{}({})", self.name, passed.join(", ")))
    }

    fn function(&self, number: usize) -> String {
        let (declared, call) = self.call(|param| (param.to_owned(), ""));
        format!("{} call{number}({}) {{ return {call}; }}\n", self.result, declared.join(", "))
    }

    fn kernel(&self, number: usize) -> String {
        let (mut declared, call) = self.call(|param| match param {
            _ if param.contains("image") || param.contains("sampler") || param.contains("__") => (param.to_owned(), ""),
            _ if param.ends_with('*') => (format!("global {param}"), ""),
            _ => (format!("global {param} *"), "*"),
        });
        let has_result = !self.result.ends_with("void");
        declared.push(format!(
            "global {} *out",
            if has_result { self.result.replace("bool", "int") } else { "int".into() }
        ));
        format!(
            "kernel void call{number}({}) {{ {}{call}; }}\n",
            declared.join(", "),
            if has_result { "*out = " } else { "" }
        )
    }
}

fn header_flags(configuration: &str) -> [&str; 5] {
    ["-cl-no-stdinc", "-include", "opencl-c.h", "-Xclang", configuration]
}

fn overloads(configuration: &str) -> Vec<Overload> {
    let header = String::from_utf8(clang("", &[&header_flags(configuration)[..], &["-E", "-P"]].concat())).unwrap();
    let parse = |declaration: &str| {
        let lines = declaration.lines().filter(|line| !line.starts_with('#'));
        let words = lines.flat_map(str::split_whitespace).filter(|word| !word.starts_with("__attribute__"));
        let text = words.collect::<Vec<_>>().join(" ");
        let (head, params) = text.trim_end_matches(')').split_once('(').unwrap();
        let (result, name) = head.trim_end().rsplit_once(' ').unwrap();
        Overload::parse(result, name, params)
    };
    let declarations = header.split(';').filter(|text| text.contains("overloadable"));
    declarations.map(parse).filter(|overload| !VENDORS.iter().any(|vendor| overload.name.starts_with(vendor))).collect()
}

/// Compiles the callers of `batch` as one module.
fn check(configuration: &str, batch: &[Overload], env: Option<&str>) -> Result<(), String> {
    let caller = if env.is_some() { Overload::kernel } else { Overload::function };
    let callers: String = batch.iter().enumerate().map(|(number, overload)| caller(overload, number)).collect();
    let source = format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{callers}");
    let ir = clang(&source, &[&header_flags(configuration)[..], &["-emit-llvm", "-S", "-O0"]].concat());
    let module = support::compile(ir, &["--spirv-ext=khr", "--target-env", env.unwrap_or("opencl3.0")])?;
    support::validate(&module, env)?;
    let text = support::disassemble(&module)?;
    let imports: Vec<&str> =
        text.lines().filter(|line| line.ends_with(" Import") && !line.contains("__spirv_BuiltIn")).collect();
    if imports.is_empty() { Ok(()) } else { Err(imports.join("\n")) }
}

#[test]
#[ignore = "needs clang-22 and SPIRV-Tools"]
fn every_overload_gives_a_valid_module_with_no_import() {
    let mut seen = BTreeSet::new();
    let all = CONFIGURATIONS.map(|configuration| {
        let mut declared = overloads(configuration);
        declared.retain(|overload| seen.insert(overload.signature()));
        (configuration, declared)
    });
    println!("{} overloads", seen.len());
    assert!(seen.len() > 13_000, "only {} overloads were found", seen.len());
    let batches: Vec<_> =
        all.iter().flat_map(|(flag, list)| list.chunks(3200).map(move |batch| (*flag, batch))).collect();
    support::check_all(&batches, |&(configuration, batch)| check(configuration, batch, None));
}

/// Every 17th, unless `EVERY` gives another step.
#[test]
#[ignore = "needs clang-22 and SPIRV-Tools"]
fn overloads_are_valid_on_vulkan() {
    let lacking = Regex::new(&format!("{NOT_ON_VULKAN}|{ONLY_OF_FLOATS}")).unwrap();
    let step = std::env::var("EVERY").map_or(17, |step| step.parse().unwrap());
    let offered = overloads(CONFIGURATIONS[0]).into_iter().filter(|overload| !lacking.is_match(&overload.signature()));
    let sample: Vec<Overload> = offered.step_by(step).collect();
    println!("{} overloads", sample.len());
    let batches: Vec<_> = sample.chunks(200).collect();
    support::check_all(&batches, |batch| check(CONFIGURATIONS[0], batch, Some("vulkan1.3")));
}
