//! The law of a node's degree. In group a it is a sum of binomials, one for the N_b other nodes of
//! each group, and is Poisson only on a sparse graph:
//!
//! ```text
//! P_a = the convolution over b of Binomial(N_b, c_ab/n)
//! ```

use crate::BlockModel;

/// P_a(d) on a graph of so many `nodes`, for d from 0 to `most`.
pub fn degree_law(model: &BlockModel, nodes: usize, a: usize, most: usize) -> Vec<f64> {
    let mut law = vec![0.0; most + 1];
    law[0] = 1.0;
    for (b, n_b) in model.sizes().iter().enumerate() {
        let others = ((n_b * nodes as f64).round() as usize).saturating_sub(usize::from(a == b));
        let term = binomial(others, model.affinity().get(a, b) / nodes as f64, most);
        let convolved =
            |d: usize| term.iter().zip(law[..=d].iter().rev()).map(|(x, y)| x * y).sum();
        law = (0..=most).map(convolved).collect();
    }
    law
}

/// The probabilities of 0, 1, … successes, up to `most`.
fn binomial(trials: usize, p: f64, most: usize) -> Vec<f64> {
    let [log_p, log_not] = [p, 1.0 - p].map(|x| libm::log(x.max(f64::MIN_POSITIVE)));
    let mut log_ways = 0.0;
    let probability = |k: usize| {
        let (successes, failures) = (k as f64, (trials - k) as f64);
        let log = log_ways + successes * log_p + failures * log_not;
        log_ways += libm::log(failures / (successes + 1.0));
        libm::exp(log)
    };
    (0..=most.min(trials)).map(probability).collect()
}

#[test]
fn a_clique_and_coin_tosses_add_up() {
    // Two sure neighbours in a node's own group, and three at even odds in the other.
    let law = degree_law(&BlockModel::symmetric(2, 6.0, 3.0).unwrap(), 6, 0, 6);
    let eighths = [0.0, 0.0, 1.0, 3.0, 3.0, 1.0, 0.0];
    assert!(law.iter().zip(eighths).all(|(p, k)| (8.0 * p - k).abs() < 1e-12), "{law:?}");
}
