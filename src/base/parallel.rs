//! The one place that knows about threads.

use crate::base::Result;

/// Below this many instructions, threads cost more than they save.
const LEAST_INSTRUCTIONS: usize = 50_000;
/// A smaller function is mostly allocated and interned, in which threads wait for one another.
const LEAST_OF_FUNCTION: usize = 32;

/// Whether threads pay for functions with about these numbers of instructions.
pub fn pays(sizes: impl Iterator<Item = usize>) -> bool {
    let large = sizes.filter(|&size| size >= LEAST_OF_FUNCTION);
    let (count, total) = large.fold((0, 0), |(count, total), size| (count + 1, total + size));
    count > 1 && total >= LEAST_INSTRUCTIONS
}

/// Maps `items` in order, on the current thread pool if `threads`, with scratch memory for each run of items.
///
/// Of several errors the first in order is returned, so the outcome does not depend on the number of threads.
pub fn try_map<T: Send, R: Send, S: Default>(
    threads: bool,
    items: &mut [T],
    work: impl Fn(&mut S, usize, &mut T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let run = |first: usize, items: &mut [T]| -> Result<Vec<R>> {
        let mut scratch = S::default();
        let mut results = Vec::with_capacity(items.len());
        for (item, index) in items.iter_mut().zip(first..) {
            results.push(work(&mut scratch, index, item)?);
        }
        Ok(results)
    };
    match threads {
        #[cfg(feature = "parallel")]
        true => {
            use rayon::prelude::*;
            const RUNS_PER_THREAD: usize = 8;
            let length = items.len().div_ceil(RUNS_PER_THREAD * rayon::current_num_threads()).max(1);
            let runs: Vec<_> =
                items.par_chunks_mut(length).enumerate().map(|(n, items)| run(n * length, items)).collect();
            runs.into_iter().try_fold(Vec::new(), |mut all, run| {
                all.extend(run?);
                Ok(all)
            })
        }
        _ => run(0, items),
    }
}
