//! Missing links, false ones, and the nodes to ask about.

use bp_core::active::{self, Strategy, Survey};
use bp_core::bp::{self, Model, Options, Start};
use bp_core::em::Problem;
use bp_core::links::{self, CommonNeighbours, DegreeProduct, Errors, Rates, Rating};
use bp_core::{Affinity, BlockModel, Graph, Revealed, seeded, theory};

use crate::support::{Instance, assert_close, complete_graph, planted};

#[test]
fn the_area_under_the_curve_counts_ties_as_half() {
    assert_eq!(links::auc(&[3.0, 1.0], &mut [2.0, 1.0]), Some(0.625));
    assert_eq!(links::auc(&[], &mut [1.0]), None);
}

#[test]
fn the_ratings_with_no_model_leave_a_present_link_out() {
    let graph = Graph::new(5, &[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [3, 4]]);
    let (shared, product) = (CommonNeighbours::new(&graph), DegreeProduct::new(&graph));
    assert_eq!(
        [shared.of_absent([2, 3]), shared.of_present([0, 1]), shared.of_present([3, 4])],
        [2.0, 2.0, 0.0]
    );
    assert_eq!([product.of_absent([2, 3]), product.of_present([0, 1])], [6.0, 4.0]);
}

#[test]
fn errors_make_the_model_that_they_are_said_to() {
    let (model, errors) = (planted(2, 8.0, 0.1), Errors { missing: 0.3, spurious: 0.5 });
    let observed = errors.on_model(model.clone()).unwrap();
    let ratio = theory::kesten_stigum(&observed).unwrap() / theory::kesten_stigum(&model).unwrap();
    assert_close(ratio, 0.7 * 0.7 / 1.2, 1e-12);

    let Instance { graph, truth, mut rng, .. } = Instance::new(&model, 20_000, 1);
    let (seen, wrong) = errors.on_graph(&graph, &mut rng);
    assert!(wrong.missing.iter().all(|&link| graph.has_arc(link) && !seen.has_arc(link)));
    assert!(wrong.spurious.iter().all(|&link| !graph.has_arc(link) && seen.has_arc(link)));
    let counted = bp_core::Mixing::new(&seen, &truth).parameters(false, false).unwrap();
    (0..2).for_each(|b| {
        assert_close(counted.affinity().get(0, b), observed.affinity().get(0, b), 0.25)
    });

    let full = Graph::new(6, &complete_graph(0..6));
    assert_eq!(Errors { missing: 0.0, spurious: 1.0 }.on_graph(&full, &mut rng).0, full);
}

/// On a tree with no field, taking a link out leaves two parts that say nothing of each other.
#[test]
fn a_link_is_rated_as_it_would_be_if_it_were_absent() {
    let rates =
        Affinity::General(vec![vec![5.0, 0.5, 1.0], vec![0.5, 3.0, 0.2], vec![1.0, 0.2, 0.1]]);
    let model = Model::new(&BlockModel::new(&[0.2, 0.5, 0.3], rates.clone()).unwrap());
    let model = model.without_field().with_revealed(Revealed::new([(0, 0), (5, 1)]));
    let edges = [[0, 1], [1, 2], [1, 3], [3, 4], [4, 5]];
    let solve = |graph: &Graph| {
        bp::infer(graph, &model, Start::Random, &Options::default(), &mut seeded(1)).marginals
    };
    let whole = Graph::new(6, &edges);
    for link in edges {
        let cut = Graph::new(6, &Vec::from_iter(edges.into_iter().filter(|&edge| edge != link)));
        let without = Rates::new(&cut, &solve(&cut), &rates, false).of_absent(link);
        assert_close(
            Rates::new(&whole, &solve(&whole), &rates, false).of_present(link) / without,
            1.0,
            1e-3,
        );
    }
}

#[test]
fn the_likeliest_missing_links_are_those_of_a_search_of_every_pair() {
    let flow =
        BlockModel::directed(&[0.3, 0.7], Affinity::General(vec![vec![2.0, 9.0], vec![0.5, 3.0]]))
            .unwrap();
    for model in [
        planted(3, 6.0, 0.1),
        planted(2, 6.0, 8.0).with_tail(Some(2.5)),
        planted(2, 3.0, 1.0),
        flow,
    ] {
        let instance = Instance::new(&model, 300, 1);
        let (graph, marginals) = (&instance.graph, instance.infer().marginals);
        let rates = Rates::new(graph, &marginals, model.affinity(), model.tail().is_some());
        let pairs = (0..300).flat_map(|i| (0..300).map(move |j| [i, j]));
        let absent = pairs
            .filter(|&[i, j]| (i < j || i > j && graph.is_directed()) && !graph.has_arc([i, j]));
        let mut all = Vec::from_iter(absent.map(|pair| rates.of_absent(pair)));
        all.sort_by(|x, y| y.total_cmp(x));

        let mut best = rates.likeliest_missing(500);
        best.iter().zip(&all).for_each(|((_, rate), exact)| assert_close(rate / exact, 1.0, 1e-3));
        best.sort_by_key(|entry| entry.0);
        best.dedup_by_key(|entry| entry.0);
        assert!(best.len() == 500 && best.iter().all(|(pair, _)| !graph.has_arc(*pair)));
        assert_eq!(rates.likeliest_missing(usize::MAX).len(), all.len());
    }
}

