//! The spectral methods, which know only the graph and the number of groups.

use bp_core::spectral::{self, Options, Outliers};
use bp_core::{Generator, Graph};

use super::{Answer, Evidence, Grants, Method, Needs};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;

static TOLERANCE: Key = Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-6..=0.1))
    .or(|| Options::default().tolerance.into());
static MAX_PRODUCTS: Key = Key::new("max_products", "cap", "most products", Kind::Whole(1.0..=1e9))
    .or(|| (Options::default().max_products as f64).into());

pub static NON_BACKTRACKING: Method =
    method("non-backtracking", "non-backtracking", |evidence, options, rng| {
        run(spectral::non_backtracking, evidence, options, rng)
    });
pub static BETHE_HESSIAN: Method =
    method("bethe-hessian", "Bethe Hessian", |evidence, options, rng| {
        run(spectral::bethe_hessian, evidence, options, rng)
    });
pub static ADJACENCY: Method = method("adjacency", "adjacency", |evidence, options, rng| {
    run(spectral::adjacency, evidence, options, rng)
});

static OPTIONS: [&Key; 2] = [&TOLERANCE, &MAX_PRODUCTS];

const fn method(
    name: &'static str,
    title: &'static str,
    run: fn(&Evidence, &Parameters, &mut Generator) -> Answer,
) -> Method {
    Method {
        name,
        title,
        revision: 1,
        options: &OPTIONS,
        columns: &["outliers", "products"],
        grants: |_| Grants::default(),
        run,
        // It is the squared overlap near a threshold, and unlike that it serves unequal groups too.
        order: |record, _| record.get("nmi"),
        needs: |size| Needs {
            seconds: 3e-7 * (2.0 * size.edges + size.nodes) * size.groups as f64,
            bytes: spectral::memory(size.nodes, size.edges, size.groups),
        },
    }
}

type Solver = fn(&Graph, usize, &Options, &mut Generator) -> Outliers;

fn run(solve: Solver, evidence: &Evidence, options: &Parameters, rng: &mut Generator) -> Answer {
    let options = Options {
        tolerance: options.number(&TOLERANCE),
        max_products: options.number(&MAX_PRODUCTS) as usize,
    };
    let outliers = solve(evidence.graph, evidence.groups, &options, rng);
    let record = Record::default()
        .with("converged", f64::from(outliers.converged))
        .with("outliers", outliers.pairs.len() as f64)
        .with("products", outliers.products as f64);
    Answer { labels: outliers.labels(evidence.groups, rng), record }
}
