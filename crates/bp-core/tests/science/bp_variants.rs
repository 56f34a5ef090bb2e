//! The degree-corrected, directed and modularity models, against their sparse equations written out plainly.

use bp_core::bp::{self, Model, NonEdges, Options, Start};
use bp_core::em::{self, Problem};
use bp_core::modularity::{self, Phase};
use bp_core::{Affinity, BlockModel, Direction, Graph, Marginals, Revealed, seeded, spectral};

use crate::support::{assert_close, planted};

/// c_ab on the edges and in the field, with weights for sending and for receiving.
struct Equations<'a> {
    graph: &'a Graph,
    prior: &'a [f64],
    coupling: &'a Affinity,
    field: &'a Affinity,
    weights: [Vec<f64>; 2],
}

struct Solution {
    marginals: Vec<Vec<f64>>,
    free_energy: f64,
    /// The expected arcs from each group to each other.
    arcs: Vec<Vec<f64>>,
}

fn weights(graph: &Graph, is_degree_corrected: bool) -> [Vec<f64>; 2] {
    let (n, arcs) = (graph.nodes(), graph.arcs().count() as f64);
    [0, 1].map(|end| {
        let mut degrees = vec![0.0; n];
        graph.arcs().for_each(|arc| degrees[arc[end] as usize] += n as f64 / arcs);
        if is_degree_corrected { degrees } else { vec![1.0; n] }
    })
}

fn normalised(mut x: Vec<f64>) -> (Vec<f64>, f64) {
    let total: f64 = x.iter().sum();
    x.iter_mut().for_each(|x| *x /= total);
    (x, total)
}

impl Equations<'_> {
    /// The fixed point that is reached from the marginals `start`, one node at a time and in f64.
    fn solve(&self, start: &Marginals) -> Solution {
        let (graph, q, n) = (self.graph, self.prior.len(), self.graph.nodes());
        // An undirected pair is one chance of an edge, where a directed one is two.
        let share = if graph.is_directed() { 1.0 } else { 0.5 };
        let ends = graph.edges().as_flattened();
        let ways = Vec::from_iter(graph.directions().flat_map(|way| [way, way.reversed()]));
        let c = |arc: usize, a: usize, b: usize| match ways[arc] {
            Direction::Both if graph.is_directed() => {
                self.coupling.get(a, b) * self.coupling.get(b, a)
            }
            Direction::In => self.coupling.get(b, a),
            _ => self.coupling.get(a, b),
        };
        let mut psi = Vec::from_iter(
            start.rows().map(|row| Vec::from_iter(row.iter().map(|&p| f64::from(p)))),
        );
        let mut messages = Vec::from_iter(ends.iter().map(|&i| psi[i as usize].clone()));
        let mut own = vec![Vec::new(); n];
        ends.iter().enumerate().for_each(|(arc, &i)| own[i as usize].push(arc));
        let mut theta =
            [0, 1].map(|k| {
                Vec::from_iter((0..q).map(|a| {
                    (0..n).map(|i| self.weights[k][i] * psi[i][a]).sum::<f64>() / n as f64
                }))
            });

        let mut z_nodes = vec![0.0; n];
        for i in (0..150).flat_map(|_| 0..n) {
            let factor = |arc: usize| {
                Vec::from_iter(
                    (0..q)
                        .map(|a| (0..q).map(|b| c(arc, a, b) * messages[arc ^ 1][b]).sum::<f64>()),
                )
            };
            let factors = Vec::from_iter(own[i].iter().map(|&arc| factor(arc)));
            let weight = |a: usize| {
                let absent = |b: usize| {
                    self.weights[0][i] * self.field.get(a, b) * theta[1][b]
                        + self.weights[1][i] * self.field.get(b, a) * theta[0][b]
                };
                self.prior[a]
                    * (-share * (0..q).map(absent).sum::<f64>()).exp()
                    * factors.iter().map(|u| u[a]).product::<f64>()
            };
            let new;
            (new, z_nodes[i]) = normalised((0..q).map(weight).collect());
            for (&arc, u) in own[i].iter().zip(&factors) {
                let cavity = normalised((0..q).map(|a| new[a] / u[a]).collect()).0;
                (0..q).for_each(|a| messages[arc][a] = messages[arc][a].midpoint(cavity[a]));
            }
            for a in 0..q {
                let step = (new[a] - psi[i][a]) / 2.0;
                psi[i][a] += step;
                (0..2).for_each(|k| theta[k][a] += self.weights[k][i] * step / n as f64);
            }
        }

        let pairs = || (0..q).flat_map(|a| (0..q).map(move |b| (a, b)));
        let (mut arcs, mut log_z) =
            (vec![vec![0.0; q]; q], z_nodes.iter().map(|z| z.ln()).sum::<f64>());
        for arc in 0..ends.len() {
            let joint =
                |(a, b): (usize, usize)| c(arc, a, b) * messages[arc][a] * messages[arc ^ 1][b];
            let z: f64 = pairs().map(joint).sum();
            log_z -= z.ln() / 2.0;
            pairs()
                .filter(|_| ways[arc] != Direction::In)
                .for_each(|(a, b)| arcs[a][b] += joint((a, b)) / z);
        }
        let absent: f64 =
            pairs().map(|(a, b)| share * theta[0][a] * self.field.get(a, b) * theta[1][b]).sum();
        Solution { marginals: psi, free_energy: -log_z / n as f64 - absent, arcs }
    }
}

