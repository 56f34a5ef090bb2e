//! The kernel against enumeration, against plain BP, and against itself on other instruction sets.

use bp_core::bp::{self, InstructionSet, Model, NonEdges, Options, Start, reference};
use bp_core::{Affinity, BlockModel, Confusion, Graph, Labels, Marginals, Revealed, seeded};
use pathfinding::{kuhn_munkres::kuhn_munkres_min, matrix::Matrix};
use proptest::prelude::*;
use rand::RngExt;

use crate::support::{Instance, assert_close, planted, seeded_cases};

/// Groups of unequal sizes, each tied most to itself, with no symmetry at all.
fn lopsided(groups: usize, degree: f64) -> BlockModel {
    let weights: Vec<f64> = (0..groups).map(|a| (groups + a) as f64).collect();
    let sizes: Vec<f64> = weights.iter().map(|w| w / weights.iter().sum::<f64>()).collect();
    let entry = |a: usize, b: usize| {
        degree * if a == b { 0.7 / sizes[a] } else { 0.1 + 0.1 * ((a + b) % 4) as f64 }
    };
    let rows = (0..groups).map(|a| (0..groups).map(|b| entry(a, b)).collect()).collect();
    BlockModel::new(&sizes, Affinity::General(rows)).unwrap()
}

/// Every width of message, both forms of coupling, hard constraints and revealed labels.
fn instances() -> Vec<Instance> {
    vec![
        Instance::new(&planted(2, 3.0, 0.15), 5000, 1),
        Instance::new(&planted(2, 3.0, 6.0), 5000, 2),
        Instance::new(&planted(2, 3.0, 0.5), 5000, 3),
        Instance::new(&planted(2, 3.0, 0.4), 5000, 4).revealing(0.1),
        Instance::new(&planted(3, 8.0, 0.2), 3000, 5),
        Instance::new(&planted(4, 16.0, 0.3), 2000, 6),
        Instance::new(&BlockModel::coloring(5, 20.0).unwrap(), 2000, 7),
        Instance::new(&planted(7, 12.0, 0.1), 1500, 8),
        Instance::new(&planted(10, 10.0, 0.08), 1500, 9).revealing(0.05),
        Instance::new(&planted(32, 12.0, 0.02), 1000, 10).revealing(0.1),
        Instance::new(&planted(64, 8.0, 0.01), 1000, 11).revealing(0.3),
        Instance::new(&planted(70, 6.0, 0.01), 700, 12).revealing(0.5),
        Instance::new(&lopsided(2, 6.0), 3000, 13),
        Instance::new(&lopsided(3, 6.0), 3000, 14),
        Instance::new(&lopsided(6, 10.0), 2000, 15).revealing(0.05),
        Instance::new(&planted(2, 5.0, 0.1), 40, 16),
    ]
}

#[test]
fn matches_plain_bp_up_to_the_names_of_the_groups() {
    for (k, instance) in instances().iter().enumerate() {
        let (graph, q) = (&instance.graph, instance.parameters.groups());
        let (model, rng) =
            (instance.model().with_non_edges(NonEdges::Sparse), &mut instance.rng.clone());
        let fast = bp::infer(graph, &model, Start::Random, &Options::default(), rng);
        // Plain BP cannot escape a poor fixed point, so it is started at the truth.
        let start = Marginals::near(&instance.truth, 1.0);
        let prior = |i: usize, a: usize| match instance.revealed.get(i) {
            Some(known) => f64::from(usize::from(known) == a),
            None => instance.parameters.sizes()[a],
        };
        let slow = reference::infer(graph, &instance.parameters, prior, &start, &precise());
        assert!(fast.converged && slow.converged && slow.sweeps > 1, "instance {k}");

        let gap = |(a, b): (usize, usize)| {
            let gaps = fast
                .marginals
                .rows()
                .zip(slow.marginals.rows())
                .map(|(x, y)| f64::from(x[a] - y[b]).abs());
            (1e12 * gaps.sum::<f64>() / (graph.nodes() * q) as f64) as i64
        };
        let mean_gap = kuhn_munkres_min(&Matrix::from_fn(q, q, gap)).0 as f64 / 1e12;
        println!(
            "{k}: marginals {mean_gap:.1e}, free energy {:.1e}",
            fast.free_energy - slow.free_energy
        );
        assert_close(mean_gap, 0.0, 1e-4);
        assert_close(fast.free_energy, slow.free_energy, 1e-5);
    }
}

fn precise() -> Options {
    Options { tolerance: 1e-10, max_sweeps: 2000, ..Options::default() }
}

/// Each node's posterior given a label of its own, which is the true one with probability `trust`,
/// and is otherwise drawn evenly.
fn noisy_priors(truth: &Labels, trust: f64, seed: u64) -> Marginals {
    let (q, rng) = (truth.groups(), &mut seeded(seed));
    let shown = |&a: &u16| if rng.random_bool(trust) { a } else { rng.random_range(0..q as u16) };
    Marginals::near(&Labels::new(q, truth.as_slice().iter().map(shown).collect()), trust as f32)
}

