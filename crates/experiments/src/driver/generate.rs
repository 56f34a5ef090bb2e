//! One of a sweep's graphs, as files for other tools.

use std::sync::Arc;

use anyhow::Result;
use bp_core::Graph;

use crate::error::Origin;
use crate::models::FILE;
use crate::plan::{self, limits};
use crate::report::drawn::{FILES, GENERATE};
use crate::run::Sample;
use crate::run::memory::Memory;
use crate::spec::Spec;
use crate::store::{Folder, Owned, Update};
use crate::version::Version;

/// Draws the graph that a sweep would at one `replicate`, and writes it to `folder`. `keys` are those of
/// a `[graph]` and the seed, each with the text of its value.
pub fn generate(keys: &[(&str, String)], replicate: u32, folder: &Folder) -> Result<Arc<Graph>> {
    let origin = Origin::new("generate");
    if keys.iter().any(|(key, value)| *key == "model" && value.eq_ignore_ascii_case(FILE.model)) {
        Err(origin.error("a file is not drawn. Choose another model"))?;
    }
    let spec = Spec::of_graph(keys, &origin)?;
    let cases = plan::cases(&spec, Version::CURRENT)?;
    let [case] = &cases[..] else {
        Err(origin.error("this writes one graph. Give each key a single value"))?
    };
    limits::check_memory(case, case.graph_bytes, Memory::detect(None).limit)?;
    let files = Vec::from_iter(FILES.into_iter().filter(|file| (file.is_for)(case)));
    let reading = folder.lock_for_reading();
    Owned::read(folder, &GENERATE).check(files.iter().map(|file| file.name))?;
    drop(reading);

    let turn = folder.lock_outputs()?;
    let sample = Sample::draw(case, replicate);
    let mut update = Update::new(Owned::read(folder, &GENERATE), turn);
    for file in files {
        update.write(file.name, |out| (file.write)(out, &sample))?;
    }
    update.commit()?;
    Ok(sample.graph)
}
