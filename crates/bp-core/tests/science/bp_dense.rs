//! Small and dense graphs, against BP with a message on every pair.

use bp_core::bp::{self, Model, NonEdges, Options, Start};
use bp_core::em::{self, Problem};
use bp_core::{
    Affinity, BlockModel, Confusion, Dynamics, Graph, Marginals, Revealed, seeded, spectral, theory,
};

use crate::all_pairs;
use crate::support::{Instance, assert_close, planted};

/// Equal groups on n nodes, at this density and so many times the threshold. Negative is disassortative.
fn at(groups: usize, nodes: usize, density: f64, strength: f64) -> Option<BlockModel> {
    let c = density * nodes as f64;
    let signal = (strength.abs() * (1.0 - density) / c).sqrt().copysign(strength);
    let model = BlockModel::with_difference(groups, c, groups as f64 * c * signal).ok()?;
    model.group_counts(nodes).is_ok().then_some(model)
}

fn overlap(instance: &Instance, marginals: &Marginals) -> f64 {
    Confusion::new(&instance.truth, &marginals.labels(&mut seeded(0))).overlap().unwrap()
}

/// The mean overlaps of default BP and of the oracle, each from a random start of its own.
fn mean_overlaps(model: &BlockModel, nodes: usize, graphs: u64) -> [f64; 2] {
    let mut means = [0.0; 2];
    for seed in 0..graphs {
        let mut instance = Instance::new(model, nodes, seed);
        let noise = bp_core::Labels::random(nodes, model.sizes(), &mut instance.rng);
        let oracle =
            all_pairs::solve(&instance.graph, model, 1.0, &Marginals::near(&noise, 0.2), 200);
        means[0] += instance.overlap(&instance.infer()) / graphs as f64;
        means[1] += overlap(&instance, &oracle.marginals) / graphs as f64;
    }
    means
}

#[test]
fn it_finds_as_much_as_bp_on_all_pairs_at_any_density() {
    let cases = [
        (2, 0.05, 2.5),
        (4, 0.125, 2.2),
        (2, 0.5, -2.5),
        (3, 0.45, 2.5),
        (4, 0.8, 2.0),
        (2, 0.9, -2.5),
    ];
    for (groups, density, strength) in cases {
        let [ours, oracle] = mean_overlaps(&at(groups, 128, density, strength).unwrap(), 128, 6);
        assert!(oracle > 0.5, "{groups} groups at {density}: {oracle}");
        assert_close(ours, oracle, 0.04);
    }
}

#[test]
#[ignore = "it takes ten minutes"]
fn the_whole_grid_of_sizes_and_densities() {
    let mut worst = 0f64;
    for (nodes, graphs) in [(128, 30), (500, 24), (2000, 1)] {
        for density in [0.01, 0.05, 0.125, 0.3, 0.5, 0.7, 0.9] {
            for (groups, strength) in
                [(2, 1.7), (2, -2.5), (3, 1.7), (3, -2.5), (4, 1.7), (4, -2.5)]
            {
                let Some(model) = at(groups, nodes, density, strength) else { continue };
                let [ours, oracle] = mean_overlaps(&model, nodes, graphs);
                println!("n={nodes} p={density} q={groups} s={strength}: {ours:.3} {oracle:.3}");
                worst = worst.max(if oracle > 0.5 { (ours - oracle).abs() } else { 0.0 });
            }
        }
    }
    assert!(worst <= 0.04, "{worst}");
}

/// Models of 150 nodes that are well past their thresholds, each with its β.
fn variants() -> Vec<(BlockModel, f64)> {
    let ring = Affinity::from_fn(3, |a, b| [50.0, 66.0, 34.0][(3 + b - a) % 3]);
    let clique = Affinity::from_fn(2, |a, b| if a + b == 0 { 150.0 } else { 45.0 });
    vec![
        (at(2, 150, 0.3, 3.0).unwrap(), 1.0),
        (at(3, 150, 0.8, 3.0).unwrap(), 1.0),
        (at(7, 150, 0.25, 3.0).unwrap(), 1.0),
        (at(2, 150, 0.3, 4.0).unwrap(), 0.7),
        (at(2, 150, 0.7, -4.0).unwrap(), 1.2),
        (BlockModel::with_signal(&[0.2, 0.3, 0.5], 50.0, 0.25).unwrap(), 1.0),
        (BlockModel::new(&[0.1, 0.9], clique).unwrap(), 1.0),
        (BlockModel::directed(&[1.0 / 3.0; 3], ring).unwrap(), 1.0),
        (at(2, 150, 0.8, 1.5).unwrap().with_directions(), 1.0),
        (at(2, 150, 0.4, 1.0).unwrap().with_binomial_edge_types(1, 0.6).unwrap(), 1.0),
        (
            at(2, 150, 0.4, 0.5)
                .unwrap()
                .with_binomial_edge_types(2, 0.55)
                .unwrap()
                .with_directions(),
            1.0,
        ),
    ]
}

