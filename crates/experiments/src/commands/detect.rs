//! `blockphase detect`: read a network → find and test its groups → files, pictures and a few lines.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bp_core::MAX_GROUPS;
use bp_core::detect::{Method, Request};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::print;
use crate::detection::{self, Detection, Inputs, METHODS};
use crate::error::{BadInput, Origin};
use crate::folder::Folder;
use crate::network::Reading;
use crate::runner;

#[derive(clap::Args)]
pub struct Detect {
    /// An edge list, CSV, GML, GraphML, Pajek or Matrix Market file, gzipped or not
    graph: PathBuf,
    /// Where to write the results [default: results/detect/<file name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many groups to look for [default: as many as there is evidence of]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..=MAX_GROUPS as i64))]
    groups: Option<u16>,
    /// How to look for them
    #[arg(long, value_name = "NAME", default_value = METHODS[0].0, ignore_case = true, value_parser = methods())]
    method: Method,
    /// Take the degrees as given. Every method but bp does anyway
    #[arg(long)]
    degree_corrected: bool,
    /// Use the directions of the edges
    #[arg(long)]
    directed: bool,
    /// Leave out all but the largest connected component
    #[arg(long)]
    largest_component: bool,
    /// The columns of an edge's ends, by name or by number from 1
    #[arg(long, value_name = "FROM,TO")]
    columns: Option<String>,
    /// Count an edge of negative weight as any other
    #[arg(long)]
    ignore_signs: bool,
    /// Labels to score the groups against, which the method never sees: an attribute, FILE or FILE:COLUMN
    #[arg(long, value_name = "FILE_OR_ATTRIBUTE")]
    truth: Option<String>,
    /// Labels of some nodes, which are held fixed: an attribute, FILE or FILE:COLUMN
    #[arg(long, value_name = "FILE")]
    known: Option<String>,
    /// The seed of the starts and the random graphs
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Do not look for groups within the groups
    #[arg(long)]
    no_hierarchy: bool,
    /// Draw no pictures
    #[arg(long)]
    no_figures: bool,
}

impl Detect {
    pub fn execute(self) -> Result<()> {
        self.check_flags()?;
        let reading = Reading {
            columns: self.columns.as_deref(),
            ignores_signs: self.ignore_signs,
            is_directed: self.directed,
            is_largest_component: self.largest_component,
        };
        let inputs =
            Inputs::read(&self.graph, &reading, self.truth.as_deref(), self.known.as_deref())?;
        let request = Request {
            method: self.method,
            groups: self.groups.map(usize::from),
            is_degree_corrected: self.degree_corrected || self.method != Method::Bp,
            is_parallel: true,
            ..Request::default()
        };
        inputs.check(&request)?;

        let name = self.graph.file_name().unwrap_or_default().to_string_lossy();
        let path = self.out.clone().unwrap_or_else(|| Path::new("results/detect").join(&*name));
        let sources = [&self.truth, &self.known].into_iter().flatten().map(PathBuf::from);
        detection::check_nothing_is_in_the_way(
            &path,
            &Vec::from_iter(sources.chain([self.graph.clone()])),
        )?;
        let folder = Folder::open(&path)?;
        let _turn = folder.lock_outputs()?;

        let threads = self.threads.map_or_else(std::thread::available_parallelism, Ok)?;
        runner::pool(threads.get().min(detection::MOST_THREADS))?.install(|| {
            let detection = Detection::new(&inputs, request, self.seed, !self.no_hierarchy);
            detection.write(&folder, &name, !self.no_figures)?;
            detection.account().iter().try_for_each(|line| print(format_args!("{line}\n")))
        })?;
        eprintln!("Wrote {}", path.display());
        Ok(())
    }

    fn check_flags(&self) -> Result<(), BadInput> {
        let refuse = |flag: &str, why: &str| Err(Origin::new(flag).error(why));
        match self.method {
            Method::Default | Method::Bp => Ok(()),
            _ if self.directed => refuse(
                "--directed",
                "only the default method and bp use directions. Choose one of them",
            ),
            Method::Modularity => Ok(()),
            _ if self.known.is_some() => refuse(
                "--known",
                "a spectral method cannot hold labels fixed. Choose another --method",
            ),
            _ => Ok(()),
        }
    }
}

fn methods() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(METHODS.map(|(name, _)| name)).map(|given| {
        let method = METHODS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        method.expect("it is one of the possible values").1
    })
}