#[test]
fn matches_plain_bp_with_a_prior_for_each_node() {
    // Weak priors on strong groups leave a fixed point for each naming, and only one is the likeliest.
    for (k, (q, c, ratio, trust)) in
        [(2, 3.0, 0.5, 0.3), (2, 6.0, 0.05, 0.1), (3, 12.0, 0.05, 0.1), (20, 12.0, 0.02, 0.3)]
            .into_iter()
            .enumerate()
    {
        for seed in 0..4 {
            let instance = Instance::new(&planted(q, c, ratio), 2000, seed);
            let (graph, priors) = (&instance.graph, noisy_priors(&instance.truth, trust, seed));
            let model =
                instance.model().with_non_edges(NonEdges::Sparse).with_node_priors(priors.clone());
            let fast = bp::infer(graph, &model, Start::Random, &Options::default(), &mut seeded(1));
            let (prior, start) =
                (|i, a: usize| priors.of(i)[a].into(), Marginals::near(&instance.truth, 1.0));
            let slow = reference::infer(graph, &instance.parameters, prior, &start, &precise());

            assert_close(fast.free_energy, slow.free_energy, 1e-5);
            let gaps = fast.marginals.rows().flatten().zip(slow.marginals.rows().flatten());
            assert_close(
                gaps.map(|(x, y)| f64::from(x - y).abs()).sum::<f64>() / 2000.0,
                0.0,
                2e-3,
            );
            let names = Confusion::new(&instance.truth, &fast.marginals.labels(&mut seeded(1)));
            assert_eq!(
                names.matching(),
                Vec::from_iter((0..q).map(Some)),
                "model {k}, seed {seed}"
            );
        }
    }
}

/// Those that this processor can run, from the narrowest up.
fn instruction_sets() -> Vec<InstructionSet> {
    let best = InstructionSet::new();
    let mut sets = vec![InstructionSet::baseline()];
    #[cfg(target_arch = "x86_64")]
    sets.extend(best.as_avx2().map(InstructionSet::Avx2));
    sets.push(best);
    sets
}

#[test]
fn gives_the_same_bits_on_every_instruction_set() {
    println!("{:?}", instruction_sets());
    // At the threshold BP wanders, and would magnify any difference in rounding.
    for instance in instances().into_iter().chain([Instance::new(&planted(2, 3.0, 0.265), 3000, 1)])
    {
        let run = |instruction_set| {
            instance.infer_with(&Options { instruction_set, restarts: 2, ..Options::default() })
        };
        let outcomes: Vec<_> = instruction_sets().into_iter().map(run).collect();
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
    }
}

/// The marginals and −(log Z)/n, by a sum over every labelling.
fn enumerate(
    graph: &Graph,
    model: &BlockModel,
    prior: impl Fn(usize, usize) -> f64,
) -> (Vec<Vec<f64>>, f64) {
    let (n, q) = (graph.nodes(), model.groups());
    let (mut weights, mut z) = (vec![vec![0.0; q]; n], 0.0);
    for code in 0..q.pow(n as u32) {
        let group = |i: usize| code / q.pow(i as u32) % q;
        let coupling =
            |&[i, j]: &[u32; 2]| model.affinity().get(group(i as usize), group(j as usize));
        let weight = (0..n).map(|i| prior(i, group(i))).product::<f64>()
            * graph.edges().iter().map(coupling).product::<f64>();
        z += weight;
        (0..n).for_each(|i| weights[i][group(i)] += weight);
    }
    weights.iter_mut().flatten().for_each(|weight| *weight /= z);
    (weights, -z.ln() / n as f64)
}

proptest! {
    #![proptest_config(seeded_cases(64))]

    #[test]
    fn is_exact_on_forests_with_the_field_off(seed: u64, n in 1..8u32, q in 2..5usize, potts: bool, has_priors: bool) {
        let mut rng = seeded(seed);
        // A node that picks itself as its parent starts a new tree.
        let edges: Vec<[u32; 2]> = (0..n).map(|i| [i, rng.random_range(0..=i)]).collect();
        let graph = Graph::new(n as usize, &edges);
        let parameters = if potts { planted(q, 3.0, rng.random_range(0.05..4.0)) } else { lopsided(q, 3.0) };
        let known = (0..n as usize).map(|i| (i, rng.random_range(0..4 * q as u16)));
        let revealed = Revealed::new(known.filter(|&(_, a)| a < q as u16));

        let model = Model::new(&parameters).with_revealed(revealed.clone()).without_field();
        // Some of the nodes' own priors rule out a group.
        let priors = Marginals::new(q, Vec::from_iter((0..n).flat_map(|_| {
            let weights = Vec::from_iter((0..q).map(|a| rng.random_range(u8::from(a == 0)..5)));
            let total = f32::from(weights.iter().sum::<u8>());
            weights.into_iter().map(move |weight| f32::from(weight) / total)
        })));
        let model = if has_priors { model.with_node_priors(priors.clone()) } else { model };
        let prior = |i: usize, a: usize| match revealed.get(i) {
            Some(known) => f64::from(usize::from(known) == a),
            None if has_priors => priors.of(i)[a].into(),
            None => parameters.sizes()[a],
        };
        let outcome = bp::infer(&graph, &model, Start::Random, &Options::default(), &mut rng);
        let (marginals, free_energy) = enumerate(&graph, &parameters, prior);
        prop_assert!(outcome.converged);
        assert_close(outcome.free_energy, free_energy, 1e-5);
        for (found, exact) in outcome.marginals.rows().flatten().zip(marginals.iter().flatten()) {
            assert_close(f64::from(*found), *exact, 1e-5);
        }
    }

    #[test]
    fn marginals_are_probabilities(seed: u64, n in 40..120usize, q in 2..7usize, c in 0.0..5.0, ratio in prop_oneof![Just(0.0), Just(1.0), 0.0..9.0], alpha in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]) {
        let outcome = Instance::new(&planted(q, c, ratio), n, seed).revealing(alpha).infer();
        prop_assert!(outcome.free_energy.is_finite());
        for psi in outcome.marginals.rows() {
            prop_assert!(psi.iter().all(|&p| p >= 0.0));
            assert_close(psi.iter().sum::<f32>().into(), 1.0, 1e-5);
        }
    }
}
