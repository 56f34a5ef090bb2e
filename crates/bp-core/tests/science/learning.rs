//! EM, the phases of modularity, and the graphs that they are tried on.

use bp_core::em::{self, Problem};
use bp_core::modularity::{self, Phase, glassy_beta, retrieval_beta};
use bp_core::{
    Affinity, BlockModel, Confusion, Direction, Graph, Labels, Mixing, Revealed, seeded, spectral,
};

use crate::support::{Instance, assert_close, assert_mean, planted};

fn fit(graph: &Graph, groups: usize, is_degree_corrected: bool, revealed: &Revealed) -> em::Fit {
    let (problem, rng) = (
        Problem { graph, is_degree_corrected, non_edges: Default::default(), revealed },
        &mut seeded(1),
    );
    let outliers = spectral::non_backtracking(graph, groups, &spectral::Options::default(), rng);
    let bp = bp_core::bp::Options { max_sweeps: 200, ..Default::default() };
    em::fit(&problem, groups, &outliers, &em::Options { bp, ..Default::default() }, rng)
        .optima
        .remove(0)
}

fn overlap(fit: &em::Fit, truth: &Labels) -> f64 {
    Confusion::new(truth, &fit.marginals.labels(&mut seeded(0))).overlap().unwrap()
}

#[test]
fn learned_parameters_do_nearly_as_well_as_the_true_ones() {
    let core =
        BlockModel::new(&[0.3, 0.7], Affinity::General(vec![vec![20.0, 6.0], vec![6.0, 1.0]]))
            .unwrap();
    let flow =
        BlockModel::directed(&[0.5, 0.5], Affinity::General(vec![vec![3.0, 5.5], vec![0.5, 3.0]]))
            .unwrap();
    for model in [planted(2, 3.0, 0.1), planted(2, 4.0, 8.0), planted(4, 16.0, 0.3), core, flow] {
        let instance = Instance::new(&model, 4000, 1);
        let fit = fit(&instance.graph, model.groups(), false, &Revealed::default());
        assert_close(overlap(&fit, &instance.truth), instance.overlap(&instance.infer()), 0.02);
        assert_close(fit.parameters.affinity().range().1 / model.affinity().range().1, 1.0, 0.1);
    }
}

#[test]
fn heavy_tails_need_degree_correction() {
    let Instance { graph, truth, .. } =
        Instance::new(&planted(2, 8.0, 0.3).with_tail(Some(2.3)), 2000, 1);
    let [plain, corrected] =
        [false, true].map(|is_on| overlap(&fit(&graph, 2, is_on, &Revealed::default()), &truth));
    assert!(plain < 0.1 && corrected > 0.6, "{plain} and {corrected}");
}

#[test]
fn a_group_of_one_a_star_and_no_edges_give_finite_parameters() {
    let path = (Graph::new(3, &[[0, 1], [1, 2]]), Revealed::new([(0, 0), (1, 0), (2, 1)]));
    let star = Graph::new(3001, &Vec::from_iter((1..=3000).map(|leaf| [0, leaf])));
    for (graph, revealed) in
        [path.clone(), (star, Revealed::default()), (Graph::new(4, &[]), Revealed::default())]
    {
        for is_degree_corrected in [false, true] {
            let fit = fit(&graph, 2, is_degree_corrected, &revealed);
            assert!(fit.free_energy.is_finite() && fit.parameters.affinity().range().1.is_finite());
            assert!(fit.marginals.rows().all(|psi| (psi.iter().sum::<f32>() - 1.0).abs() < 1e-4));
        }
    }
    assert_close(fit(&path.0, 2, false, &path.1).parameters.sizes()[1], 1.0 / 3.0, 0.01);
}

