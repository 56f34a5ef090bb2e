//! The user's options for `sbatch`, read as it reads them: short ones may be joined, as in `-HW`,
//! and long ones may be cut short, as in `--qui`.

use crate::error::{BadInput, Origin};

/// The short options that take no value. Any other takes the rest of its word, or else the next word.
const SWITCHES: &str = "hHOQsvVW";

#[derive(Debug, Default, PartialEq)]
pub struct Options {
    /// For every job. `--quiet` is left out, since it would hide the job's id, and so is `--wait`.
    pub shared: Vec<String>,
    /// Whether to wait for the last job to end.
    pub waits: bool,
    /// Those that the jobs may be sent to, if not the default one.
    pub clusters: Vec<String>,
}

impl Options {
    /// From the `words` of the command line, and from `sbatch`'s variables in the environment.
    pub fn read(words: &[String]) -> Result<Self, BadInput> {
        let variable = |name: &str| std::env::var(name).ok();
        let is_yes = |value: String| {
            value.is_empty()
                || value.eq_ignore_ascii_case("yes")
                || value.parse().is_ok_and(|n: i64| n != 0)
        };
        let mut options = Self::parse(words)?;
        options.waits |= variable("SBATCH_WAIT").is_some_and(is_yes);
        if options.clusters.is_empty() {
            let named = variable("SBATCH_CLUSTERS").or(variable("SLURM_CLUSTERS"));
            options.clusters = list(&named.unwrap_or_default());
        }
        Ok(options)
    }

    fn parse(words: &[String]) -> Result<Self, BadInput> {
        let (mut options, words) =
            (Self::default(), Vec::from_iter(words.iter().flat_map(|word| separate(word))));
        for (k, word) in words.iter().enumerate() {
            let (name, value) = name_and_value(word);
            let is =
                |shortest: &str, whole: &str| name.starts_with(shortest) && whole.starts_with(name);
            // The shards are the array's indices, and the jobs are found again by their names.
            if name == "-a" || is("--ar", "--array") {
                return Err(Origin::new(word).error(
                    "submit sets this option itself. Leave it out, and use --shards for the size of the array and --throttle for its %N",
                ));
            } else if name == "-J" || is("--j", "--job-name") || is("--wr", "--wrap") {
                return Err(Origin::new(word).error("submit sets this option itself. Leave it out"));
            } else if name == "-W" || name == "--wait" {
                options.waits = true;
            } else if name != "-Q" && !is("--qu", "--quiet") {
                options.shared.push(word.clone());
            }
            if name == "-M" || is("--cluster", "--clusters") {
                options.clusters =
                    list(value.or(words.get(k + 1).map(String::as_str)).unwrap_or_default());
            }
        }
        Ok(options)
    }
}

/// Gives each short option a word of its own.
fn separate(word: &str) -> Vec<String> {
    let Some(letters) =
        word.strip_prefix('-').filter(|rest| rest.starts_with(|c| SWITCHES.contains(c)))
    else {
        return vec![word.to_owned()];
    };
    let (switches, rest) =
        letters.split_at(letters.find(|c| !SWITCHES.contains(c)).unwrap_or(letters.len()));
    let switches = switches.chars().map(|letter| format!("-{letter}"));
    switches.chain((!rest.is_empty()).then(|| format!("-{rest}"))).collect()
}

fn name_and_value(word: &str) -> (&str, Option<&str>) {
    let parts = match word.starts_with("--") {
        true => word.split_once('='),
        false => word.split_at_checked(2).filter(|(_, value)| !value.is_empty()),
    };
    parts.map_or((word, None), |(name, value)| (name, Some(value)))
}

fn list(names: &str) -> Vec<String> {
    names.split(',').filter(|name| !name.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options, BadInput> {
        Options::parse(&Vec::from_iter(line.split(' ').map(String::from)))
    }

    #[test]
    fn every_spelling_of_an_option_is_seen() {
        for line in
            ["-W -Q -H -M a,b", "-HWQMa,b", "--wait --qui -H --clusters=a,b", "-QWH --cluster a,b"]
        {
            let Options { shared, waits, clusters } = parse(line).unwrap();
            assert!(waits && clusters == ["a", "b"] && shared[0] == "-H", "{line}");
        }
        for line in ["-a0-3", "-Ha 1", "--arr=1", "--job=x", "-vJ x", "--wrap=true"] {
            assert!(parse(line).is_err(), "{line}");
        }
    }

    #[test]
    fn options_that_only_look_alike_are_passed_on() {
        let line = "--wait-all-nodes=1 -pWQ -qa --qos=Q --account=a --cluster-constraint=x -A Ma";
        let shared = Vec::from_iter(line.split(' ').map(String::from));
        assert_eq!(parse(line).unwrap(), Options { shared, ..Options::default() });
    }
}
