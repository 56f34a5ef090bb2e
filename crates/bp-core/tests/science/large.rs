//! What is done only on large graphs: sharing them among threads, and searching in single precision.

use bp_core::bp::{self, Start};
use bp_core::spectral::{self, Matrix, Structure};
use bp_core::{Affinity, BlockModel, em, seeded};

use crate::support::{Instance, assert_close, planted};

fn on_threads<T: Send>(threads: usize, task: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(task)
}

#[test]
fn bp_gives_the_same_bits_on_any_number_of_threads() {
    let with_hubs = planted(10, 16.0, 0.1).with_tail(Some(2.5));
    let instance = Instance::new(&with_hubs, 20_000, 1).revealing(0.01);
    let (graph, model) = (&instance.graph, instance.model().with_degree_correction(true));
    let options =
        bp::Options { max_sweeps: 4, restarts: 0, is_parallel: true, ..Default::default() };
    let run = || bp::infer(graph, &model, Start::Random, &options, &mut seeded(1));
    let [one, two, seven] = [1, 2, 7].map(|threads| on_threads(threads, run));
    assert!(one == two && one == seven);
}

#[test]
fn so_does_em() {
    let Instance { graph, revealed, .. } = &Instance::new(&planted(4, 20.0, 0.2), 60_000, 1);
    let problem =
        em::Problem { graph, is_degree_corrected: true, non_edges: Default::default(), revealed };
    let outliers = spectral::non_backtracking(graph, 4, &Default::default(), &mut seeded(1));
    let bp = bp::Options { max_sweeps: 5, is_parallel: true, ..Default::default() };
    let run = || {
        let options = em::Options { starts: 1, is_parallel: false, bp };
        let fit = em::fit(&problem, 4, &outliers, &options, &mut seeded(1)).optima.remove(0);
        (fit.free_energy, fit.mixing.arcs, fit.marginals)
    };
    let [one, two, three] = [1, 2, 3].map(|threads| on_threads(threads, run));
    assert!(one == two && one == three);
}

#[test]
fn so_does_the_eigensolver() {
    let graph = Instance::new(&planted(2, 40.0, 0.1), 30_000, 1).graph;
    let options = spectral::Options { is_parallel: true, ..Default::default() };
    let run = || spectral::non_backtracking(&graph, 2, &options, &mut seeded(1)).pairs;
    let [one, three] = [1, 3].map(|threads| on_threads(threads, run));
    assert!(one.len() == 2 && one.iter().zip(&three).all(|(p, q)| p.vector == q.vector));
}

/// Four groups in two bits, which have the signals `first` and `second`.
fn two_bits(first: f64, second: f64) -> BlockModel {
    let signal = |bits: usize, signal: f64| if bits == 0 { signal } else { -signal };
    let rate = |a: usize, b: usize| {
        10.0 * (1.0 + signal((a ^ b) & 1, first) + signal((a ^ b) & 2, second))
    };
    BlockModel::new(&[0.25; 4], Affinity::from_fn(4, rate)).unwrap()
}

#[test]
fn single_precision_finds_the_eigenvalues_that_double_does() {
    // In the last three, more modes leave the bulk than are wanted, and the weaker ones nearly tie.
    for (model, wanted) in [
        (planted(2, 3.0, 0.1), 2),
        (planted(3, 40.0, 0.3), 3),
        (planted(2, 10.0, 8.0), 2),
        (two_bits(0.5, -0.49), 2),
        (two_bits(0.5, 0.49), 2),
        (planted(4, 10.0, 0.1), 2),
    ] {
        let graph = Instance::new(&model, 6000, 1).graph;
        for matrix in [Matrix::NonBacktracking, Matrix::BetheHessian] {
            let [single, double] = [1e-4, 9e-5].map(|tolerance| {
                let options = spectral::Options { tolerance, ..Default::default() };
                matrix.outliers(&graph, wanted, &options, &mut seeded(1))
            });
            assert!(single.converged && single.pairs.len() == wanted, "{matrix:?} on {model:?}");
            assert!(single.products < double.products + 400, "{matrix:?} on {model:?}");
            for (p, q) in single.pairs.iter().zip(&double.pairs) {
                assert_close(p.value, q.value, 0.02);
            }
        }
    }
}

#[test]
fn the_bethe_hessian_looks_only_where_it_is_told_to() {
    let graph = Instance::new(&two_bits(0.5, -0.5), 6000, 1).graph;
    let count = |structure| {
        let options = spectral::Options { structure, ..Default::default() };
        spectral::bethe_hessian(&graph, 4, &options, &mut seeded(1)).pairs.len()
    };
    assert_eq!(
        [Structure::Either, Structure::Assortative, Structure::Disassortative].map(count),
        [3, 2, 1]
    );
}
