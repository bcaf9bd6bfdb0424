//! Cases: small `.ll`, `.mir` and `.hlsl` inputs that state their own right answer in comment lines.
//!
//! | Line | Meaning |
//! |---|---|
//! | `flags: FLAGS` | more compiler flags |
//! | `profile: vs_6_0` | HLSL only; the default is `cs_6_5` |
//! | `portable: yes` | a kernel that must also work on Vulkan; `portable: vulkan` is for Vulkan alone |
//! | `pending: opencl vulkan` | it fails on these APIs today |
//! | `driver: yes` | the interpreter may decline it, for its images, subgroups or `printf` |
//! | `repacked: yes` | its buffers are packed as HLSL packs them, so the interpreter runs it from `legalize` on |
//! | `run: ENTRY global=8,2 local=4,1` | one launch; the lines up to the next `run` are its arguments |
//! | `in: i32 1 2 3` | a buffer |
//! | `out: f32 0.5 nan ulp=2` | a buffer and what it must hold afterwards (`ulp=` and `abs=` are optional) |
//! | `inout: u32 1 2 -> 3 4` | a buffer before and after |
//! | `value: i32 7` | an argument passed by value |
//! | `local: f32 64` | work-group memory of that many elements |
//! | `has: REGEX`, `lacks: REGEX` | must or must not match the output of `spirv-dis` |
//! | `error: REGEX` | the compiler must exit 1 with a message that matches |
//! | `reflects: REGEX` | must match the JSON of `--reflect` |
//!
//! `tests/conformance/check cases` runs the same files. It alone takes the pending ones, OpenCL C, and arguments that
//! are null or hold addresses.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use spvisel::Options;

use super::launch::{Arg, Launch};
use super::numbers::{Element, Tolerance};

/// Fills output buffers, so that a missing store never looks like a zero.
const UNWRITTEN: u8 = 0xA5;

/// One case file.
#[derive(Clone, Debug)]
pub struct Case {
    pub path: PathBuf,
    /// The path under `tests/cases`.
    pub name: String,
    pub source: String,
    /// The launches, with their arguments as they are beforehand.
    pub launches: Vec<Launch>,
    expectations: Vec<Expectation>,
}

#[derive(Clone, Debug)]
struct Expectation {
    launch: usize,
    argument: usize,
    element: Element,
    bytes: Vec<u8>,
    tolerance: Tolerance,
}

/// The path, name and text of each case whose name matches the regular expression in the variable `CASE`, if it is set.
fn files() -> Vec<(PathBuf, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let only = Regex::new(&std::env::var("CASE").unwrap_or_default()).unwrap();
    let mut unvisited = vec![root.clone()];
    let mut files = Vec::new();
    while let Some(path) = unvisited.pop() {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        if path.is_dir() {
            unvisited.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if [".ll", ".mir", ".hlsl", ".cl"].iter().any(|suffix| name.ends_with(suffix)) && only.is_match(&name) {
            let source = fs::read_to_string(&path).unwrap();
            files.push((path, name, source));
        }
    }
    assert!(!files.is_empty(), "no case matches `{only}`");
    files.sort_by(|a, b| a.1.cmp(&b.1));
    files
}

/// Why only `tests/conformance/check` runs this case, if that is so.
fn why_left(name: &str, source: &str) -> Option<&'static str> {
    let needs_a_host = |(key, text): (&str, &str)| match key {
        "null" | "reached" => true,
        "in" | "inout" | "value" => text.contains('&'),
        _ => false,
    };
    if directives(source).any(|(key, _)| key == "pending") {
        Some("pending")
    } else if name.ends_with(".cl") {
        Some("OpenCL C")
    } else {
        directives(source).any(needs_a_host).then_some("needs more of its host")
    }
}

/// The cases that the tests run, of those that `CASE` selects.
pub fn all() -> Vec<Case> {
    let taken = files().into_iter().filter(|(_, name, source)| why_left(name, source).is_none());
    taken.map(|(path, name, source)| Case::read(path, name, source)).collect()
}

/// The name of each other case, and the reason.
pub fn left_to_check() -> Vec<(String, &'static str)> {
    files().into_iter().filter_map(|(_, name, source)| why_left(&name, &source).map(|why| (name, why))).collect()
}

fn directives(source: &str) -> impl Iterator<Item = (&str, &str)> {
    let comments = source.lines().filter_map(|line| line.strip_prefix("; ").or_else(|| line.strip_prefix("// ")));
    comments.filter_map(|comment| comment.split_once(": ")).map(|(key, text)| (key, text.trim()))
}