#[track_caller]
fn assert_same(found: &Marginals, exact: &Solution, within: f64) {
    for (row, exact) in found.rows().zip(&exact.marginals) {
        row.iter().zip(exact).for_each(|(&p, &e)| assert_close(p.into(), e, within));
    }
}

/// Unequal groups that favour the next one round a ring, or else themselves.
fn model(q: usize, is_directed: bool) -> BlockModel {
    let sizes = normalised((0..q).map(|a| 4.0 + a as f64).collect()).0;
    let is_favoured = |a: usize, b: usize| b == (a + usize::from(is_directed)) % q;
    let rates = Affinity::from_fn(q, |a, b| {
        if is_favoured(a, b) { 5.0 * q as f64 } else { 1.0 + (a + b) as f64 / q as f64 }
    });
    (if is_directed { BlockModel::directed } else { BlockModel::new })(&sizes, rates).unwrap()
}

fn variants() -> impl Iterator<Item = (usize, bool, bool)> {
    [2, 3, 7].into_iter().flat_map(|q| [(q, false, true), (q, true, false), (q, true, true)])
}

#[test]
fn weights_and_directions_solve_their_equations_on_every_instruction_set() {
    for (q, is_directed, is_degree_corrected) in variants() {
        let parameters = model(q, is_directed).with_tail(is_degree_corrected.then_some(3.0));
        let (graph, truth) = parameters.sample(300, &mut seeded(1)).unwrap();
        assert!(!is_directed || q > 2 || graph.directions().any(|way| way == Direction::Both));
        let model = Model::new(&parameters).with_degree_correction(is_degree_corrected);
        let model = model.with_non_edges(NonEdges::Sparse);
        let infer = |options: Options| {
            bp::infer(&graph, &model, Start::Planted(&truth), &options, &mut seeded(2))
        };
        let found = infer(Options { tolerance: 1e-7, ..Options::default() });
        assert!(found.converged);

        let (prior, coupling) = (parameters.sizes(), parameters.affinity());
        let weights = weights(&graph, is_degree_corrected);
        let exact = Equations { graph: &graph, prior, coupling, field: coupling, weights }
            .solve(&found.marginals);
        assert_same(&found.marginals, &exact, 1e-4);
        assert_close(found.free_energy, exact.free_energy, 1e-5);

        let narrow = Options {
            tolerance: 1e-7,
            instruction_set: bp::InstructionSet::baseline(),
            ..Options::default()
        };
        assert_eq!(infer(narrow), found);
    }
}

#[test]
fn em_ends_where_the_parameters_are_those_of_the_expected_counts() {
    for (q, is_directed, is_degree_corrected) in variants().filter(|variant| variant.0 < 7) {
        let rng = &mut seeded(3);
        let (graph, _) = model(q, is_directed).sample(300, rng).unwrap();
        let problem = Problem {
            graph: &graph,
            is_degree_corrected,
            non_edges: NonEdges::Sparse,
            revealed: &Revealed::default(),
        };
        let outliers = spectral::non_backtracking(&graph, q, &spectral::Options::default(), rng);
        let fit =
            em::fit(&problem, q, &outliers, &em::Options { starts: 12, ..Default::default() }, rng)
                .optima
                .remove(0);
        assert!(fit.converged && problem.penalised_log_likelihood(&fit) > 20.0);

        let (prior, coupling) = (fit.parameters.sizes(), fit.parameters.affinity());
        let weights = weights(&graph, is_degree_corrected);
        let exact =
            Equations { graph: &graph, prior, coupling, field: coupling, weights: weights.clone() }
                .solve(&fit.marginals);
        let mean = |w: &[f64], a: usize| {
            (0..300).map(|i| w[i] * exact.marginals[i][a]).sum::<f64>() / 300.0
        };
        assert_close(fit.free_energy, exact.free_energy, 1e-4);
        for a in 0..q {
            assert_close(prior[a], mean(&[1.0; 300], a), 1e-3);
            for b in 0..q {
                assert_close(
                    coupling.get(a, b),
                    exact.arcs[a][b] / (300.0 * mean(&weights[0], a) * mean(&weights[1], b)),
                    0.01,
                );
            }
        }
    }
}

#[test]
fn modularity_solves_its_equations_at_either_sign_of_beta() {
    for (ratio, beta) in [(0.1, 0.9), (10.0, -0.9)] {
        let rng = &mut seeded(4);
        let (graph, _) = planted(2, 6.0, ratio).sample(300, rng).unwrap();
        let problem =
            modularity::Problem { graph: &graph, groups: 2, beta, revealed: &Revealed::default() };
        let found = modularity::infer(&problem, &em::Options::default(), rng);
        assert_eq!(found.phase, Phase::Retrieval);

        let coupling = &Affinity::Potts { within: f64::exp(beta), between: 1.0 };
        let field = &Affinity::Potts { within: beta * graph.mean_degree(), between: 0.0 };
        let exact = Equations {
            graph: &graph,
            prior: &[1.0; 2],
            coupling,
            field,
            weights: weights(&graph, true),
        }
        .solve(&found.marginals);
        assert_same(&found.marginals, &exact, 1e-3);
        assert_close(found.free_energy, exact.free_energy / beta.abs(), 1e-4);
        assert!(found.modularity * beta.signum() > 0.35);
    }
}
