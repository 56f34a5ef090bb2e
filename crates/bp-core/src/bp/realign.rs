//! Over many snapshots, the groups form in several stretches of time at once, each under names of
//! its own. The walls between the stretches then freeze.
//!
//! The marginals hide a wall, because each leans on the next. But what a node's *neighbours* say of
//! it is free of that, and still correlates by η from one snapshot to the next. So each snapshot takes
//! the names under which its votes agree best with a fading memory of the earlier ones.

use pathfinding::{kuhn_munkres::kuhn_munkres, matrix::Matrix};

use super::{Marginals, Model};
use crate::Graph;

/// The same marginals under one set of names, unless they have one already.
pub(crate) fn realigned(graph: &Graph, model: &Model, stuck: &Marginals) -> Option<Marginals> {
    let eta = model.dynamics.map(|dynamics| dynamics.persistence).filter(|&eta| eta > 0.0)?;
    let (n, q, votes) = (graph.individuals(), model.groups(), votes(graph, model, stuck));
    let (mut memory, mut all_names) = (votes[..n * q].to_vec(), vec![Vec::from_iter(0..q)]);
    for votes in votes.chunks(n * q).skip(1) {
        let mut agreement = vec![0.0; q * q];
        for (now, before) in votes.chunks(q).zip(memory.chunks(q)) {
            (0..q * q).for_each(|k| agreement[k] += now[k / q] * before[k % q]);
        }
        // A tie, as in a snapshot with no edges, keeps the names of the one before.
        let last = &all_names[all_names.len() - 1];
        let score = |(a, b)| (1e3 * agreement[a * q + b]) as i64 + i64::from(last[a] == b);
        let (_, names) = kuhn_munkres(&Matrix::from_fn(q, q, score));
        for (now, before) in votes.chunks(q).zip(memory.chunks_mut(q)) {
            (0..q).for_each(|a| before[names[a]] = eta * before[names[a]] + now[a]);
        }
        all_names.push(names);
    }
    let mut start = stuck.clone();
    for (node, (new, old)) in start.rows_mut().zip(stuck.rows()).enumerate() {
        (0..q).for_each(|a| new[all_names[node / n][a]] = old[a]);
    }
    all_names.iter().any(|names| !names.is_sorted()).then_some(start)
}

/// For each node and group, Σ_k (u^{k→i}_a / Σ_b n_b u^{k→i}_b − 1) over its neighbours in the snapshot.
fn votes(graph: &Graph, model: &Model, marginals: &Marginals) -> Vec<f64> {
    let (q, couplings) = (model.groups(), model.couplings());
    let (mut votes, mut psi, mut u) = (vec![0.0; graph.nodes() * q], vec![0.0; q], vec![0.0; q]);
    for ([i, j], mark) in graph.marked_edges() {
        for [from, to] in [[i, j], [j, i]].map(|arc| arc.map(|node| node as usize)) {
            (0..q).for_each(|a| psi[a] = marginals.of(from)[a].into());
            couplings[usize::from(mark)].multiply(&psi, &mut u);
            let mean: f64 = u.iter().zip(&model.prior).map(|(u_a, n_a)| u_a * n_a).sum();
            (0..q).for_each(|a| votes[to * q + a] += (u[a] - mean) / mean.max(1e-12));
        }
    }
    votes
}
