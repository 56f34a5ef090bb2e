//! Stochastic variational inference for overlapping communities (Gopalan and Blei, 2013).
//!
//! Node i has the memberships θ_i ~ Dirichlet(1/q). Two nodes link with probability b_k if both draw
//! community k, and otherwise almost never. So the ends of a link drew the same one:
//!
//! ```text
//! φ_ij(k) ∝ exp(E log θ_ik + E log θ_jk + E log b_k)
//! γ_ik    → 1/q + (n − 1) φ̄_ik               φ̄_i is the mean of φ_ij over i's links
//! λ_k     → (1 + links in k, 1 + the other pairs in k)
//! ```
//!
//! Only links are sampled, a few nodes' at a time. A node's pairs that have no link are taken to draw
//! as its links do. The Dirichlet's γ and the beta's λ move towards each sample by steps (τ + t)^(−κ).

use rand::{Rng, RngExt, seq::SliceRandom};

use crate::graph::AdjacencyList;
use crate::{Graph, Labels, Marginals, spectral};

/// τ and κ
const DELAY: f64 = 1.0;
const FORGETTING: f64 = 0.5;

/// A sweep over the nodes is made of this many samples.
const SAMPLES_PER_SWEEP: usize = 16;

/// How it iterates.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many starts are tried. The first is from spectral labels, if there are any, and the rest are random.
    pub starts: usize,
    /// It has converged when the memberships move by less than this in a sweep, on average.
    pub tolerance: f64,
    /// The most sweeps of one start.
    pub max_sweeps: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { starts: 2, tolerance: 2e-4, max_sweeps: 300 }
    }
}

/// Where the start of greatest likelihood ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The mean θ_i.
    pub memberships: Marginals,
    /// The log-likelihood of the graph at the mean θ and b.
    pub objective: f64,
    /// Whether it met the tolerance.
    pub converged: bool,
    /// Its sweeps.
    pub sweeps: usize,
    /// Those of every start.
    pub sweeps_total: usize,
}

/// Fits `groups` communities. Directions are ignored.
pub fn infer(graph: &Graph, groups: usize, options: &Options, rng: &mut impl Rng) -> Outcome {
    let neighbours = AdjacencyList::new(graph);
    let run = |start: usize| {
        let labels = (start == 0).then(|| spectral::first_labels(graph, groups, rng)).flatten();
        State::new(graph, groups, labels.as_ref(), rng).run(graph, &neighbours, options, rng)
    };
    let runs = Vec::from_iter((0..options.starts.max(1)).map(run));
    let sweeps_total = runs.iter().map(|run| run.sweeps).sum();
    let best = runs.into_iter().max_by(|r, s| r.objective.total_cmp(&s.objective));
    Outcome { sweeps_total, ..best.expect("there is a start") }
}

struct State {
    q: usize,
    /// (γ_ik − 1/q) / (n − 1), which adds up to 1 over k.
    shares: Vec<f32>,
    /// exp(E log θ_ik), but for a factor that is the same for all k.
    exp_log_theta: Vec<f32>,
    /// Σ_i of the shares.
    sizes: Vec<f64>,
    /// The links in each community.
    links: Vec<f64>,
}

impl State {
    fn new(graph: &Graph, q: usize, labels: Option<&Labels>, rng: &mut impl Rng) -> Self {
        let mut shares = Vec::from_iter((0..graph.nodes() * q).map(|_| 0.1 + rng.random::<f32>()));
        for (row, &a) in shares.chunks_mut(q).zip(labels.map_or(&[][..], Labels::as_slice)) {
            (0..q).for_each(|k| row[k] = if k == usize::from(a) { 2.0 } else { 1.0 });
        }
        let mut sizes = vec![0.0; q];
        for (row, degree) in shares.chunks_mut(q).zip(graph.degrees()) {
            let total: f32 = row.iter().sum();
            for k in 0..q {
                row[k] = if degree > 0 { row[k] / total } else { 1.0 / q as f32 };
                sizes[k] += f64::from(row[k]);
            }
        }
        let links = vec![graph.edges().len() as f64 / q as f64; q];
        Self { q, exp_log_theta: shares.clone(), shares, sizes, links }
    }

    fn run(
        mut self,
        graph: &Graph,
        neighbours: &AdjacencyList,
        options: &Options,
        rng: &mut impl Rng,
    ) -> Outcome {
        let (q, n) = (self.q, graph.nodes());
        let mut order = Vec::from_iter((0..n).filter(|&i| !neighbours.sorted(i).is_empty()));
        let (mut sweeps, mut samples, mut converged) = (0, 0.0, false);
        while !converged && sweeps < options.max_sweeps {
            order.shuffle(rng);
            let (step, mut change) = (libm::pow(DELAY + sweeps as f64, -FORGETTING), 0.0);
            for sample in order.chunks(order.len().div_ceil(SAMPLES_PER_SWEEP).max(1)) {
                let (strengths, mut ends) = (self.strengths(), vec![0.0; q]);
                let mut phi = vec![0.0; 3 * q];
                for &i in sample {
                    change +=
                        self.update(i, neighbours.sorted(i), &strengths, step as f32, &mut phi);
                    (0..q).for_each(|k| ends[k] += f64::from(phi[k]));
                }
                samples += 1.0;
                // Each end of a link in the sample stands for as many of the whole graph's.
                let scale = graph.edges().len() as f64 / ends.iter().sum::<f64>();
                let step = libm::pow(DELAY + samples, -FORGETTING);
                (0..q).for_each(|k| self.links[k] += step * (scale * ends[k] - self.links[k]));
            }
            (sweeps, converged) = (sweeps + 1, change < options.tolerance * (n * q) as f64);
        }
        let objective = self.log_likelihood(graph);
        let memberships = Marginals::new(q, self.shares);
        Outcome { memberships, objective, converged, sweeps, sweeps_total: sweeps }
    }

