//! Modularity at a temperature (Zhang and Moore, 2014).
//!
//! The partition of greatest modularity Q is high even on a random graph. BP asks instead whether the
//! many good partitions, weighted by exp(β m Q), agree with each other:
//!
//! ```text
//! ψ^{i→j}_a ∝ exp(−β d_i θ_a / 2m) Π_{k ∈ ∂i∖j} (1 + (e^β − 1) ψ^{k→i}_a)      θ_a = Σ_k d_k ψ^k_a
//! ```
//!
//! A negative β looks for disassortative groups.

use rand::Rng;

use crate::bp::{self, Model, Start};
use crate::numeric::parallel;
use crate::spectral::{self, Outliers};
use crate::{Ensemble, Graph, Labels, Marginals, Mixing, Revealed, theory};

/// Below this confidence the marginals are uniform. It is an amplitude of about 0.01, far above the
/// tolerance at which BP stops.
const UNIFORM: f64 = 1e-4;

/// The strongest |β| that is used. Beyond it, the floor on BP's factors would show.
pub const COLDEST: f64 = 5.0;

/// What BP does at one temperature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It converges to uniform marginals: too hot to see anything.
    Paramagnetic,
    /// It converges elsewhere: the good partitions agree.
    Retrieval,
    /// It never converges: they do not.
    SpinGlass,
}

/// Where the best start ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The inverse temperature.
    pub beta: f64,
    /// The phase.
    pub phase: Phase,
    /// The last marginals.
    pub marginals: Marginals,
    /// Each node's likeliest group.
    pub labels: Labels,
    /// The modularity of those labels.
    pub modularity: f64,
    /// −(1 / n |β|) log Σ exp(β m Q), in the Bethe approximation. There is none at β = 0.
    pub free_energy: f64,
    /// How much greater the logarithm of that sum is than in the paramagnetic state.
    pub gain: f64,
    /// The sweeps of that start.
    pub sweeps: usize,
    /// The sweeps of all.
    pub sweeps_total: usize,
}

/// The β at which c λ² = 1 for the coupling's own λ = ±1/√c, with c the [`branching`] ratio. There a
/// random graph turns glassy, and any detectable groups can be retrieved:
///
/// ```text
/// β* = log(1 + q / (√c − 1))      β₋ = log(1 − q / (√c + 1))
/// ```
pub fn glassy_beta(groups: usize, branching: f64, sign: f64) -> Option<f64> {
    retrieval_beta(groups, branching.sqrt().copysign(sign))
}

/// The c of a given graph: its excess degree, or the leading one of its non-backtracking `outliers` if
/// that is less, as it is where hubs avoid each other.
pub fn branching(graph: &Graph, outliers: &Outliers) -> f64 {
    graph.excess_degree().min(outliers.pairs.first().map_or(1.0, |leading| leading.value.abs()))
}

/// The β at which groups with c λ = `growth` can first be retrieved: log(1 + q / (c λ − 1)).
pub fn retrieval_beta(groups: usize, growth: f64) -> Option<f64> {
    Some(libm::log1p(groups as f64 / (growth - 1.0)))
        .filter(|beta| beta.is_finite() && growth.abs() > 1.0)
}

/// The phase that follows the paramagnetic one as |β| grows with this `sign`, and the β at which it does.
/// It is known for undirected graphs whose groups are all alike.
pub fn end_of_paramagnet(ensemble: &dyn Ensemble, sign: f64) -> Option<(Phase, f64)> {
    let model = ensemble.parameters();
    let signal =
        theory::signal(model).filter(|_| model.has_alike_groups() && !model.is_directed())?;
    let c = model.degree() * ensemble.relative_excess_degree();
    match sign * signal * c.sqrt() > 1.0 {
        true => Some((Phase::Retrieval, retrieval_beta(model.groups(), c * signal)?)),
        false => Some((Phase::SpinGlass, glassy_beta(model.groups(), c, sign)?)),
    }
}

/// What is sought.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// Its directions are ignored. It must have a node.
    pub graph: &'a Graph,
    /// q
    pub groups: usize,
    /// β
    pub beta: f64,
    /// The labels that are known.
    pub revealed: &'a Revealed,
}

/// Runs BP from random starts, and keeps the converged one of least free energy.
pub fn infer(problem: &Problem, options: &crate::em::Options, rng: &mut impl Rng) -> Outcome {
    infer_from(problem, None, options, rng)
}

/// The same, but if the state that it retrieves leaves a group empty, it tries again from spectral
/// labels. Among many groups, two often form as one from a random start.
pub fn infer_with_restart(
    problem: &Problem,
    options: &crate::em::Options,
    rng: &mut impl Rng,
) -> Outcome {
    let first = infer(problem, options, rng);
    let (_, used) = first.labels.ranks(&problem.graph.degrees());
    let is_stuck = first.phase == Phase::Retrieval && used < problem.groups;
    let labels = is_stuck.then(|| spectral::first_labels(problem.graph, problem.groups, rng));
    let Some(labels) = labels.flatten() else { return first };
    let second =
        infer_from(problem, Some(&labels), &crate::em::Options { starts: 1, ..*options }, rng);
    let sweeps_total = first.sweeps_total + second.sweeps_total;
    let is_better = second.phase == Phase::Retrieval && second.gain > first.gain;
    Outcome { sweeps_total, ..if is_better { second } else { first } }
}

fn infer_from(
    problem: &Problem,
    labels: Option<&Labels>,
    options: &crate::em::Options,
    rng: &mut impl Rng,
) -> Outcome {
    let Problem { graph, groups, beta, revealed } = *problem;
    let model =
        Model::modularity(groups, beta, graph.mean_degree()).with_revealed(revealed.clone());
    // Groups of any sizes are welcome here, so unequal ones are no reason to restart.
    let single = bp::Options { restarts: 0, ..options.bp };
    let runs = parallel::each(0..options.starts.max(1), options.is_parallel, rng, |_, rng| {
        bp::infer(graph, &model, labels.map_or(Start::Random, Start::Planted), &single, rng)
    });
    let sweeps_total = runs.iter().map(|run| run.sweeps).sum();
    let best = (runs.into_iter())
        .min_by(|r, s| s.converged.cmp(&r.converged).then(r.free_energy.total_cmp(&s.free_energy)))
        .expect("there is a start");

    let q = groups as f64;
    let phase = match (best.converged, best.marginals.confidence(&vec![1.0 / q; groups])) {
        (false, _) => Phase::SpinGlass,
        (true, ..UNIFORM) => Phase::Paramagnetic,
        (true, _) => Phase::Retrieval,
    };
    let labels = best.marginals.labels(rng);
    Outcome {
        beta,
        phase,
        modularity: Mixing::new(graph, &labels).modularity(),
        free_energy: (best.free_energy - libm::log(q)) / beta.abs(),
        gain: graph.nodes() as f64 * (model.uniform_free_energy_on(graph) - best.free_energy),
        marginals: best.marginals,
        sweeps: best.sweeps,
        labels,
        sweeps_total,
    }
}
