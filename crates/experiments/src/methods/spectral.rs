//! The spectral methods, which know only the graph and the number of groups.

use bp_core::Generator;
use bp_core::spectral::{self, Matrix, Options, Structure};

use super::{Ability, Answer, Evidence, Method, Needs, Refusal, Run, Size};
use crate::key::{Key, Kind, Parameters};
use crate::models::WINDOW;
use crate::record::Record;
use crate::table::{EIGENVECTORS, OUTLIERS, SPECTRUM};

/// A whole spectrum takes a dense solver, whose time grows as n³.
const MAX_DENSE: f64 = 5000.0;

/// What one row of a table takes while it is written to the journal.
const BYTES_PER_ROW: f64 = 200.0;

static TOLERANCE: Key = Key::new("tolerance", "tolerance", "tolerance", Kind::Real(1e-6..=0.1))
    .or(|| Options::default().tolerance.into());
static MAX_PRODUCTS: Key = Key::new("max_products", "cap", "most products", Kind::Whole(1.0..=1e9))
    .or(|| (Options::default().max_products as f64).into());

static STRUCTURE: Key = Key::new(
    "structure",
    "structure",
    "the kind of groups to look for",
    Kind::Word(&["either", "assortative", "disassortative"]),
)
.or(|| "either".into());

pub(super) static TUNED: Key =
    Key::new("tuned", "tuned", "whether r is tuned for each eigenvector", Kind::Switch);

macro_rules! method {
    ($name:literal, $title:literal, $matrix:expr $(, $option:expr)*) => {
        Method {
            name: $name,
            title: $title,
            options: &[
                &[&TOLERANCE, &MAX_PRODUCTS $(, $option)*],
                &[&SPECTRUM.flag, &OUTLIERS.flag, &EIGENVECTORS.flag],
            ],
            columns: &["converged", "outliers", "products"],
            knows_model: false,
            abilities: &[Ability::SplitNoise],
            is_optimal: |_| false,
            run: Run::OnGraph(|evidence, options, rng| run($matrix, evidence, options, rng)),
            needs: |size, options| needs($matrix, size, options),
        }
    };
}

pub static NON_BACKTRACKING: Method = Method {
    abilities: &[Ability::FollowTime, Ability::SplitNoise],
    ..method!("non-backtracking", "non-backtracking", Matrix::NonBacktracking)
};
pub static BETHE_HESSIAN: Method =
    method!("bethe-hessian", "Bethe Hessian", Matrix::BetheHessian, &TUNED, &STRUCTURE);
pub static ADJACENCY: Method = method!("adjacency", "adjacency", Matrix::Adjacency);
pub static LAPLACIAN: Method = method!("laplacian", "Laplacian", Matrix::Laplacian, &STRUCTURE);
pub static RANDOM_WALK: Method =
    method!("random-walk", "random walk", Matrix::RandomWalk, &STRUCTURE);
pub static MODULARITY_MATRIX: Method =
    method!("modularity-matrix", "modularity matrix", Matrix::Modularity, &STRUCTURE);

fn run(matrix: Matrix, evidence: &Evidence, given: &Parameters, rng: &mut Generator) -> Answer {
    let options = Options {
        tolerance: given.number(&TOLERANCE),
        max_products: given.number(&MAX_PRODUCTS) as usize,
        structure: match given.text(&STRUCTURE) {
            Some("assortative") => Structure::Assortative,
            Some("disassortative") => Structure::Disassortative,
            _ => Structure::Either,
        },
        is_parallel: true,
    };
    let graph = evidence.graph;
    let outliers = match given.is_on(&TUNED) {
        _ if graph.snapshots() > 1 => spectral::space_time(graph, evidence.model(), &options, rng),
        true => spectral::tuned_bethe_hessian(graph, evidence.groups, &options, rng),
        false => matrix.outliers(graph, evidence.groups, &options, rng),
    };
    let ranked = || (1u32..).map(f64::from).zip(&outliers.pairs);
    let record = Record::default()
        .with("converged", f64::from(outliers.converged))
        .with("outliers", outliers.pairs.len() as f64)
        .with("products", outliers.products as f64)
        .with_table(SPECTRUM.if_asked(given, || {
            let values = (1u32..).zip(matrix.spectrum(graph));
            values.map(|(rank, value)| [rank.into(), value.real, value.imaginary])
        }))
        .with_table(OUTLIERS.if_asked(given, || {
            ranked().map(|(rank, pair)| [rank, pair.value, pair.localisation()])
        }))
        .with_table(EIGENVECTORS.if_asked(given, || {
            ranked().flat_map(|(rank, pair)| {
                // The job fills in the true group.
                let nodes = (0u32..).zip(graph.degrees()).zip(&pair.vector);
                nodes.map(move |((node, d), &x)| [rank, node.into(), d.into(), f64::NAN, x])
            })
        }));
    Answer { labels: outliers.labels(evidence.groups, rng), record }
}

fn needs(matrix: Matrix, size: Size, options: &Parameters) -> Result<Needs, Refusal> {
    let mut seconds = 3e-7 * size.entries();
    let mut bytes = spectral::memory(size.nodes, size.edges, size.groups);
    if options.is_on(&TUNED) && options.text(&STRUCTURE).is_some_and(|kind| kind != "either") {
        return Err((&STRUCTURE, "the tuned method sees both kinds at once. Leave it out".into()));
    }
    if size.graphs.is_dynamic && size.graphs.is_file {
        let why = "through time this method needs the parameters, which a file lacks. Use \"bp\", with learn = true";
        return Err((&WINDOW, why.into()));
    }
    if size.graphs.is_dynamic {
        bytes += 200.0 * size.nodes * size.groups as f64;
    }
    if options.has(&SPECTRUM.flag) {
        if size.graphs.is_dynamic {
            return Err((
                &SPECTRUM.flag,
                "it is for static graphs. Ask for `outliers` instead".into(),
            ));
        }
        if size.nodes > MAX_DENSE {
            let remedy = "Use fewer `nodes`, or ask for `outliers = true` instead";
            let why = format!("a whole spectrum takes up to {MAX_DENSE} nodes. {remedy}");
            return Err((&SPECTRUM.flag, why));
        }
        seconds += matrix.spectrum_seconds(size.nodes);
        bytes += matrix.spectrum_memory(size.nodes);
    }
    if options.has(&EIGENVECTORS.flag) {
        bytes += BYTES_PER_ROW * size.nodes * size.groups as f64;
    }
    Ok(Needs { seconds, bytes })
}
