//! The heat bath, annealing and mean field on planted graphs, and on inputs that break them.

use bp_core::{
    BlockModel, Confusion, Graph, Labels, Revealed, annealing, mcmc, mean_field, seeded,
};

use crate::support::{Instance, assert_close, complete_graph, planted};

type Outcomes = (mcmc::Outcome, annealing::Outcome, mean_field::Outcome);

fn run_all(graph: &Graph, model: &BlockModel, revealed: &Revealed, sweeps: usize) -> Outcomes {
    let rng = &mut seeded(0);
    let sampling = mcmc::Options { burn_in: sweeps, samples: sweeps / 4 };
    (
        mcmc::infer(graph, model, revealed, None, &sampling, rng),
        annealing::ground_state(graph, model, revealed, &annealing::Options { sweeps }, rng),
        mean_field::infer(graph, model, revealed, None, &Default::default(), rng),
    )
}

fn guesses(instance: &Instance) -> [Labels; 3] {
    let (sampled, cooled, mean) =
        run_all(&instance.graph, &instance.parameters, &instance.revealed, 600);
    [sampled.marginals.labels(&mut seeded(1)), cooled.labels, mean.marginals.labels(&mut seeded(1))]
}

fn overlap(truth: &Labels, guess: &Labels) -> f64 {
    Confusion::new(truth, guess).overlap().unwrap()
}

#[test]
fn each_finds_groups_well_above_the_threshold() {
    let colouring = BlockModel::coloring(3, 12.0).unwrap();
    for model in [planted(2, 8.0, 0.1), planted(2, 8.0, 10.0), planted(4, 16.0, 0.02), colouring] {
        let instance = Instance::new(&model, 1000, 1);
        let overlaps = guesses(&instance).map(|guess| overlap(&instance.truth, &guess));
        assert!(overlaps.iter().all(|&overlap| overlap > 0.9), "{overlaps:?} on {model:?}");
    }
}

#[test]
fn none_stalls_on_many_unequal_or_dense_groups() {
    for (model, nodes) in [
        (planted(24, 14.0, 0.005), 480),
        (BlockModel::with_signal(&[0.12, 0.88], 12.0, 0.7).unwrap(), 800),
        (BlockModel::with_signal(&[0.2, 0.8], 60.0, 0.25).unwrap(), 150),
        (BlockModel::symmetric(2, 148.0, 124.0).unwrap(), 150),
    ] {
        let instance = Instance::new(&model, nodes, 1);
        let overlaps = guesses(&instance).map(|guess| overlap(&instance.truth, &guess));
        assert!(overlaps.iter().all(|&overlap| overlap > 0.93), "{overlaps:?} on {model:?}");
    }
}

#[test]
fn a_few_revealed_labels_name_alike_groups() {
    for seed in 0..3 {
        let mut instance = Instance::new(&planted(3, 14.0, 0.05), 900, seed);
        let truth = instance.truth.as_slice();
        let one_of = |a| (truth.iter().position(|&own| own == a).unwrap(), a);
        instance.revealed = Revealed::new((0..3).map(one_of));
        for guess in guesses(&instance) {
            let right = guess.as_slice().iter().zip(truth).filter(|(a, b)| a == b).count();
            assert!(right > 880, "{right}");
        }
    }
}

#[test]
fn each_finds_nothing_without_structure() {
    let instance = Instance::new(&planted(2, 8.0, 1.0), 2000, 1);
    guesses(&instance)
        .iter()
        .for_each(|guess| assert_close(overlap(&instance.truth, guess), 0.0, 0.1));
}

#[test]
fn each_gives_unequal_or_revealed_groups_their_own_names() {
    let unequal = BlockModel::with_signal(&[0.3, 0.7], 10.0, 0.7).unwrap();
    let instances = (0..4).map(|seed| Instance::new(&unequal, 1000, seed));
    for instance in
        instances.chain([Instance::new(&planted(3, 12.0, 0.1), 1000, 1).revealing(0.05)])
    {
        let right = guesses(&instance).map(|guess| {
            guess.as_slice().iter().zip(instance.truth.as_slice()).filter(|(a, b)| a == b).count()
        });
        assert!(right.iter().all(|&right| right > 950), "{right:?}");
    }
}

#[test]
fn only_a_planted_start_finds_groups_in_the_hard_phase() {
    let Instance { graph, parameters, truth, revealed, mut rng } =
        Instance::new(&BlockModel::coloring(5, 15.0).unwrap(), 2000, 1);
    let options = mcmc::Options { burn_in: 100, samples: 100 };
    let [informed, blind] = [Some(&truth), None].map(|start| {
        let found = mcmc::infer(&graph, &parameters, &revealed, start, &options, &mut rng);
        overlap(&truth, &found.marginals.labels(&mut rng))
    });
    assert!(informed > 0.8 && blind < 0.15, "{informed}, {blind}");
}