    /// Moves node i's γ a `step` towards what its links say, and returns how far. Leaves Σ_j φ_ij at
    /// the start of `room`.
    fn update(
        &mut self,
        i: usize,
        neighbours: &[u32],
        strengths: &[f32],
        step: f32,
        room: &mut [f32],
    ) -> f64 {
        let (q, pairs) = (self.q, (self.shares.len() / self.q - 1) as f32);
        let (total, rest) = room.split_at_mut(q);
        // For a few groups their number is a constant, and the loops over them unroll.
        match q {
            2 => total.copy_from_slice(&self.links_of(i, neighbours, strengths, [[0.0; 2]; 2])),
            3 => total.copy_from_slice(&self.links_of(i, neighbours, strengths, [[0.0; 3]; 2])),
            4 => total.copy_from_slice(&self.links_of(i, neighbours, strengths, [[0.0; 4]; 2])),
            _ => drop(self.links_of(i, neighbours, strengths, [&mut *total, &mut rest[..q]])),
        }
        let mut change = 0.0;
        for k in 0..q {
            let share = &mut self.shares[i * q + k];
            let shift = step * (total[k] / neighbours.len() as f32 - *share);
            (*share, change) = (*share + shift, change + f64::from(shift.abs()));
            self.sizes[k] += f64::from(shift);
            self.exp_log_theta[i * q + k] =
                (exp_digamma(1.0 / q as f32 + pairs * *share) / pairs).max(1e-12);
        }
        change
    }

    /// Σ_j φ^ij_k over the `neighbours` of i, in the first of two rows of q numbers.
    #[inline(always)]
    fn links_of<R: AsMut<[f32]>>(
        &self,
        i: usize,
        neighbours: &[u32],
        strengths: &[f32],
        [mut first, mut second]: [R; 2],
    ) -> R {
        let total = first.as_mut();
        let (q, own) = (total.len(), &mut second.as_mut()[..total.len()]);
        total.fill(0.0);
        (0..q).for_each(|k| own[k] = self.exp_log_theta[i * q + k] * strengths[k]);
        for &j in neighbours {
            let theirs = &self.exp_log_theta[j as usize * q..][..q];
            let normaliser = 1.0 / (0..q).map(|k| own[k] * theirs[k]).sum::<f32>();
            (0..q).for_each(|k| total[k] += own[k] * theirs[k] * normaliser);
        }
        first
    }

    /// The mean b_k. It is a rate, and may pass 1: on a dense graph, a cap would leave only one
    /// community of all the nodes able to account for the links.
    fn density(&self, k: usize) -> f64 {
        (1.0 + self.links[k]) / (2.0 + self.sizes[k].powi(2) / 2.0)
    }

    /// exp(E log b_k), over the greatest of them.
    fn strengths(&self) -> Vec<f32> {
        let geometric = |k: usize| {
            let links = 1.0 + self.links[k];
            exp_digamma(links as f32) / exp_digamma((links / self.density(k)) as f32)
        };
        let greatest = (0..self.q).map(geometric).fold(0.0, f32::max);
        (0..self.q).map(|k| geometric(k) / greatest).collect()
    }

    fn log_likelihood(&self, graph: &Graph) -> f64 {
        let (q, b) = (self.q, Vec::from_iter((0..self.q).map(|k| self.density(k))));
        let of_link = |edge: &[u32; 2]| {
            let [x, y] = edge.map(|i| &self.shares[i as usize * q..][..q]);
            libm::log((0..q).map(|k| f64::from(x[k] * y[k]) * b[k]).sum::<f64>().max(1e-30))
        };
        let expected: f64 = (0..q).map(|k| b[k] * self.sizes[k].powi(2) / 2.0).sum();
        graph.edges().iter().map(of_link).sum::<f64>() - expected
    }
}

/// exp ψ(x), from its series at large x and the recurrence ψ(x) = ψ(x + 1) − 1/x.
fn exp_digamma(x: f32) -> f32 {
    let series = |x: f32| x - 0.5 + 1.0 / (24.0 * (x - 0.5));
    match x < 3.0 {
        true => series(x + 3.0) * libm::expf(-1.0 / x - 1.0 / (x + 1.0) - 1.0 / (x + 2.0)),
        false => series(x),
    }
}

#[test]
fn the_digamma_function_has_its_known_values() {
    let gamma = 0.577_215_7f32;
    for (x, psi) in [(0.5, -gamma - 4f32.ln()), (1.0, -gamma), (4.0, 11.0 / 6.0 - gamma)] {
        assert!((exp_digamma(x).ln() - psi).abs() < 2e-4, "at {x}");
    }
}
