//! Pseudo-likelihood, link communities, variational inference, and topics.

use bp_core::topics::{self, Corpus, Options, Problem};
use bp_core::{
    BlockModel, Confusion, Generator, Graph, Labels, Marginals, em, modularity, pseudo_likelihood,
    seeded, svi,
};
use proptest::prelude::*;

use crate::support::{Instance, assert_close, complete_graph, planted, seeded_cases};

type Baseline = fn(&Graph, usize, &mut Generator) -> Option<Marginals>;

const OVERLAPPING: [Baseline; 2] = [
    |graph, groups, rng| {
        let problem = Problem { graph, corpus: &Corpus::EMPTY, groups, text_weight: 0.0 };
        Some(topics::infer(&problem, &Options::OF_LINKS, rng).memberships)
    },
    |graph, groups, rng| Some(svi::infer(graph, groups, &Default::default(), rng).memberships),
];

fn baselines() -> impl Iterator<Item = Baseline> {
    let pseudo: Baseline =
        |graph, groups, rng| Some(pseudo_likelihood::infer(graph, groups, 10, rng)?.marginals);
    OVERLAPPING.into_iter().chain([pseudo])
}

#[track_caller]
fn assert_never_falls(objectives: &[f64]) {
    let falls = objectives.windows(2).any(|pair| pair[1] < pair[0] - 1e-6 * (1.0 + pair[0].abs()));
    assert!(!falls && objectives.iter().all(|x| x.is_finite()), "{objectives:?}");
}

#[test]
fn each_baseline_finds_clear_groups_and_no_others() {
    for (baseline, ratio) in baselines().flat_map(|baseline| [(baseline, 0.1), (baseline, 1.0)]) {
        let Instance { graph, truth, mut rng, .. } =
            Instance::new(&planted(3, 20.0, ratio), 1500, 1);
        let labels = baseline(&graph, 3, &mut rng).map(|found| found.labels(&mut rng));
        let overlap = labels.and_then(|labels| Confusion::new(&truth, &labels).overlap());
        assert!(
            if ratio < 1.0 { overlap > Some(0.95) } else { overlap < Some(0.07) },
            "{overlap:?}"
        );
    }
}

#[test]
fn a_node_of_two_cliques_is_half_in_each() {
    let graph = Graph::new(23, &[complete_graph(0..12), complete_graph(11..23)].concat());
    for baseline in OVERLAPPING {
        let shares = baseline(&graph, 2, &mut seeded(1)).unwrap();
        assert_close(shares.of(11)[0].into(), 0.5, 0.1);
        assert!((shares.of(0)[0] - shares.of(22)[0]).abs() > 0.9);
    }
}

#[test]
fn the_pseudo_likelihood_never_falls_within_a_round() {
    let Instance { graph, mut rng, .. } = Instance::new(&planted(3, 8.0, 0.25), 2000, 1);
    let rounds = pseudo_likelihood::infer(&graph, 3, 10, &mut rng).unwrap().objectives;
    assert!(rounds[0].len() > 2);
    rounds.iter().for_each(|objectives| assert_never_falls(objectives));
}

proptest! {
    #![proptest_config(seeded_cases(40))]

    /// Some nodes have no links, and some no words.
    #[test]
    fn no_step_of_em_lowers_the_objective(
        edges in prop::collection::vec([0..12u32, 0..12u32], 0..30),
        counts in prop::collection::vec(prop::collection::vec((0..6u32, 1..4u32), 0..4), 12),
        text_weight in prop::sample::select(vec![0.0, 0.1, 0.5, 0.9, 1.0]),
        groups in 2..6usize,
    ) {
        let (graph, corpus) = (Graph::new(12, &edges), Corpus::new(6, counts));
        let problem = Problem { graph: &graph, corpus: &corpus, groups, text_weight };
        let after = |max_sweeps| {
            let options = Options { starts: 1, tolerance: f64::MIN, max_sweeps, ..Options::OF_LINKS };
            topics::infer(&problem, &options, &mut seeded(1)).objective
        };
        assert_never_falls(&Vec::from_iter((0..12).map(after)));

        let searched = topics::infer(&problem, &Options { starts: 1, ..Options::OF_TEXT }, &mut seeded(1));
        assert_never_falls(&searched.climb);
        let all = baselines().filter_map(|baseline| baseline(&graph, groups, &mut seeded(1))).chain([searched.memberships]);
        for shares in all {
            prop_assert!(shares.rows().all(|row| (row.iter().sum::<f32>() - 1.0).abs() < 1e-3));
        }
    }
}

#[test]
fn text_and_links_together_beat_either_alone() {
    let Instance { graph, truth, mut rng, .. } = Instance::new(&planted(3, 4.0, 0.15), 900, 1);
    let corpus = Corpus::sample(&truth, 300, 20, 0.22, &mut rng);
    let [links, both, text] = [0.0, 0.9, 1.0].map(|text_weight| {
        let problem = Problem { graph: &graph, corpus: &corpus, groups: 3, text_weight };
        topics::infer(&problem, &Options { starts: 2, ..Options::OF_TEXT }, &mut rng)
    });
    let overlap = |labels: &Labels| Confusion::new(&truth, labels).overlap().unwrap();
    assert!(overlap(&both.labels) > 0.1 + overlap(&links.labels).max(overlap(&text.labels)));

    // Word v belongs to the topic v mod 3.
    let names = Confusion::new(&truth, &both.labels).matching();
    for topic in 0..3 {
        assert!(both.top_words(topic)[..3].iter().all(|(word, _)| Some(word % 3) == names[topic]));
    }
}

#[test]
fn each_baseline_finds_groups_on_a_dense_graph() {
    let model = BlockModel::symmetric(2, 148.0, 124.0).unwrap();
    for baseline in baselines() {
        let Instance { graph, truth, mut rng, .. } = Instance::new(&model, 150, 1);
        let labels = baseline(&graph, 2, &mut rng).unwrap().labels(&mut rng);
        let overlap = Confusion::new(&truth, &labels).overlap();
        assert!(overlap > Some(0.9), "{overlap:?}");
    }
}

#[test]
fn modularity_bp_parts_many_groups() {
    let Instance { graph, truth, revealed, mut rng, .. } =
        Instance::new(&planted(24, 14.0, 0.005), 720, 1);
    let beta = modularity::glassy_beta(24, graph.excess_degree(), 1.0).unwrap();
    let problem = modularity::Problem { graph: &graph, groups: 24, beta, revealed: &revealed };
    let options = em::Options { starts: 1, is_parallel: false, bp: Default::default() };
    let found = modularity::infer_with_restart(&problem, &options, &mut rng);
    assert_close(Confusion::new(&truth, &found.labels).overlap().unwrap(), 1.0, 0.01);
}
