//! `blockphase generate`: one of a sweep's graphs, as files for other tools.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Arg, ArgMatches, Command};

use super::print;
use crate::error::Origin;
use crate::folder::Folder;
use crate::key::Key;
use crate::memory::Memory;
use crate::models::{DIRECTED, FORMS, KEYS, MODELS};
use crate::output::drawn::{FILES, GENERATE};
use crate::owned::{Owned, Update};
use crate::sample::Sample;
use crate::spec::Spec;
use crate::version::Version;
use crate::{limits, sweep};

#[derive(clap::Args)]
pub struct Generate {
    /// Where to write edges.txt, labels.csv and graph.graphml
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    keys: Keys,
    /// Which of a sweep's graphs at this point, counting from 0
    #[arg(long, default_value_t = 0, value_name = "K")]
    replicate: u32,
}

/// A flag for each key of a `[graph]`, and for the seed.
struct Keys(Vec<(&'static str, String)>);

impl Generate {
    pub fn execute(self) -> Result<()> {
        if self
            .keys
            .0
            .iter()
            .any(|(key, value)| *key == "model" && value.eq_ignore_ascii_case("file"))
        {
            Err(Origin::new("generate").error("a file is not drawn. Choose another --model"))?;
        }
        let spec = Spec::of_flags(&self.keys.0, &Origin::new("generate"))?;
        let cases = sweep::cases(&spec, Version::CURRENT)?;
        let [case] = &cases[..] else {
            Err(Origin::new("generate")
                .error("this writes one graph. Give each flag a single value"))?
        };
        let bytes = case.graph.form.sampling_bytes(case.size.nodes, case.size.edges)
            + 16.0 * case.size.words;
        limits::check_memory(case, bytes, Memory::detect(None).limit)?;
        let files = Vec::from_iter(FILES.into_iter().filter(|file| (file.is_for)(case)));
        let reading = Folder::lock_for_reading(&self.out);
        Owned::read(&self.out, &GENERATE).check(files.iter().map(|file| file.name))?;
        drop(reading);
        let folder = Folder::open(&self.out)?;
        let sample = Sample::draw(case, self.replicate);

        let turn = folder.lock_outputs()?;
        let mut update = Update::new(Owned::read(&self.out, &GENERATE), turn);
        for file in files {
            update.write(file.name, |out| (file.write)(out, &sample))?;
        }
        update.commit()?;
        let graph = sample.graph;
        print(format_args!(
            "Wrote {} nodes and {} edges to {}\n",
            graph.individuals(),
            graph.links(),
            self.out.display()
        ))
    }
}

impl Keys {
    /// Each key's name, and its help.
    fn all() -> impl Iterator<Item = (&'static str, String)> {
        let is_drawn = |key: &&Key| FORMS.iter().any(|form| !form.is_file() && form.takes(key));
        let keys = KEYS.into_iter().filter(is_drawn).chain([&crate::spec::SEED]).map(|key| {
            let default = key.default_value().map(|value| format!(" [default: {value}]"));
            (
                key.name,
                format!(
                    "The spec's `{}`: {}{}",
                    key.name,
                    key.meaning,
                    default.unwrap_or_default()
                ),
            )
        });
        [(
            "model",
            format!("One of {} [default: {}]", MODELS[..MODELS.len() - 1].join(", "), MODELS[0]),
        )]
        .into_iter()
        .chain(keys)
    }
}

impl clap::Args for Keys {
    fn augment_args(command: Command) -> Command {
        let flag = |(name, help): (&'static str, String)| {
            Arg::new(name)
                .long(name.replace('_', "-"))
                .aliases(name.contains('_').then_some(name))
                .value_name("VALUE")
                .allow_negative_numbers(true)
                .num_args(usize::from(name != DIRECTED.name)..=1)
                .default_missing_value("true")
                .help(help)
        };
        command.args(Self::all().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Keys {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            Self::all()
                .filter_map(|(name, _)| Some((name, matches.get_one::<String>(name)?.clone())))
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|keys| *self = keys)
    }
}
