//! The models that a `[graph]` may name, and the ways to give their parameters.

use bp_core::{Affinity, BlockModel, Generator, Graph, Labels, MAX_GROUPS, ModelError};

use crate::key::{Key, Kind, Parameters};
use crate::value::Value;

pub const NOT_NEGATIVE: Kind = Kind::Real(0.0..=f64::MAX);
pub const ANY: Kind = Kind::Real(f64::MIN..=f64::MAX);

pub static NODES: Key = Key::new("nodes", "*n*", "nodes", Kind::Whole(2.0..=1e9));
pub static GROUPS: Key =
    Key::new("groups", "*q*", "groups", Kind::Whole(2.0..=MAX_GROUPS as f64)).or(|| 2.0.into());
pub static SIZES: Key =
    Key::new("sizes", "*n*_{*a*}", "fractions of the nodes in each group", Kind::Array(1));
pub static MATRIX: Key =
    Key::new("matrix", "*c*_{*ab*}", "edge probabilities times n", Kind::Array(2));
pub static DEGREE: Key = Key::new("degree", "*c*", "mean degree", NOT_NEGATIVE);
pub static C_IN: Key = Key::new("c_in", "*c*_{in}", "affinity within groups", NOT_NEGATIVE);
pub static C_OUT: Key = Key::new("c_out", "*c*_{out}", "affinity between groups", NOT_NEGATIVE);
pub static RATIO: Key = Key::new("ratio", "*c*_{out}/*c*_{in}", "c_out / c_in", NOT_NEGATIVE);
pub static DIFFERENCE: Key = Key::new("difference", "*c*_{in} − *c*_{out}", "c_in − c_out", ANY);
pub static SIGNAL: Key = Key::new("signal", "*λ*", "signal", ANY);
pub static ALPHA: Key =
    Key::new("alpha", "*α*", "fraction of labels revealed", Kind::Real(0.0..=1.0))
        .or(|| 0.0.into());
pub static TAIL: Key =
    Key::new("tail", "*γ*", "exponent of the degrees' power law", Kind::Real(2.01..=100.0));
pub static DIRECTED: Key =
    Key::new("directed", "directed", "whether edges have directions", Kind::Switch);
pub static PATH: Key = Key::new("path", "file", "the network's file", Kind::Text);
pub static TRUTH: Key =
    Key::new("truth", "labels", "the file or attribute of its labels", Kind::Text);
pub static COLUMNS: Key =
    Key::new("columns", "columns", "FROM,TO: the columns of an edge's ends", Kind::Text);
pub static LARGEST_COMPONENT: Key = Key::new(
    "largest_component",
    "largest component",
    "whether only the largest component is kept",
    Kind::Switch,
);
pub static IGNORE_SIGNS: Key = Key::new(
    "ignore_signs",
    "signs ignored",
    "whether a negative edge counts as any other",
    Kind::Switch,
);

/// The keys that are absent unless a spec gives them.
pub static OPTIONAL: [&Key; 6] =
    [&TAIL, &DIRECTED, &TRUTH, &COLUMNS, &LARGEST_COMPONENT, &IGNORE_SIGNS];

/// Every key of a graph, in the order of the tables' columns.
pub static KEYS: [&Key; 18] = [
    &PATH,
    &TRUTH,
    &COLUMNS,
    &LARGEST_COMPONENT,
    &IGNORE_SIGNS,
    &NODES,
    &GROUPS,
    &SIZES,
    &MATRIX,
    &DEGREE,
    &C_IN,
    &C_OUT,
    &RATIO,
    &DIFFERENCE,
    &SIGNAL,
    &TAIL,
    &DIRECTED,
    &ALPHA,
];

/// The keys that set how strong the structure is, along which thresholds are looked for.
pub static CONTROLS: [&Key; 6] = [&RATIO, &DIFFERENCE, &SIGNAL, &C_OUT, &C_IN, &DEGREE];

pub const MODELS: &[&str] = &["planted", "coloring", "block", "regular", "file"];

/// One way to specify a model.
pub struct Form {
    pub model: &'static str,
    /// Its keys, beside `nodes`, `alpha` and the optional ones. The last is blamed when they describe no graph.
    pub keys: &'static [&'static Key],
    /// What to do when they give an edge a negative probability.
    pub remedy: &'static str,
    build: fn(&Parameters) -> Result<BlockModel, ModelError>,
}

