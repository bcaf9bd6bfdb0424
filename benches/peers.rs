//! From the Builder to words, beside naga's SPIR-V back end and rspirv's Builder.
//!
//! The contestants take turns and each keeps its least time, so a noisy machine treats all alike. naga's time is its
//! back end's alone: its module is parsed and validated beforehand, while spvisel's is built and checked on the clock.

mod programs;

use std::hint::black_box;
use std::time::{Duration, Instant};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use spvisel::{Compiler, Options};

const ROUNDS: usize = 200;

type Contestant<'a> = (&'a str, Box<dyn FnMut() -> Vec<u32> + 'a>);

fn spvisel_for(env: &str) -> Box<dyn FnMut() -> Vec<u32>> {
    let compiler = Compiler::new(Options::new().target_env(env)).unwrap();
    Box::new(move || compiler.compile(programs::with_spvisel()).unwrap().into_words())
}

fn main() {
    let module = naga::front::wgsl::parse_str(&programs::as_wgsl()).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    let options = spv::Options { flags: spv::WriterFlags::empty(), lang_version: (1, 3), ..spv::Options::default() };
    let mut writer = spv::Writer::new(&options).unwrap();
    let with_naga = || {
        let mut words = Vec::new();
        writer.write(&module, &info, None, &None, &mut words).unwrap();
        words
    };
    let mut contestants: [Contestant; 4] = [
        ("naga", Box::new(with_naga)),
        ("rspirv", Box::new(|| programs::with_rspirv().unwrap())),
        ("spvisel, OpenCL", spvisel_for("opencl3.0")),
        ("spvisel, Vulkan", spvisel_for("vulkan1.3")),
    ];

    let mut least = [Duration::MAX; 4];
    for _ in 0..ROUNDS {
        for ((_, run), least) in contestants.iter_mut().zip(&mut least) {
            let start = Instant::now();
            black_box(run());
            *least = start.elapsed().min(*least);
        }
    }

    println!("{:18}{:>14}{:>10}{:>12}{:>10}", "", "instructions", "ms", "million/s", "of naga");
    let mut naga_rate = None;
    for ((name, run), time) in contestants.iter_mut().zip(least) {
        let (count, seconds) = (programs::instruction_count(&run()), time.as_secs_f64());
        let rate = count as f64 / seconds;
        let share = rate / *naga_rate.get_or_insert(rate);
        println!("{name:18}{count:14}{:10.2}{:12.2}{share:10.2}", seconds * 1e3, rate / 1e6);
    }
}
