//! The heat bath, annealing and mean field against enumeration.

use bp_core::{
    Affinity, BlockModel, Graph, Group, Revealed, annealing, mcmc, mean_field, seeded, theory,
};
use proptest::prelude::*;

use crate::enumeration::Case;
use crate::support::{Instance, assert_close, planted, seeded_cases};

#[test]
fn the_heat_bath_samples_the_exact_posterior() {
    let two = |rows: [[f64; 2]; 2]| {
        BlockModel::new(&[0.4, 0.6], Affinity::General(rows.map(Vec::from).into())).unwrap()
    };
    let mut cases = vec![
        Case::sampled(planted(2, 3.0, 0.3), 10, 0.2, 1),
        Case::sampled(planted(3, 2.0, 0.3), 8, 0.25, 2),
        Case::sampled(planted(5, 1.5, 0.3), 6, 0.3, 3),
        Case::sampled(BlockModel::coloring(3, 1.5).unwrap(), 8, 0.25, 4),
        Case::sampled(two([[0.0, 4.0], [4.0, 2.0]]), 10, 0.0, 5),
        Case::sampled(two([[10.0, 4.0], [4.0, 2.0]]), 10, 0.0, 6),
    ];
    cases.extend(
        (0..4).flat_map(|seed| [Case::random(seed, 10, 2, 0.0), Case::random(seed, 7, 3, 0.0)]),
    );
    for (k, case) in cases.iter().enumerate() {
        let Case { graph, model, revealed } = case;
        let options = mcmc::Options { burn_in: 200, samples: 200_000 };
        let found = mcmc::infer(graph, model, revealed, None, &options, &mut seeded(0));
        let errors = found.marginals.rows().flatten().zip(case.marginals());
        let error = errors.map(|(&p, exact)| (f64::from(p) - exact).abs()).fold(0.0, f64::max);
        println!("{k}: {error:.1e}");
        assert!(error < 0.01, "case {k} is off by {error}");
        assert_eq!(found.sweeps, 200_200);
    }
}

fn descend(case: &Case, max_sweeps: usize) -> mean_field::Outcome {
    let options = mean_field::Options { max_sweeps, ..Default::default() };
    mean_field::infer(&case.graph, &case.model, &case.revealed, None, &options, &mut seeded(0))
}

fn sizes(labels: &[Group], groups: usize) -> Vec<usize> {
    (0..groups as Group).map(|a| labels.iter().filter(|&&b| b == a).count()).collect()
}

proptest! {
    #![proptest_config(seeded_cases(96))]

    #[test]
    fn mean_field_bounds_the_free_energy(seed: u64, n in 5..8usize, q in 2..4usize, hard in prop_oneof![Just(0.0), Just(0.4)]) {
        let case = Case::random(seed, n, q, hard);
        let found = descend(&case, 1000);
        prop_assert!(found.converged && found.free_energy >= case.free_energy() - 1e-12);

        // The definition: the mean of log(Q/W) under the product Q of the marginals.
        let rows: Vec<&[f32]> = found.marginals.rows().collect();
        let term = |labels: Vec<Group>| {
            let p: f64 = rows.iter().zip(&labels).map(|(psi, &a)| f64::from(psi[usize::from(a)])).product();
            if p > 0.0 { p * (p / case.weight(&labels)).ln() / n as f64 } else { 0.0 }
        };
        let defined: f64 = case.labellings().map(term).sum();
        prop_assert!(found.free_energy == defined || (found.free_energy - defined).abs() < 1e-5);
    }

    #[test]
    fn mean_field_is_exact_without_structure(seed: u64, n in 5..8usize, c in 0.0..5.0, small in 0.2..0.5) {
        let model = BlockModel::with_signal(&[small, 1.0 - small], c, 0.0).unwrap();
        let case = Case::sampled(model, n, 0.2, seed);
        assert_close(descend(&case, 1000).free_energy, case.free_energy(), 1e-10);
    }

    #[test]
    fn annealing_finds_the_likeliest_labels_of_exact_sizes(seed: u64, n in 6..9usize, q in 2..4usize, hard in prop_oneof![Just(0.0), Just(0.4)]) {
        let case = Case::random(seed, n, q, hard);
        let Case { graph, model, revealed } = &case;
        let counts = model.group_counts(n).unwrap();
        let allowed = case.labellings().filter(|labels| sizes(labels, q) == counts);
        let best = allowed.map(|labels| case.weight(&labels)).fold(0.0, f64::max);

        let found = annealing::ground_state(graph, model, revealed, &Default::default(), &mut seeded(seed));
        prop_assert_eq!(sizes(found.labels.as_slice(), q), counts);
        assert_close(case.weight(found.labels.as_slice()) / best, 1.0, 1e-9);
        assert_close(found.energy, -best.ln() / n as f64, 1e-9);
    }
}

#[test]
fn annealing_finds_the_smallest_bisection_when_the_model_has_no_structure() {
    for seed in 0..12 {
        let rng = &mut seeded(seed);
        let graph = Graph::random_regular(14, 3 + seed as usize % 6, rng).unwrap();
        let cut = |side: u32| {
            graph.edges().iter().filter(|&&[i, j]| (side >> i ^ side >> j) & 1 == 1).count()
        };
        let least = (0..1u32 << 14).filter(|side| side.count_ones() == 7).map(cut).min().unwrap();
        let (model, hidden) = (planted(2, 3.0, 1.0), Revealed::default());
        let found = annealing::ground_state(&graph, &model, &hidden, &Default::default(), rng);
        assert_close(found.cut * graph.edges().len() as f64, least as f64, 1e-9);
    }
}

#[test]
fn the_mean_field_free_energy_never_rises() {
    let Instance { graph, parameters, truth, revealed, .. } =
        Instance::new(&planted(3, 8.0, 0.4), 500, 1);
    let after = |max_sweeps| {
        let options = mean_field::Options { max_sweeps, ..Default::default() };
        mean_field::infer(&graph, &parameters, &revealed, Some(&truth), &options, &mut seeded(0))
            .free_energy
    };
    let path: Vec<f64> = (0..20).map(after).collect();
    assert!(path.is_sorted_by(|before, after| after < before), "{path:?}");
}

#[test]
fn the_mean_field_free_energy_shares_the_convention_of_bp() {
    let case = Case::sampled(planted(2, 3.0, 1.0), 2000, 0.0, 1);
    let uniform = theory::uniform_free_energy(&case.model, case.graph.mean_degree());
    assert_close(descend(&case, 1000).free_energy, uniform, 5e-3);
}