#[test]
fn annealing_bisects_a_cubic_graph_within_a_point_of_the_optimum() {
    let rng = &mut seeded(1);
    let graph = Graph::random_regular(10_000, 3, rng).unwrap();
    let (model, hidden) = (planted(2, 3.0, 1.0), Revealed::default());
    let found = annealing::ground_state(&graph, &model, &hidden, &Default::default(), rng);
    assert_eq!(found.labels.as_slice().iter().filter(|&&a| a == 0).count(), 5000);
    assert!((0.07..0.085).contains(&found.cut), "{}", found.cut);
}

#[test]
fn annealing_cuts_fewer_edges_than_the_planted_labels() {
    let Instance { graph, parameters, truth, revealed, mut rng } =
        Instance::new(&planted(2, 3.0, 0.15), 2000, 1);
    let mut cut = |revealed| {
        annealing::ground_state(
            &graph,
            &parameters,
            revealed,
            &annealing::Options { sweeps: 500 },
            &mut rng,
        )
        .cut
    };
    let everything = truth.reveal(1.0, &mut seeded(0));
    assert!(cut(&revealed) < cut(&everything) - 0.02);
}

#[track_caller]
fn assert_sound(graph: &Graph, model: &BlockModel, revealed: &Revealed, sweeps: usize) -> Outcomes {
    let (sampled, cooled, mean) = run_all(graph, model, revealed, sweeps);
    for marginals in [&sampled.marginals, &mean.marginals] {
        assert_eq!(marginals.rows().len(), graph.nodes());
        for (i, psi) in marginals.rows().enumerate() {
            assert!(psi.iter().all(|&p| p >= 0.0));
            assert_close(psi.iter().sum::<f32>().into(), 1.0, 1e-5);
            if let Some(a) = revealed.get(i) {
                assert_eq!((psi[usize::from(a)], cooled.labels.as_slice()[i]), (1.0, a));
            }
        }
    }
    assert!((0.0..=1.0).contains(&cooled.cut));
    assert!(!cooled.energy.is_nan() && !mean.free_energy.is_nan());
    (sampled, cooled, mean)
}

#[test]
fn degenerate_inputs_give_finite_results() {
    let star = Graph::new(3001, &Vec::from_iter((1..=3000).map(|leaf| [0, leaf])));
    let cliques = Graph::new(8, &[complete_graph(0..4), complete_graph(4..8)].concat());
    let (many, _) = planted(128, 2.0, 0.1).sample(130, &mut seeded(0)).unwrap();
    for (graph, model) in [
        (star, planted(2, 3.0, 0.01)),
        (cliques, BlockModel::symmetric(2, 8.0, 0.0).unwrap()),
        (Graph::new(6, &complete_graph(0..6)), BlockModel::symmetric(3, 6.0, 6.0).unwrap()),
        (Graph::new(9, &[]), planted(2, 0.0, 0.5)),
        (Graph::new(9, &[]), planted(3, 1.0, 0.0)),
        (Graph::new(1, &[]), planted(3, 0.5, 0.5)),
        (Graph::new(0, &[]), planted(2, 0.0, 0.5)),
        (many, planted(128, 2.0, 0.1)),
    ] {
        let (_, cooled, mean) = assert_sound(&graph, &model, &Revealed::default(), 100);
        assert!(cooled.energy.is_finite() && mean.free_energy.is_finite(), "{model:?}");
        assert!(!graph.edges().is_empty() || cooled.cut == 0.0);
    }
}

#[test]
fn contradictions_give_infinite_energies_and_sound_marginals() {
    let path = Graph::new(3, &[[0, 1], [1, 2]]);
    let ends = Revealed::new([(0, 0), (2, 1)]);
    let (sampled, cooled, mean) = assert_sound(&path, &planted(2, 1.0, 0.0), &ends, 100);
    assert_eq!([cooled.energy, mean.free_energy], [f64::INFINITY; 2]);
    assert_close(sampled.marginals.rows().nth(1).unwrap()[0].into(), 0.5, 1e-6);
}

#[test]
fn overfull_groups_and_runs_of_no_sweeps_are_survived() {
    let Instance { graph, parameters, .. } = Instance::new(&planted(3, 3.0, 0.2), 30, 1);
    for (known, sweeps) in [(25, 100), (30, 100), (0, 0), (0, 1)] {
        assert_sound(&graph, &parameters, &Revealed::new((0..known).map(|i| (i, 0))), sweeps);
    }
}