#[test]
fn its_fixed_point_and_free_energy_are_those_of_all_pairs_on_every_instruction_set() {
    for (k, (parameters, beta)) in variants().into_iter().enumerate() {
        let Instance { graph, truth, .. } = Instance::new(&parameters, 150, 1);
        let model = Model::new(&parameters).at_temperature(beta);
        let infer =
            |options| bp::infer(&graph, &model, Start::Planted(&truth), &options, &mut seeded(1));
        let found = infer(Options::default());
        let oracle = all_pairs::solve(&graph, &parameters, beta, &found.marginals, 200);
        assert!(found.converged && oracle.converged, "variant {k}");

        let [ours, theirs] = [&found.marginals, &oracle.marginals].map(|m| m.rows().flatten());
        let gap = ours.zip(theirs).map(|(x, y)| f64::from((x - y).abs())).sum::<f64>() / 150.0;
        let excess = found.free_energy - model.uniform_free_energy_on(&graph);
        println!("{k}: {gap:.1e}, {:.1e} of {excess:.3}", found.free_energy - oracle.free_energy);
        assert_close(gap, 0.0, 0.03);
        assert_close(found.free_energy, oracle.free_energy, 0.02 * excess.abs());
        assert_eq!(
            infer(Options {
                instruction_set: bp::InstructionSet::baseline(),
                ..Options::default()
            }),
            found
        );
    }
}

#[test]
fn below_the_threshold_the_uniform_point_is_stable_and_has_its_free_energy() {
    let weak = at(3, 300, 0.4, 0.4).unwrap();
    let changing = weak.clone().with_dynamics(Dynamics { snapshots: 3, persistence: 0.3 }).unwrap();
    for parameters in [weak.clone(), at(2, 300, 0.85, -0.4).unwrap(), changing] {
        let instance = Instance::new(&parameters, 300, 1);
        for model in [instance.model(), instance.model().with_degree_correction(true)] {
            let found = bp::infer(
                &instance.graph,
                &model,
                Start::Random,
                &Options::default(),
                &mut seeded(1),
            );
            assert!(found.converged);
            assert_close(found.free_energy, model.uniform_free_energy_on(&instance.graph), 1e-4);
        }
    }
    let options = Options { stability: true, ..Options::default() };
    assert_close(theory::kesten_stigum_on(&weak, 300.0).unwrap(), 0.4, 1e-12);
    assert_close(Instance::new(&weak, 300, 1).infer_with(&options).stability.unwrap(), 0.4, 0.02);
}

#[test]
fn the_sparse_equations_fail_where_the_exact_ones_do_not() {
    let instance = Instance::new(&at(2, 400, 0.4, 2.0).unwrap(), 400, 1);
    let model = instance.model().with_non_edges(NonEdges::Sparse);
    let sparse =
        bp::infer(&instance.graph, &model, Start::Random, &Options::default(), &mut seeded(1));
    assert!(instance.overlap(&sparse) < 0.2 && instance.overlap(&instance.infer()) > 0.6);
}

fn learn(graph: &Graph, groups: usize, is_degree_corrected: bool) -> (em::Fit, f64) {
    let (non_edges, revealed, rng) = (NonEdges::Exact, &Revealed::default(), &mut seeded(1));
    let problem = Problem { graph, is_degree_corrected, non_edges, revealed };
    let outliers = spectral::non_backtracking(graph, groups, &Default::default(), rng);
    let options =
        em::Options { bp: Options { max_sweeps: 200, ..Options::default() }, ..Default::default() };
    let fit = em::fit(&problem, groups, &outliers, &options, rng).optima.swap_remove(0);
    let gain = problem.gain(&fit);
    (fit, gain)
}

#[test]
fn em_ends_where_it_would_on_all_pairs() {
    let cliques = BlockModel::symmetric(3, 150.0, 90.0).unwrap();
    let directed = at(2, 150, 0.3, 2.0).unwrap().with_directions();
    for model in [at(2, 150, 0.4, 3.5).unwrap(), at(3, 150, 0.8, -3.5).unwrap(), cliques, directed]
    {
        let (instance, q) = (Instance::new(&model, 150, 1), model.groups());
        let (fit, _) = learn(&instance.graph, q, false);
        let oracle = all_pairs::solve(&instance.graph, &fit.parameters, 1.0, &fit.marginals, 200);
        assert!(fit.converged);
        for (a, b) in (0..q).flat_map(|a| (0..q).map(move |b| (a, b))) {
            assert_close(
                fit.parameters.affinity().get(a, b) / 150.0,
                oracle.next_probabilities[a][b],
                2e-3,
            );
        }
        let given = instance.overlap(&instance.infer());
        assert_close(overlap(&instance, &fit.marginals), given, 0.06);
        assert_close(overlap(&instance, &learn(&instance.graph, q, true).0.marginals), given, 0.06);
    }
}

#[test]
fn em_finds_no_group_of_hubs_where_there_is_none_and_the_groups_where_there_are() {
    for seed in 0..3 {
        let draw = |ratio| Instance::new(&planted(2, 8.0, ratio).with_tail(Some(2.2)), 2000, seed);
        assert!(learn(&draw(1.0).graph, 2, true).1 < 10.0);

        let instance = draw(0.35);
        let model = instance.model().with_degree_correction(true);
        let given =
            bp::infer(&instance.graph, &model, Start::Random, &Options::default(), &mut seeded(1));
        let learned = learn(&instance.graph, 2, true).0;
        assert_close(overlap(&instance, &learned.marginals), instance.overlap(&given), 0.04);
    }
}

#[test]
fn the_edges_that_hubs_cannot_have_do_not_upset_given_parameters() {
    for (ratio, seed) in [(0.45, 1), (0.45, 2), (2.2, 1), (2.2, 2)] {
        let instance = Instance::new(&planted(2, 70.0, ratio).with_tail(Some(2.15)), 350, seed);
        assert!(instance.graph.mean_degree() < 55.0);
        let (model, rng) = (instance.model().with_degree_correction(true), &mut seeded(1));
        let found = bp::infer(&instance.graph, &model, Start::Random, &Options::default(), rng);
        assert!(instance.overlap(&found) > 0.85, "{ratio}: {}", instance.overlap(&found));
    }
}
