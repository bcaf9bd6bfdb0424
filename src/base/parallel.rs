//! The one place that knows about threads.

use crate::base::Result;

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