/// With every group known, a missing link is inside one with probability 10/11, and any pair with 1/2.
#[test]
fn clear_groups_predict_links_as_well_as_anything_can() {
    let (model, errors) = (planted(2, 30.0, 0.1), Errors { missing: 0.1, spurious: 0.1 });
    let Instance { graph, mut rng, .. } = Instance::new(&model, 3000, 1);
    let ((seen, wrong), model) =
        (errors.on_graph(&graph, &mut rng), errors.on_model(model).unwrap());
    let found = bp::infer(&seen, &Model::new(&model), Start::Random, &Options::default(), &mut rng);
    let (rates, best) = (
        Rates::new(&seen, &found.marginals, model.affinity(), false),
        0.5 + (10.0 / 11.0 - 0.5) / 2.0,
    );
    assert_close(wrong.auc_of_missing(&seen, &rates, &mut rng).unwrap(), best, 0.02);
    assert_close(wrong.auc_of_spurious(&seen, &rates).unwrap(), best, 0.02);
}

/// The weight of two groups with the rates integrated out.
fn integrated(problem: &Problem, code: usize) -> f64 {
    let (graph, group) = (problem.graph, |node: u32| code >> node & 1);
    let factorial = |k: f64| (1..=k as u32).map(f64::from).product::<f64>();
    let nodes = || 0..graph.nodes() as u32;
    let block = |(a, b): (usize, usize)| {
        let is_in = |&[i, j]: &[u32; 2]| {
            (group(i), group(j)) == (a, b) && (graph.is_directed() || a != b || i < j)
        };
        let pairs = nodes()
            .flat_map(|i| nodes().map(move |j| [i, j]))
            .filter(|[i, j]| i != j)
            .filter(is_in)
            .count() as f64;
        let e = graph.arcs().filter(is_in).count() as f64;
        let ends =
            |end: usize, c: usize| graph.arcs().filter(|arc| group(arc[end]) == c).count() as f64;
        let chance = ends(0, a) * ends(1, b)
            / graph.arcs().count() as f64
            / if a == b && !graph.is_directed() { 2.0 } else { 1.0 };
        match problem.is_degree_corrected {
            true => factorial(e) / (chance + 1.0).powf(e + 1.0),
            false => factorial(e) * factorial(pairs - e) / factorial(pairs + 1.0),
        }
    };
    let is_possible = nodes()
        .all(|i| problem.revealed.get(i as usize).is_none_or(|a| usize::from(a) == group(i)));
    let blocks =
        [(0, 0), (0, 1), (1, 1), (1, 0)].into_iter().take(if graph.is_directed() { 4 } else { 3 });
    f64::from(is_possible) * blocks.map(block).product::<f64>()
}

#[test]
fn a_survey_has_the_exact_marginals_and_information() {
    let arcs = [[0, 1], [1, 2], [2, 0], [0, 3], [3, 4], [4, 5], [5, 3], [5, 6], [6, 4], [1, 0]];
    let (graphs, revealed) =
        ([Graph::new(7, &arcs), Graph::directed(7, &arcs)], Revealed::new([(2, 1)]));
    let entropy =
        |p: f64| if p > 0.0 && p < 1.0 { -p * p.ln() - (1.0 - p) * (1.0 - p).ln() } else { 0.0 };
    for (graph, is_degree_corrected) in
        graphs.iter().flat_map(|graph| [(graph, false), (graph, true)])
    {
        let problem = Problem {
            graph,
            is_degree_corrected,
            non_edges: Default::default(),
            revealed: &revealed,
        };
        let options = active::Options { chains: 20, sweeps: 2000, is_parallel: false };
        let survey = Survey::new(&problem, 2, &[None], &options, &mut seeded(1));
        let weights = Vec::from_iter((0..128).map(|code| integrated(&problem, code)));
        let mean = |f: &dyn Fn(usize) -> f64| {
            (0..128)
                .filter(|&code| weights[code] > 0.0)
                .map(|code| weights[code] * f(code))
                .sum::<f64>()
                / weights.iter().sum::<f64>()
        };
        for node in 0..7 {
            let marginal = mean(&|code| (code >> node & 1) as f64);
            let left =
                mean(&|code| entropy(weights[code] / (weights[code] + weights[code ^ 1 << node])));
            assert_close(survey.marginals.of(node)[1].into(), marginal, 0.02);
            assert_close(survey.information[node], entropy(marginal) - left, 0.01);
        }
    }
}

/// The first clique is settled by its label. The second is settled by any of its own, unlike a lone node.
#[test]
fn the_best_question_is_one_that_settles_others() {
    let cliques = [complete_graph(0..7), complete_graph(7..14), complete_graph(14..21)].concat();
    let graph = Graph::new(24, &cliques);
    let problem = Problem {
        graph: &graph,
        is_degree_corrected: true,
        non_edges: Default::default(),
        revealed: &Revealed::new([(0, 0)]),
    };
    let survey = Survey::new(
        &problem,
        3,
        &[None],
        &active::Options { chains: 64, ..Default::default() },
        &mut seeded(1),
    );
    for strategy in [Strategy::MutualInformation, Strategy::AverageAgreement] {
        let ranking = survey.ranking(&problem, strategy, &mut seeded(2));
        assert!(
            ranking[..14].iter().all(|node| (7..21).contains(node)),
            "{strategy:?}: {ranking:?}"
        );
    }
}
