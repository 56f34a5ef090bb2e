//! How large a sweep may be. One that is larger is refused before any work.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::error::BadInput;
use crate::key::Axis;
use crate::models::NODES;
use crate::spec::{REPLICATES, Spec};
use crate::sweep::Case;

/// Rows of `summary.csv`.
pub const MAX_CASES: usize = 1_000_000;

/// Rows of `runs.csv`.
pub const MAX_JOBS: usize = 10_000_000;

/// Arcs are counted in 32 bits, with room for the scatter of a sample and for padding.
const MAX_ARCS: f64 = 4e9;

/// The bytes that this process may use: the machine's, or its container's if that is less.
pub fn memory() -> f64 {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) as f64
}

/// Refuses a grid that is too large, without going through it.
pub fn check_grid(spec: &Spec) -> Result<(), BadInput> {
    let (mut cases, mut jobs) = (0.0, 0.0);
    for (graph, method) in spec.pairings() {
        cases += graph.grid.size() * method.grid.size();
        jobs += graph.grid.size() * method.grid.size() * f64::from(graph.replicates);
        if cases > MAX_CASES as f64 || jobs > MAX_JOBS as f64 {
            let length = |axis: &&Axis| axis.values.len();
            let longest = graph
                .grid
                .0
                .iter()
                .chain(&method.grid.0)
                .max_by_key(length)
                .expect("there are keys");
            let key = if length(&longest) > graph.replicates as usize || cases > MAX_CASES as f64 {
                longest.key
            } else {
                &REPLICATES
            };
            return Err(graph.origin(key).error(format_args!(
                "the sweep has at least {cases:.0} points and {jobs:.0} jobs, and the limits are {MAX_CASES} and {MAX_JOBS}. \
                 Use fewer values of `{}`, or fewer `replicates`",
                key.name
            )));
        }
    }
    Ok(())
}

/// Refuses a graph that no machine can hold, or a job that needs more than `memory` bytes.
pub fn check_case(case: &Case, memory: f64) -> Result<(), BadInput> {
    let (nodes, arcs) = (case.size.nodes, 2.0 * case.size.edges);
    let fault = if arcs > MAX_ARCS {
        format!("a graph would have {arcs:.1e} arcs, and the limit is {MAX_ARCS:e}")
    } else if case.needs().bytes > memory {
        let [needed, present] = [case.needs().bytes, memory].map(|bytes| bytes / 1e9);
        format!(
            "{} would need about {needed:.1} GB, and there are {present:.1} GB",
            case.method.label
        )
    } else {
        return Ok(());
    };
    Err(case
        .graph
        .origin(&NODES)
        .error(format_args!("with `nodes` = {nodes}, {fault}. Use fewer nodes, or a lower degree")))
}
