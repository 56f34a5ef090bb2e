//! `blockphase detect`: read a network → find and test its groups → files, pictures and a few lines.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use bp_core::MAX_GROUPS;
use bp_core::detect::{Method, Request};
use bp_core::topics::TEXT_WEIGHT;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use super::print;
use crate::detection::{self, Detection, Inputs, METHODS, Plan, Sources, WITH_TEXT};
use crate::error::{BadInput, Origin};
use crate::folder::Folder;
use crate::network::{self, Reading};
use crate::runner;

/// The longest list of links or of nodes.
const MOST_LISTED: i64 = 1_000_000;

#[derive(clap::Args)]
pub struct Detect {
    /// An edge list, CSV, GML, GraphML, Pajek or Matrix Market file, gzipped or not
    graph: PathBuf,
    /// Where to write the results [default: results/detect/FILE_NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many groups to look for [default: as many as there is evidence of]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..=MAX_GROUPS as i64))]
    groups: Option<u16>,
    /// How to look for them [default: default, or text-link-em with --text]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = methods())]
    method: Option<(&'static str, Method)>,
    /// Take the degrees as given. Every method but bp does anyway
    #[arg(long)]
    degree_corrected: bool,
    /// Use the directions of the edges
    #[arg(long)]
    directed: bool,
    /// Leave out all but the largest connected component
    #[arg(long)]
    largest_component: bool,
    /// The columns of an edge's ends, and perhaps of its sign or weight, by name or by number from 1
    #[arg(long, value_name = "FROM,TO")]
    columns: Option<String>,
    /// Count an edge of negative weight as any other
    #[arg(long)]
    ignore_signs: bool,
    /// Use the signs of the edges
    #[arg(long, conflicts_with_all = ["weighted", "ignore_signs", "directed", "text", "links", "ask"])]
    signed: bool,
    /// Use the weights of the edges, or how often each is listed
    #[arg(long, conflicts_with_all = ["ignore_signs", "directed", "text", "links", "ask"])]
    weighted: bool,
    /// Follow the groups through snapshots of this span: a number, or a duration such as 1h
    #[arg(long, value_name = "SPAN", conflicts_with_all = ["directed", "text", "links", "ask"])]
    window: Option<String>,
    /// The column of the edges' times, by name or by number from 1
    #[arg(long, value_name = "COLUMN", requires = "window")]
    time: Option<String>,
    /// The nodes' documents, to find topics from: an attribute, FILE or FILE:COLUMN
    #[arg(long, value_name = "FILE_OR_ATTRIBUTE", requires = "groups", conflicts_with_all = ["directed", "known", "ask"])]
    text: Option<String>,
    /// How much the text counts beside the links, from 0 to 1
    #[arg(long, value_name = "W", requires = "text", default_value_t = TEXT_WEIGHT)]
    text_weight: f64,
    /// List this many of the likeliest missing links, and as many of the most doubtful
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=MOST_LISTED))]
    links: Option<u32>,
    /// List this many of the nodes whose labels would tell the most
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=MOST_LISTED))]
    ask: Option<u32>,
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
        let (method_name, method) =
            self.method.unwrap_or(if self.text.is_some() { WITH_TEXT } else { METHODS[0] });
        self.check_flags(method_name, method)?;
        let reading = Reading {
            columns: self.columns.as_deref(),
            weights: network::weights([self.signed, self.weighted, self.ignore_signs]),
            window: self.window.as_deref(),
            time: self.time.as_deref(),
            is_directed: self.directed,
            is_largest_component: self.largest_component,
        };
        let [truth, known, text] = [&self.truth, &self.known, &self.text].map(Option::as_deref);
        let inputs = Inputs::read(&self.graph, &reading, Sources { truth, known, text })?;
        let request = Request {
            method,
            groups: self.groups.map(usize::from),
            is_degree_corrected: self.degree_corrected || method != Method::Bp,
            is_parallel: true,
            ..Request::default()
        };
        inputs.check(&request)?;
        let plan = Plan {
            method_name,
            seed: self.seed,
            has_hierarchy: !self.no_hierarchy && self.window.is_none() && text.is_none(),
            text_weight: self.text_weight,
            links: self.links.map(|count| count as usize),
            questions: self.ask.map(|count| count as usize),
        };

        let name = self.graph.file_name().unwrap_or_default().to_string_lossy();
        let path = self.out.clone().unwrap_or_else(|| Path::new("results/detect").join(&*name));
        let sources = [truth, known, text].into_iter().flatten().map(PathBuf::from);
        let sources = Vec::from_iter(sources.chain([self.graph.clone()]));
        detection::check_nothing_is_in_the_way(
            &path,
            &plan.files(&inputs, !self.no_figures),
            &sources,
        )?;
        let turn = Folder::open(&path)?.lock_outputs()?;

        let threads = self.threads.map_or_else(std::thread::available_parallelism, Ok)?;
        runner::pool(threads.get().min(detection::MOST_THREADS))?.install(|| {
            let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})")?;
            let progress = ProgressBar::new_spinner().with_style(style);
            progress.set_message("Searching this network, and random ones like it");
            progress.enable_steady_tick(Duration::from_millis(200));
            let detection = Detection::new(&inputs, request, plan);
            progress.set_message("Writing");
            detection.write(&path, turn, &name, !self.no_figures)?;
            progress.finish_and_clear();
            detection.account().iter().try_for_each(|line| print(format_args!("{line}\n")))
        })?;
        eprintln!("Wrote {}", path.display());
        Ok(())
    }

    fn check_flags(&self, name: &str, method: Method) -> Result<(), BadInput> {
        let refuse = |flag: &str, why: &str| Err(Origin::new(flag).error(why));
        let flags = [
            ("--directed", self.directed),
            ("--signed", self.signed),
            ("--weighted", self.weighted),
            ("--window", self.window.is_some()),
        ];
        match (method, flags.into_iter().find(|(_, is_given)| *is_given)) {
            _ if (name == WITH_TEXT.0) != self.text.is_some() => {
                refuse("--text", "it goes with --method text-link-em. Give both, or --text alone")
            }
            _ if !(0.0..=1.0).contains(&self.text_weight) => {
                refuse("--text-weight", "give a number from 0 to 1")
            }
            (Method::Default | Method::Bp, _) => Ok(()),
            (_, Some((flag, _))) => {
                refuse(flag, "only the default method and bp can use that. Choose one of them")
            }
            (Method::Modularity, None) => Ok(()),
            _ if self.known.is_some() => refuse(
                "--known",
                &format!("{name} cannot hold labels fixed. Choose another --method"),
            ),
            _ => Ok(()),
        }
    }
}

fn methods() -> impl TypedValueParser<Value = (&'static str, Method)> {
    PossibleValuesParser::new(METHODS.map(|(name, _)| name)).map(|given| {
        let method = METHODS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        method.expect("it is one of the possible values")
    })
}
