use bp_core::{Affinity, BlockModel, Graph, Labels, ModelError, seeded};

use crate::support::{Instance, assert_close, assert_mean, planted};

#[test]
fn graphs_are_simple_and_sorted_whatever_they_are_given() {
    let graph = Graph::new(4, &[[3, 1], [2, 2], [0, 3], [1, 3], [0, 1]]);
    assert_eq!(graph.edges(), [[0, 1], [0, 3], [1, 3]]);
    assert_eq!(graph.degrees(), [2, 2, 0, 2]);
}

#[test]
fn small_graphs_have_the_binomial_mean_and_variance() {
    let model = BlockModel::symmetric(2, 4.0, 4.0).unwrap();
    let counts: Vec<f64> = (0..20_000)
        .map(|seed| Instance::new(&model, 20, seed).graph.edges().len() as f64)
        .collect();
    assert_mean(&counts, 190.0 * 0.2, 0.25);
    assert_mean(
        &counts.iter().map(|m| (m - 38.0).powi(2)).collect::<Vec<_>>(),
        190.0 * 0.2 * 0.8,
        2.0,
    );
}

#[test]
fn every_pair_of_groups_has_its_own_density() {
    let matrix = vec![vec![30.0, 2.0, 0.0], vec![2.0, 60.0, 9.0], vec![0.0, 9.0, 5.0]];
    let model = BlockModel::new(&[0.2, 0.3, 0.5], Affinity::General(matrix.clone())).unwrap();
    let instances: Vec<Instance> = (0..2000).map(|seed| Instance::new(&model, 60, seed)).collect();
    for (a, b, pairs) in
        [(0, 0, 66.0), (0, 1, 216.0), (0, 2, 360.0), (1, 1, 153.0), (1, 2, 540.0), (2, 2, 435.0)]
    {
        let density = |instance: &Instance| {
            let groups = instance
                .graph
                .edges()
                .iter()
                .map(|edge| edge.map(|i| instance.truth.as_slice()[i as usize].into()));
            groups.filter(|&ends: &[usize; 2]| ends == [a, b] || ends == [b, a]).count() as f64
                / pairs
        };
        assert_mean(&instances.iter().map(density).collect::<Vec<_>>(), matrix[a][b] / 60.0, 0.01);
    }
}

#[test]
fn pairs_may_outnumber_32_bits() {
    let Instance { graph, .. } = Instance::new(&planted(2, 3.0, 0.5), 200_000, 1);
    assert_close(graph.edges().len() as f64, 3e5, 5.0 * 3e5f64.sqrt());
    // The last nodes get their share too.
    assert_mean(
        &graph.degrees()[190_000..].iter().map(|&d| d.into()).collect::<Vec<_>>(),
        3.0,
        0.1,
    );
}

#[test]
fn the_order_of_the_nodes_says_nothing_of_their_groups() {
    let Instance { truth, .. } = Instance::new(&planted(2, 3.0, 0.1), 40_000, 1);
    let labels = truth.as_slice();
    assert_mean(&labels[..20_000].iter().map(|&a| a.into()).collect::<Vec<_>>(), 0.5, 0.02);
    assert_mean(
        &labels.windows(2).map(|pair| (pair[0] == pair[1]).into()).collect::<Vec<_>>(),
        0.5,
        0.02,
    );
}

#[test]
fn groups_are_as_equal_as_the_nodes_allow() {
    assert_eq!(planted(3, 1.0, 0.5).group_counts(100), Ok(vec![33, 34, 33]));
    assert_eq!(planted(7, 0.1, 0.5).group_counts(7), Ok(vec![1; 7]));
}

#[test]
fn a_larger_alpha_reveals_the_same_nodes_and_more() {
    let truth = Labels::random(1000, &[0.2, 0.3, 0.5], &mut seeded(1));
    let shown = |alpha| {
        let revealed = truth.reveal(alpha, &mut seeded(2));
        Vec::from_iter((0..1000).filter_map(|i| Some((i, revealed.get(i)?))))
    };
    assert_eq!([0.0, 0.1, 0.3, 1.0].map(|alpha| shown(alpha).len()), [0, 100, 300, 1000]);
    assert!(
        shown(0.1)
            .iter()
            .all(|pair| shown(0.3).contains(pair) && truth.as_slice()[pair.0] == pair.1)
    );
}

#[test]
fn impossible_parameters_are_refused() {
    assert!(matches!(BlockModel::planted(2, 3.0, -0.1), Err(ModelError::Negative(_))));
    assert!(matches!(BlockModel::planted(2, f64::NAN, 0.1), Err(ModelError::Negative(_))));
    assert!(matches!(BlockModel::with_difference(2, 3.0, -6.1), Err(ModelError::Negative(_))));
    assert!(matches!(planted(2, 30.0, 0.0).group_counts(50), Err(ModelError::TooDense { .. })));
    assert!(matches!(planted(9, 0.1, 0.5).group_counts(8), Err(ModelError::EmptyGroup { .. })));
    // The very edge of what is possible is not lost to rounding.
    assert_eq!(BlockModel::with_difference(3, 0.7, 2.1).unwrap().affinity().get(0, 1), 0.0);
}

/// If this fails, a library now draws other numbers, and every stored result needs a new revision.
#[test]
fn a_seed_gives_the_same_graph_in_every_version() {
    let Instance { graph, truth, .. } = Instance::new(&planted(2, 2.0, 0.2), 8, 1);
    assert_eq!(
        format!("{:?} {:?}", truth.as_slice(), graph.edges()),
        "[1, 0, 1, 1, 1, 0, 0, 0] [[0, 1], [1, 2], [1, 3], [1, 7], [2, 4], [4, 7], [5, 7], [6, 7]]"
    );
}
