//! The phase boundaries of [modularity BP](crate::modularity) along β.
//!
//! Every β meets the same graphs, so each graph has boundaries of its own, which are averaged.

use super::Estimate;
use crate::mean_and_sem;

/// A step of β above this fraction of β places no boundary, since the error would be mostly the step.
const COARSE: f64 = 0.15;

/// One run on one graph. A graph's runs are in order of rising |β|.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// β
    pub beta: f64,
    /// Whether BP converged.
    pub converged: bool,
    /// Whether that was to a state of retrieval.
    pub is_retrieval: bool,
}

/// The step of β from the last uniform run to the first of a stretch of retrieval. Runs beside the
/// boundary may be too slow to converge, and a lone retrieval among glassy runs is chance.
pub fn retrieval_step(runs: &[Run]) -> Option<[f64; 2]> {
    let first = runs.windows(2).position(|pair| pair[0].is_retrieval && pair[1].is_retrieval)?;
    let hot = runs[..first].iter().rfind(|run| run.converged && !run.is_retrieval)?;
    Some([hot.beta, runs[first].beta])
}

/// The step after which most runs fail to converge: that which leaves the fewest on the wrong side.
pub fn spin_glass_step(runs: &[Run]) -> Option<[f64; 2]> {
    let misplaced =
        |k: usize| runs.iter().enumerate().filter(|&(j, run)| run.converged != (j < k)).count();
    let first = (0..=runs.len()).min_by_key(|&k| misplaced(k))?;
    Some([runs.get(first.checked_sub(1)?)?.beta, runs.get(first)?.beta])
}

/// The boundary that graphs of so many `nodes` cross in these `steps`, unless they are too few or too
/// coarse. Its error covers their scatter, the step of β, and the n^(−1/3) blur of a finite graph.
pub fn boundary(steps: &[[f64; 2]], nodes: f64) -> Option<Estimate> {
    let middles = Vec::from_iter(steps.iter().map(|[hot, cold]| hot.midpoint(*cold)));
    let (value, sem) = mean_and_sem(&middles)?;
    let width =
        steps.iter().map(|[hot, cold]| (cold - hot).abs()).sum::<f64>() / steps.len() as f64;
    let error = sem?.hypot(width / 12f64.sqrt()).hypot(value / nodes.cbrt() / 2.0);
    (width <= COARSE * value.abs()).then_some(Estimate { value, error })
}