pub static FORMS: [Form; 9] = [
    Form {
        model: "planted",
        keys: &[&GROUPS, &DEGREE, &RATIO],
        remedy: "Use smaller numbers",
        build: |p| BlockModel::planted(groups(p), p.number(&DEGREE), p.number(&RATIO)),
    },
    Form {
        model: "planted",
        keys: &[&GROUPS, &DEGREE, &DIFFERENCE],
        remedy: "Keep the difference between −qc/(q − 1) and qc, for q groups and the lowest degree c",
        build: |p| BlockModel::with_difference(groups(p), p.number(&DEGREE), p.number(&DIFFERENCE)),
    },
    Form {
        model: "planted",
        keys: &[&GROUPS, &C_IN, &C_OUT],
        remedy: "Use smaller numbers",
        build: |p| BlockModel::symmetric(groups(p), p.number(&C_IN), p.number(&C_OUT)),
    },
    Form {
        model: "planted",
        keys: &[&GROUPS, &DEGREE, &SIGNAL],
        remedy: "Keep the signal between −1/(q − 1) and 1, for q groups",
        build: |p| {
            let (q, c) = (p.number(&GROUPS), p.number(&DEGREE));
            BlockModel::with_difference(groups(p), c, q * c * p.number(&SIGNAL))
        },
    },
    Form {
        model: "coloring",
        keys: &[&GROUPS, &DEGREE],
        remedy: "Use a smaller degree",
        build: |p| BlockModel::coloring(groups(p), p.number(&DEGREE)),
    },
    Form {
        model: "block",
        keys: &[&SIZES, &MATRIX],
        remedy: "Give no negative entries",
        build: |p| {
            let rows = p.get(&MATRIX).map_or(&[][..], Value::items);
            let build = if p.is_on(&DIRECTED) { BlockModel::directed } else { BlockModel::new };
            build(&sizes(p), Affinity::General(rows.iter().map(Value::numbers).collect()))
        },
    },
    Form {
        model: "block",
        keys: &[&SIZES, &DEGREE, &SIGNAL],
        remedy: "Keep the signal between −s/(1 − s) and 1, where s is the smallest size",
        build: |p| BlockModel::with_signal(&sizes(p), p.number(&DEGREE), p.number(&SIGNAL)),
    },
    Form {
        model: "regular",
        keys: &[&GROUPS, &DEGREE],
        remedy: "Use a smaller degree",
        build: |p| BlockModel::planted(groups(p), p.number(&DEGREE), 1.0),
    },
    Form {
        model: "file",
        keys: &[&GROUPS, &PATH],
        remedy: "",
        // Nothing is known of a file but the number of groups to look for.
        build: |p| BlockModel::planted(groups(p), 0.0, 1.0),
    },
];

impl Form {
    pub fn takes(&self, key: &Key) -> bool {
        let others: &[&Key] = match self.model {
            "file" => &OPTIONAL[1..],
            "regular" => &[&NODES],
            _ => &[&NODES, &TAIL, &DIRECTED],
        };
        self.keys.contains(&key) || others.contains(&key) || key == &ALPHA
    }

    /// The model at one point.
    pub fn build(&self, point: &Parameters) -> Result<BlockModel, ModelError> {
        let model = (self.build)(point)?.with_tail(point.get(&TAIL).and_then(Value::number));
        Ok(if point.is_on(&DIRECTED) { model.with_directions() } else { model })
    }

    pub fn is_file(&self) -> bool {
        self.model == "file"
    }

    /// Whether every node has the same degree, and the labels have no bearing on the edges.
    pub fn is_regular(&self) -> bool {
        self.model == "regular"
    }

    /// A graph and its hidden labels. `model` is one that this form built, and was checked.
    pub fn sample(&self, model: &BlockModel, nodes: usize, rng: &mut Generator) -> (Graph, Labels) {
        if !self.is_regular() {
            return model.sample(nodes, rng).expect("the point was checked");
        }
        let graph = Graph::random_regular(nodes, model.degree().round() as usize, rng);
        (
            graph.expect("the degree was checked"),
            model.deal(nodes, rng).expect("the point was checked"),
        )
    }

    /// About the most bytes that `sample` uses. It holds the edges twice, and for a regular graph
    /// their stubs and a table of them too.
    pub fn sampling_bytes(&self, nodes: f64, edges: f64) -> f64 {
        16.0 * nodes + edges * if self.is_regular() { 48.0 } else { 16.0 }
    }
}

fn groups(parameters: &Parameters) -> usize {
    parameters.number(&GROUPS) as usize
}

fn sizes(parameters: &Parameters) -> Vec<f64> {
    parameters.get(&SIZES).map(Value::numbers).unwrap_or_default()
}
