//! How large a sweep may be. One that is larger is refused before any work.

use bp_core::model::NodeFeatures;

use super::Case;
use super::curves::{POINTS_PER_ROUND, control, jump_axis};
use crate::error::BadInput;
use crate::keys::{Axis, NODE_FEATURES, NODES};
use crate::methods::Size;
use crate::spec::{GraphEntry, MAX_CASES, MAX_JOBS, REPLICATES, Spec};

/// Arcs are counted in 32 bits, with room for the scatter of a sample and for padding.
const MAX_ARCS: f64 = 4e9;

/// Refuses a grid that is too large, without going through it.
pub fn check_grid(spec: &Spec) -> Result<(), BadInput> {
    let (mut cases, mut jobs) = (0.0, 0.0);
    for (graph, method) in spec.pairings() {
        let axes = [control(graph), jump_axis(graph, false)].into_iter().flatten();
        let lengths = axes.filter_map(|key| Some(graph.grid.axis(key)?.values.len()));
        let curves = lengths.min().map_or(0.0, |length| graph.grid.size() / length as f64);
        let replicates = method.replicates_on(graph).max;
        let points = graph.grid.size()
            + curves * f64::from(method.refine_on(graph)) * POINTS_PER_ROUND as f64;
        cases += points * method.grid.size();
        jobs += points * method.grid.size() * f64::from(replicates);
        if cases > MAX_CASES as f64 || jobs > MAX_JOBS as f64 {
            let length = |axis: &&Axis| axis.values.len();
            let longest = graph
                .grid
                .0
                .iter()
                .chain(&method.grid.0)
                .max_by_key(length)
                .expect("there are keys");
            let key = if length(&longest) > replicates as usize || cases > MAX_CASES as f64 {
                longest.key
            } else {
                &REPLICATES
            };
            return Err(graph.origin(key).error(format_args!(
                "the sweep could have {cases:.0} points and {jobs:.0} jobs, and the limits are {MAX_CASES} and {MAX_JOBS}. \
                 Use fewer values of `{}`, or fewer `replicates`",
                key.name
            )));
        }
    }
    Ok(())
}

/// Refuses a graph that no machine can hold.
pub fn check_arcs(graph: &GraphEntry, size: Size) -> Result<(), BadInput> {
    let arcs = 2.0 * size.edges;
    if arcs <= MAX_ARCS {
        return Ok(());
    }
    Err(too_large(
        graph,
        size,
        &format!("a graph would have {arcs:.1e} arcs, and the limit is {MAX_ARCS:e}"),
    ))
}

/// Refuses a job that needs more than `limit` bytes.
pub fn check_memory(case: &Case, bytes: f64, limit: f64) -> Result<(), BadInput> {
    if bytes <= limit {
        return Ok(());
    }
    let [needed, present] = [bytes, limit].map(crate::words::bytes);
    let fault = format!("a job would need about {needed}, and this process may use {present}");
    let Size { nodes, node_features, .. } = case.size;
    Err(match case.is_theory() {
        false if NodeFeatures::memory(nodes, node_features) > bytes / 2.0 => {
            case.graph.origin(&NODE_FEATURES).error(format_args!(
                "with {node_features} `features` on each of {nodes} nodes, {fault}. Use fewer of either"
            ))
        }
        true => {
            case.method.origin(&NODES).error(format_args!("{fault}. Use a smaller `population`"))
        }
        false => too_large(case.graph, case.size, &fault),
    })
}

fn too_large(graph: &GraphEntry, size: Size, fault: &str) -> BadInput {
    let (nodes, snapshots) = (size.nodes / size.snapshots as f64, size.snapshots);
    graph.origin(&NODES).error(match snapshots {
        1 => format!("with `nodes` = {nodes}, {fault}. Use fewer nodes, or a lower degree"),
        _ => format!(
            "with `nodes` = {nodes} in each of {snapshots} snapshots, {fault}. Use fewer of either"
        ),
    })
}
