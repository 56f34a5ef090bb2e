//! Two ways to rate links with no model. They find no groups, and are scored by their AUC.

use bp_core::Graph;
use bp_core::links::{CommonNeighbours, DegreeProduct, Rating};

use super::{Answer, Method, MethodInput, Run};
use crate::models::Features;
use crate::record::Record;

pub static COMMON_NEIGHBOURS: Method = baseline(
    "common-neighbours",
    "common neighbours",
    Run::OnGraph(|input, _, _| rate(input, CommonNeighbours::new)),
);

pub static DEGREE_PRODUCT: Method = baseline(
    "degree-product",
    "product of degrees",
    Run::OnGraph(|input, _, _| rate(input, DegreeProduct::new)),
);

const fn baseline(name: &'static str, title: &'static str, run: Run) -> Method {
    let errors = Features::LINK_ERRORS;
    Method { uses: errors, requires: errors, ..Method::new(name, title, run) }
}

fn rate<R: Rating>(input: &MethodInput, rating: fn(&Graph) -> R) -> Answer {
    input.judge.inspect(|judge| judge(&rating(input.graph)));
    Answer::new(None, Record::default())
}
