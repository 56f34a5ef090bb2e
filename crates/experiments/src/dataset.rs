//! The `file` model: one given network, which every replicate meets.

use std::path::Path;
use std::sync::Arc;

use bp_core::{Graph, Group, Labels};
use sha2::{Digest, Sha256};

use crate::error::{BadInput, Origin};
use crate::key::Parameters;
use crate::models::{COLUMNS, DIRECTED, IGNORE_SIGNS, LARGEST_COMPONENT, PATH, TRUTH};
use crate::network::{Reading, only};

pub struct Dataset {
    pub graph: Arc<Graph>,
    pub names: Vec<String>,
    /// What pictures call the nodes.
    pub captions: Vec<String>,
    /// The names of the true groups. One group more holds the nodes that have no label.
    pub classes: Vec<String>,
    pub truth: Labels,
    /// Stands for the edges and the labels, however the file writes them.
    pub digest: String,
    pub account: Vec<String>,
}

impl Dataset {
    /// Reads the network that `keys` name. They were set at `origin`.
    pub fn load(keys: &Parameters, origin: &Origin) -> Result<Self, BadInput> {
        let path = Path::new(keys.text(&PATH).expect("the model requires a path"));
        let reading = Reading {
            columns: keys.text(&COLUMNS),
            ignores_signs: keys.is_on(&IGNORE_SIGNS),
            is_directed: keys.is_on(&DIRECTED),
            is_largest_component: keys.is_on(&LARGEST_COMPONENT),
        };
        let blame = |error: BadInput, file: &Path| {
            // In a spec, the flags of `detect` are keys.
            let fault = error.to_string().replace("--columns FROM,TO", "columns = \"FROM,TO\"");
            let fault = fault
                .replace("--ignore-signs", "ignore_signs = true")
                .replace("--columns", "`columns`");
            origin.error(format_args!("{fault}{}", how_to_fetch(file).unwrap_or_default()))
        };
        let network = reading.read(path).map_err(|error| blame(error, path))?;
        let labels = |source| {
            graph_io::labels(source, &network).map_err(|error| blame(error.into(), source.as_ref()))
        };
        let (classes, of_node) = match keys.text(&TRUTH).map(labels).transpose()? {
            Some(labelling) => (labelling.classes, labelling.of_node),
            None => (Vec::new(), vec![None; network.names.len()]),
        };
        let Ok(unlabelled) = Group::try_from(classes.len()) else {
            return Err(origin.error(format_args!(
                "`truth` has {} classes, and a sweep takes {}",
                classes.len(),
                Group::MAX
            )));
        };
        let (loaded, kept) = reading.load(path, network);
        if loaded.graph.nodes() < 2 {
            return Err(origin
                .error(format_args!("{} has one node. Use a network of more", path.display())));
        }
        let of_node =
            only(of_node, &kept).into_iter().map(|class| class.map_or(unlabelled, |a| a as Group));
        let truth = Labels::new(classes.len() + 1, of_node.collect());

        let mut hash = Sha256::new();
        loaded.graph.arcs().flatten().for_each(|node| hash.update(node.to_le_bytes()));
        truth.as_slice().iter().for_each(|class| hash.update(class.to_le_bytes()));
        let digest = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self {
            captions: loaded.captions(),
            graph: loaded.graph.into(),
            names: loaded.network.names,
            classes,
            truth,
            digest,
            account: loaded.account,
        })
    }

    /// Says why the labels cannot serve a method of so many `groups` that is shown some, or uses all.
    pub fn check_truth(
        &self,
        groups: usize,
        is_shown: bool,
        uses_all: bool,
    ) -> Result<(), &'static str> {
        let classes = self.classes.len();
        if (is_shown || uses_all) && !(1..=groups).contains(&classes) {
            return Err(
                "`alpha`, a planted start and a trace need a `truth` of at most `groups` classes",
            );
        }
        match uses_all && self.truth.as_slice().iter().any(|&a| usize::from(a) == classes) {
            true => Err("a planted start and a trace need a `truth` that labels every node"),
            false => Ok(()),
        }
    }
}

/// For a missing `data/NAME/FILE`, the command that would put it there.
fn how_to_fetch(file: &Path) -> Option<String> {
    let folder = file.parent().filter(|_| !file.exists())?;
    let name = shlex::try_quote(folder.file_name()?.to_str()?).ok()?;
    (folder.parent()? == Path::new("data")).then(|| {
        format!(". If it is one of the public networks, run: python3 scripts/fetch_data.py {name}")
    })
}
