//! Each stage alone, and the whole way from the Builder to words, for both APIs.

mod programs;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use spvisel::{Compiler, Options, Stage};

fn stages(criterion: &mut Criterion) {
    let text = programs::as_llvm_ir();
    for env in ["opencl3.0", "vulkan1.3"] {
        let compiler = Compiler::new(Options::new().target_env(env)).unwrap();
        let mut module = compiler.read("bench.ll", text.as_str()).unwrap();
        let mut group = criterion.benchmark_group(env);
        group.throughput(Throughput::Elements(module.instruction_count() as u64));

        group.bench_function("read", |bencher| bencher.iter(|| compiler.read("bench.ll", text.as_str()).unwrap()));
        for &stage in &Stage::ALL[1..] {
            group.bench_function(stage.name(), |bencher| {
                let run = |module: &mut _| compiler.run_until(module, stage).unwrap();
                bencher.iter_batched_ref(|| module.clone(), run, BatchSize::LargeInput);
            });
            compiler.run_until(&mut module, stage).unwrap();
        }
        group.bench_function("print", |bencher| {
            bencher.iter_batched(|| module.clone(), |module| compiler.compile(module).unwrap(), BatchSize::LargeInput);
        });
        group.bench_function("builder to words", |bencher| {
            bencher.iter(|| compiler.compile(programs::with_spvisel()).unwrap().into_words());
        });
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