impl Case {
    pub fn read(path: PathBuf, name: String, source: String) -> Self {
        let mut case = Case { path, name, source: source.clone(), launches: Vec::new(), expectations: Vec::new() };
        for (key, text) in directives(&source) {
            let (settings, words): (Vec<_>, Vec<_>) = text.split_whitespace().partition(|word| word.contains('='));
            let setting = |name: &str| settings.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
            let sizes = |list: &str| list.split_terminator(',').map(|size| size.parse().unwrap()).collect::<Vec<_>>();
            let bound = |name| setting(name).map_or(0.0, |bound| bound.parse().unwrap());
            match key {
                "run" => case.launches.push(
                    Launch::new(words[0], &sizes(setting("global").unwrap_or("1")), Vec::new())
                        .with_local(&sizes(setting("local").unwrap_or(""))),
                ),
                "in" | "out" | "inout" | "value" | "local" => {
                    let tolerance = Tolerance { ulp: bound("ulp"), absolute: bound("abs") };
                    case.add_argument(key, Element::named(words[0]), &words[1..], tolerance);
                }
                _ => {}
            }
        }
        case
    }

    fn add_argument(&mut self, role: &str, element: Element, words: &[&str], tolerance: Tolerance) {
        let mut halves = words.split(|&word| word == "->").map(|half| element.encode(half));
        let before = halves.next().unwrap();
        let (arg, after) = match role {
            "local" => (Arg::Local(element.size * words[0].parse::<usize>().unwrap()), None),
            "value" => (Arg::Value(before), None),
            "out" => (Arg::Buffer(vec![UNWRITTEN; before.len()]), Some(before)),
            _ => (Arg::Buffer(before), halves.next()),
        };
        let launch = self.launches.len() - 1;
        let argument = self.launches[launch].args.len();
        self.launches[launch].args.push(arg);
        self.expectations.extend(after.map(|bytes| Expectation { launch, argument, element, bytes, tolerance }));
    }

    /// The text of every line with this key, such as `has`.
    pub fn says<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        directives(&self.source).filter(move |&(found, _)| found == key).map(|(_, text)| text)
    }

    /// The compiler flags that the case asks for.
    pub fn flags(&self) -> Vec<&str> {
        let implied = self.says("portable").filter(|&api| api == "vulkan").map(|_| "--target-env vulkan1.3");
        self.says("flags").chain(implied).flat_map(str::split_whitespace).collect()
    }

    /// The same flags, for the library.
    pub fn options(&self) -> Options {
        let mut words = self.flags().into_iter().flat_map(|flag| flag.split('='));
        let mut options = Options::new();
        while let Some(flag) = words.next() {
            options = match flag.trim_start_matches('-') {
                "target-env" => options.target_env(words.next().unwrap()),
                "mtriple" => options.triple(words.next().unwrap()),
                "spirv-max-version" => options.max_version(words.next().unwrap()),
                "device-profile" => options.device_profile(words.next().unwrap()),
                "spirv-ext" => options.extensions(words.next().unwrap()),
                "spirv-preserve-auxdata" => options.auxdata(true),
                "spv-emit-nonsemantic-debug-info" => options.debug_info(true),
                "device-addresses" => options.device_addresses(true),
                "library" => options.library(true),
                "O0" => options.optimize(false),
                _ => panic!("{}: `{flag}` has no option", self.name),
            };
        }
        options
    }

    pub fn is_hlsl(&self) -> bool {
        self.name.ends_with(".hlsl")
    }

    pub fn is_portable(&self) -> bool {
        self.says("portable").any(|api| api == "yes")
    }

    /// Whether the compiler must refuse the input.
    pub fn is_error(&self) -> bool {
        self.says("error").next().is_some()
    }

    /// The Vulkan environment that the flags or the input name; `None` for an OpenCL kernel.
    pub fn vulkan_env(&self) -> Option<&str> {
        let target = self.source.lines().filter(|line| line.starts_with("target "));
        let named = self.flags().into_iter().chain(target).find_map(|line| Some(&line[line.find("vulkan")?..]));
        let versioned = named.and_then(|rest| rest.get(..9)).filter(|env| env.starts_with("vulkan1."));
        versioned.or((named.is_some() || self.is_hlsl()).then_some("vulkan1.3"))
    }

    /// Compares the arguments that `launches` were left with against the case's answers.
    pub fn check(&self, launches: &[Launch]) -> Result<(), String> {
        self.expectations.iter().try_for_each(|Expectation { launch, argument, element, bytes, tolerance }| {
            let difference = element.compare(launches[*launch].args[*argument].bytes(), bytes, *tolerance);
            difference.map_err(|difference| format!("launch {launch}, argument {argument}: {difference}"))
        })
    }
}
