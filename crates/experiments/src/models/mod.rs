//! The models that a `[graph]` may name, and the ways to give their parameters.

mod keys;

pub use keys::*;

use bp_core::links::Errors;
use bp_core::{Affinity, BlockModel, Dynamics, Generator, Graph, Labels, ModelError};

use crate::key::{Key, Parameters};
use crate::value::Value;

pub const MODELS: &[&str] = &["planted", "coloring", "block", "regular", "dynamic", "file"];

/// A drawn weight is 1, plus the heads in this many tosses.
const WEIGHT_TOSSES: u32 = 4;

/// One way to specify a model.
pub struct Form {
    pub model: &'static str,
    /// Its keys, beside `nodes`, `alpha` and the optional ones. The last is blamed when they describe no graph.
    pub keys: &'static [&'static Key],
    /// What to do when they give an edge a negative probability.
    pub remedy: &'static str,
    build: fn(&Parameters) -> Result<BlockModel, ModelError>,
}

const BY_RATIO: Form = Form {
    model: "planted",
    keys: &[&GROUPS, &DEGREE, &RATIO],
    remedy: "Use smaller numbers",
    build: |p| BlockModel::planted(groups(p), p.number(&DEGREE), p.number(&RATIO)),
};

const BY_DIFFERENCE: Form = Form {
    model: "planted",
    keys: &[&GROUPS, &DEGREE, &DIFFERENCE],
    remedy: "Keep the difference between −qc/(q − 1) and qc, for q groups and the lowest degree c",
    build: |p| BlockModel::with_difference(groups(p), p.number(&DEGREE), p.number(&DIFFERENCE)),
};

const BY_RATES: Form = Form {
    model: "planted",
    keys: &[&GROUPS, &C_IN, &C_OUT],
    remedy: "Use smaller numbers",
    build: |p| BlockModel::symmetric(groups(p), p.number(&C_IN), p.number(&C_OUT)),
};

const BY_SIGNAL: Form = Form {
    model: "planted",
    keys: &[&GROUPS, &DEGREE, &SIGNAL],
    remedy: "Keep the signal between −1/(q − 1) and 1, for q groups",
    build: |p| {
        let (q, c) = (p.number(&GROUPS), p.number(&DEGREE));
        BlockModel::with_difference(groups(p), c, q * c * p.number(&SIGNAL))
    },
};

pub static FORMS: [Form; 13] = [
    BY_RATIO,
    BY_DIFFERENCE,
    BY_RATES,
    BY_SIGNAL,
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
        model: "dynamic",
        keys: &[&GROUPS, &SNAPSHOTS, &PERSISTENCE, &DEGREE, &RATIO],
        ..BY_RATIO
    },
    Form {
        model: "dynamic",
        keys: &[&GROUPS, &SNAPSHOTS, &PERSISTENCE, &DEGREE, &DIFFERENCE],
        ..BY_DIFFERENCE
    },
    Form {
        model: "dynamic",
        keys: &[&GROUPS, &SNAPSHOTS, &PERSISTENCE, &C_IN, &C_OUT],
        ..BY_RATES
    },
    Form {
        model: "dynamic",
        keys: &[&GROUPS, &SNAPSHOTS, &PERSISTENCE, &DEGREE, &SIGNAL],
        ..BY_SIGNAL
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
        let others: &[&[&Key]] = match self.model {
            "file" => &[&OF_FILES, &OF_ERRORS],
            "regular" => &[&[&NODES]],
            "dynamic" => &[&[&NODES], &OF_MARKS],
            _ => &[&[&NODES, &TAIL, &DIRECTED], &OF_MARKS, &OF_ERRORS, &OF_TEXT],
        };
        self.keys.contains(&key) || others.iter().any(|set| set.contains(&key)) || key == &ALPHA
    }

    /// The model of the graphs that methods meet at one point.
    pub fn build(&self, point: &Parameters) -> Result<BlockModel, ModelError> {
        let model = self.build_intact(point)?;
        errors(point).map_or(Ok(model.clone()), |errors| errors.on_model(model))
    }

    /// The same before any links are lost or made up.
    pub fn build_intact(&self, point: &Parameters) -> Result<BlockModel, ModelError> {
        let mut model = (self.build)(point)?.with_tail(point.given(&TAIL));
        if let Some(noise) = point.given(&SIGN_NOISE) {
            model = model.with_binomial_edge_types(1, 1.0 - noise)?;
        }
        if let Some(contrast) = point.given(&WEIGHT_CONTRAST) {
            model = model.with_binomial_edge_types(WEIGHT_TOSSES, contrast.midpoint(1.0))?;
        }
        if let Some((snapshots, persistence)) =
            point.given(&SNAPSHOTS).zip(point.given(&PERSISTENCE))
        {
            model = model.with_dynamics(Dynamics { snapshots: snapshots as usize, persistence })?;
        }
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

/// What is wrong with the links at a point, if it says that anything is.
pub fn errors(point: &Parameters) -> Option<Errors> {
    let [missing, spurious] = OF_ERRORS.map(|key| point.given(key));
    missing
        .or(spurious)
        .map(|_| Errors { missing: missing.unwrap_or(0.0), spurious: spurious.unwrap_or(0.0) })
}

fn groups(parameters: &Parameters) -> usize {
    parameters.number(&GROUPS) as usize
}

fn sizes(parameters: &Parameters) -> Vec<f64> {
    parameters.get(&SIZES).map(Value::numbers).unwrap_or_default()
}
