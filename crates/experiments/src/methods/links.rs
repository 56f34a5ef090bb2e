//! Two ways to rate links with no model. They find no groups, and are scored by their AUC.

use bp_core::Graph;
use bp_core::links::{CommonNeighbours, DegreeProduct, Rating};

use super::{Ability, Answer, Evidence, Method, Needs, Run};
use crate::record::Record;

pub static COMMON_NEIGHBOURS: Method = Method {
    name: "common-neighbours",
    title: "common neighbours",
    run: Run::OnGraph(|evidence, _, _| rate(evidence, CommonNeighbours::new)),
    ..BASELINE
};

pub static DEGREE_PRODUCT: Method = BASELINE;

const BASELINE: Method = Method {
    name: "degree-product",
    title: "product of degrees",
    options: &[],
    columns: &[],
    knows_model: false,
    abilities: &[Ability::RateLinks, Ability::OnlyRateLinks],
    is_optimal: |_| false,
    run: Run::OnGraph(|evidence, _, _| rate(evidence, DegreeProduct::new)),
    needs: |size, _| {
        Ok(Needs { seconds: 0.05 + 1e-7 * size.edges, bytes: 16.0 * (size.nodes + size.edges) })
    },
};

fn rate<R: Rating>(evidence: &Evidence, rating: fn(&Graph) -> R) -> Answer {
    evidence.judge.inspect(|judge| judge(&rating(evidence.graph)));
    Answer { labels: None, record: Record::default() }
}