#[test]
fn modularity_passes_through_its_phases() {
    let phase = |ratio: f64, beta: f64| {
        let Instance { graph, mut rng, .. } = Instance::new(&planted(2, 3.0, ratio), 3000, 1);
        let problem =
            modularity::Problem { graph: &graph, groups: 2, beta, revealed: &Revealed::default() };
        modularity::infer(&problem, &em::Options { starts: 1, ..Default::default() }, &mut rng)
            .phase
    };
    assert_eq!(
        [0.6, 1.4, 4.5].map(|beta| phase(0.18, beta)),
        [Phase::Paramagnetic, Phase::Retrieval, Phase::SpinGlass]
    );
    assert_eq!([1.0, 2.0].map(|beta| phase(1.0, beta)), [Phase::Paramagnetic, Phase::SpinGlass]);

    assert_close(glassy_beta(2, 9.0, 1.0).unwrap(), 2f64.ln(), 1e-12);
    assert_close(glassy_beta(2, 9.0, -1.0).unwrap(), 0.5f64.ln(), 1e-12);
    assert_eq!(
        [glassy_beta(4, 9.0, -1.0), glassy_beta(2, 1.0, 1.0), retrieval_beta(2, 0.5)],
        [None; 3]
    );
}

#[test]
fn modularity_is_counted_with_and_without_directions() {
    let (arcs, labels) = (
        [[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3], [2, 3]],
        Labels::new(2, vec![0, 0, 0, 1, 1, 1]),
    );
    assert_close(Mixing::new(&Graph::new(6, &arcs), &labels).modularity(), 5.0 / 14.0, 1e-12);
    assert_close(Mixing::new(&Graph::directed(6, &arcs), &labels).modularity(), 18.0 / 49.0, 1e-12);
}

#[test]
fn directed_graphs_have_their_arcs_where_the_matrix_puts_them() {
    let rates = [[4.0, 9.0], [1.0, 2.0]];
    let model =
        BlockModel::directed(&[0.5, 0.5], Affinity::from_fn(2, |a, b| rates[a][b])).unwrap();
    for tail in [None, Some(4.0)] {
        let draw = |seed| model.clone().with_tail(tail).sample(1000, &mut seeded(seed)).unwrap();
        let counts = Vec::from_iter(
            (0..40).map(draw).map(|(graph, truth)| Mixing::new(&graph, &truth).arcs),
        );
        for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            assert_mean(
                &Vec::from_iter(counts.iter().map(|arcs| arcs[a][b] / (250.0 * rates[a][b]))),
                1.0,
                0.07,
            );
        }
    }
}

#[test]
fn degrees_fall_off_with_the_exponent_of_the_tail() {
    let (graph, _) =
        planted(2, 20.0, 0.5).with_tail(Some(2.5)).sample(50_000, &mut seeded(1)).unwrap();
    let degrees = graph.degrees();
    let beyond = |least: u32| degrees.iter().filter(|&&d| d >= least).count() as f64;
    assert_close(1.0 + (beyond(50) / beyond(200)).log(4.0), 2.5, 0.08);
    // A hub is as likely to have any number.
    let hubs =
        Vec::from_iter((0..50_000).filter(|&i| degrees[i] >= 100).map(|i| i as f64 / 50_000.0));
    assert_mean(&hubs, 0.5, 0.06);
}

#[test]
fn a_shuffle_keeps_the_degrees_and_forgets_the_groups() {
    let census = |graph: &Graph| {
        let mut ends = vec![[0; 3]; graph.nodes()];
        for (&[i, j], way) in graph.edges().iter().zip(graph.directions()) {
            ends[i as usize][way as usize] += 1;
            ends[j as usize][way.reversed() as usize] += 1;
        }
        ends
    };
    for model in [planted(2, 20.0, 0.0), planted(2, 20.0, 0.0).with_directions()] {
        let Instance { graph, truth, mut rng, .. } =
            Instance::new(&model.with_tail(Some(3.0)), 500, 1);
        let shuffled = graph.shuffled(&mut rng);
        assert!(graph.directions().any(|way| way == Direction::Both));
        assert_eq!(census(&shuffled), census(&graph));
        assert_close(Mixing::new(&shuffled, &truth).modularity(), 0.0, 0.03);
    }
}
