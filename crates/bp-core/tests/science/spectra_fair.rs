//! The spectral methods away from large, sparse graphs with equal groups.

use bp_core::spectral::{
    self, Options, Structure, adjacency, bethe_hessian, laplacian, modularity_matrix,
    non_backtracking, random_walk, tuned_bethe_hessian,
};
use bp_core::{BlockModel, Confusion, Labels, seeded};
use faer::Side;

use crate::spectra::{Solver, dense, overlap};
use crate::support::{Instance, assert_close, planted};

/// All but the Laplacian, whose bulk is as wide as the range of the degrees.
const SOLVERS: [Solver; 6] = [
    non_backtracking,
    bethe_hessian,
    tuned_bethe_hessian,
    adjacency,
    random_walk,
    modularity_matrix,
];

fn instances(model: &BlockModel, nodes: usize, count: u64) -> Vec<Instance> {
    (0..count).map(|seed| Instance::new(model, nodes, seed)).collect()
}

fn mean(instances: &[Instance], score: impl Fn(&Instance) -> Option<f64>) -> f64 {
    instances.iter().map(|instance| score(instance).unwrap()).sum::<f64>() / instances.len() as f64
}

/// The overlap of the signs of A's eigenvector of this rank, from the lowest, by a dense solver.
fn overlap_of_signs(instance: &Instance, rank: usize) -> Option<f64> {
    let eigen = dense(&instance.graph, |_| 0.0, 1.0).self_adjoint_eigen(Side::Lower).unwrap();
    let signs = eigen.U().col(rank).iter().map(|&x| u16::from(x > 0.0)).collect();
    Confusion::new(&instance.truth, &Labels::new(2, signs)).overlap()
}

#[test]
fn dense_graphs_score_as_their_best_eigenvector() {
    // Each has c λ² < 1, so that B has no second outlier, and c λ² = 2.5 (1 − p).
    for (degree, sign) in [(140.0, 1.0), (140.0, -1.0), (180.0, 1.0)] {
        let signal: f64 = 2.5 * (1.0 - degree / 200.0) / degree;
        let model = BlockModel::with_signal(&[0.5, 0.5], degree, sign * signal.sqrt()).unwrap();
        let instances = instances(&model, 200, 4);
        let best = mean(&instances, |i| overlap_of_signs(i, if sign > 0.0 { 198 } else { 0 }));
        assert!(best > 0.6, "{best}");
        for solver in SOLVERS {
            assert_close(mean(&instances, |i| overlap(solver, i)), best, 0.04);
        }
    }
}

#[test]
fn vectors_from_inside_the_bulk_are_not_counted_as_outliers() {
    let graph = Instance::new(&BlockModel::symmetric(2, 76.0, 56.0).unwrap(), 80, 1).graph;
    for solver in [non_backtracking as Solver, bethe_hessian, tuned_bethe_hessian] {
        let found = solver(&graph, 2, &Options::default(), &mut seeded(1));
        assert!(found.pairs.len() == 1 && found.has_labels());
    }
}

#[test]
fn four_small_groups_use_all_their_vectors() {
    let instances = instances(&planted(4, 16.0, 0.3), 128, 100);
    let overlaps = SOLVERS.map(|solver| mean(&instances, |i| overlap(solver, i)));
    assert!(overlaps.iter().all(|overlap| (overlap - 0.85).abs() < 0.04), "{overlaps:?}");
}

#[test]
fn a_large_group_is_not_cut_in_two() {
    for sizes in [&[0.12, 0.88][..], &[0.06, 0.14, 0.8]] {
        let instances = instances(&BlockModel::with_signal(sizes, 14.0, 0.55).unwrap(), 2500, 2);
        for solver in SOLVERS {
            let overlap = mean(&instances, |i| overlap(solver, i));
            assert!(overlap > 0.8, "{overlap} on {sizes:?}");
        }
    }
}

#[test]
fn separate_components_are_groups_whatever_their_sizes() {
    for sizes in [&[0.06, 0.94][..], &[0.05; 20]] {
        let instance = Instance::new(&BlockModel::with_signal(sizes, 9.0, 1.0).unwrap(), 1000, 1);
        for solver in [non_backtracking as Solver, tuned_bethe_hessian, laplacian, random_walk] {
            assert_close(overlap(solver, &instance).unwrap(), 1.0, 0.02);
        }
    }
}

#[test]
fn hubs_do_not_hide_the_groups_from_the_non_backtracking_matrix() {
    let instances = instances(&planted(2, 8.0, 0.35).with_tail(Some(2.25)), 3000, 3);
    let hessian = mean(&instances, |i| overlap(bethe_hessian, i));
    assert!(hessian > 0.45, "{hessian}");
    assert_close(mean(&instances, |i| overlap(non_backtracking, i)), hessian, 0.05);
}

#[test]
fn the_bethe_hessian_finds_two_disassortative_groups_when_told_to() {
    let solver: Solver = |graph, wanted, options, rng| {
        let options = Options { structure: Structure::Disassortative, ..*options };
        bethe_hessian(graph, wanted, &options, rng)
    };
    let instance = Instance::new(&planted(2, 12.0, 12.0), 1000, 1);
    assert_close(overlap(solver, &instance).unwrap(), 1.0, 0.02);
}

#[test]
fn clusters_of_noise_do_not_stand_out_and_groups_do() {
    let count = |signal: f64| {
        let model = BlockModel::with_signal(&[0.2, 0.8], 20.0, signal).unwrap();
        let stands_out = |Instance { graph, rng, .. }: &mut Instance| {
            let labels = modularity_matrix(graph, 2, &Options::default(), rng).labels(2, rng);
            spectral::stands_out(graph, &labels.unwrap())
        };
        instances(&model, 600, 20).iter_mut().map(stands_out).filter(|&it| it).count()
    };
    assert!(count(0.0) <= 1);
    assert_eq!(count(0.36), 20);
}
