//! A detection in a few plain lines: what was read, what was found, and on what evidence.

use bp_core::detect::{MOST_GROUPS, Method, Null, Outcome};

use super::Detection;
use super::labels::coverage;
use crate::record::Measure;
use crate::words::{count, grouped, listed};

/// Lists are cut short after this many items.
const MOST_ITEMS: usize = 12;

/// A node is placed surely if its group has this probability.
const SURE: f32 = 0.9;

impl Detection {
    /// What was read, what was found, and how that was tested, in a few lines.
    pub fn account(&self) -> Vec<String> {
        let found = [
            self.reciprocity(),
            Some(self.verdict()),
            self.unmet(),
            self.sureness(),
            self.marks(),
            self.changes(),
            self.unplaced(),
            self.subgroups(),
            self.other_optima(),
        ];
        let grounds = [Some(self.spectrum()), Some(self.test()), self.scores()];
        let lines = found
            .into_iter()
            .flatten()
            .chain(self.words())
            .chain(grounds.into_iter().flatten())
            .chain(self.advised());
        // Names from a file must not steer the terminal.
        let tame = |line: String| line.replace(char::is_control, "\u{fffd}");
        let labellings = [("truth", &self.input.truth), ("known", &self.input.known)];
        let labelled = labellings.into_iter().filter_map(|(option, labelling)| {
            Some(coverage(&self.option(option), labelling.as_ref()?))
        });
        self.input.account.iter().cloned().chain(labelled).chain(lines).map(tame).collect()
    }

    /// An option as the user writes it.
    fn option(&self, name: &str) -> String {
        self.options.input.syntax.name(name)
    }

    fn verdict(&self) -> String {
        let (best, q) = (self.best(), self.names.len());
        let sizes = self.filled();
        let groups = format!(
            "{}, of {} nodes, with modularity {:.3}{}",
            count(sizes.len(), "group"),
            abridged(sizes.into_iter().map(grouped)),
            best.mixing.modularity(),
            if best.moves.is_empty() { "" } else { " over all time, by each node's usual group" }
        );
        let kind =
            if best.mixing.modularity() < 0.0 { " Edges run mostly between them." } else { "" };
        let limit = match q == MOST_GROUPS && self.request.groups.is_none() {
            true => format!(" No more are looked for unless {} asks.", self.option("groups")),
            false => String::new(),
        };
        match (self.finding.significance.is_significant(), q) {
            _ if self.topics.is_some() => {
                format!("Fitted topics to the text and the links: {groups}.")
            }
            (_, 1)
                if self.request.groups.is_some() && self.request.method == Method::Modularity =>
            {
                format!(
                    "BP did not settle on so many groups. Ask for fewer, or leave out {}.",
                    self.option("groups")
                )
            }
            (_, 1) => "Found no structure: no groups here can be told from chance.".into(),
            (false, _) => format!(
                "Found no significant structure. The best fit, which may be noise, has {groups}."
            ),
            (true, _) => format!("Found {groups}.{kind}{limit}"),
        }
    }

    /// The sizes of the groups that have any member.
    fn filled(&self) -> Vec<usize> {
        self.best().sizes().into_iter().filter(|&size| size > 0).collect()
    }

    /// What was fitted or given, and is not among the groups.
    fn unmet(&self) -> Option<String> {
        let (q, filled) = (self.names.len(), self.filled().len());
        if q == 1 {
            let known = self.input.known.as_ref().map(|_| self.option("known"))?;
            return Some(format!(
                "The labels of {known} say nothing of the other nodes, and are not written."
            ));
        }
        let main = if self.best().moves.is_empty() { "likeliest" } else { "usual" };
        let empty = count(q - filled, "is|are");
        (filled < q).then(|| format!("Of the {q} groups fitted, {empty} no node's {main}."))
    }

    fn sureness(&self) -> Option<String> {
        if self.names.len() == 1 {
            return None;
        } else if self.is_spectral() {
            return Some(
                "A spectral method does not say how sure it is: its probabilities are 0 or 1."
                    .into(),
            );
        }
        let placed = || self.best().placing.iter().flatten();
        let (sure, all) = (placed().filter(|(_, p)| *p >= SURE).count(), placed().count());
        let (sure, all) = (grouped(sure), count(all, "node"));
        if !self.best().moves.is_empty() {
            return Some(format!(
                "{sure} of {all} are in their usual group for {SURE} of their snapshots or more."
            ));
        } else if self.is_overlapping() {
            return Some(format!(
                "The groups overlap: {sure} of {all} have a share of {SURE} or more in their own."
            ));
        }
        let how = match (&self.candidate()?.retrieval, self.optima().first()) {
            (Some(run), _) => format!(" at β = {:.3}", run.beta),
            (_, Some(fit)) if !fit.converged => " (EM stopped before it had converged)".into(),
            _ => String::new(),
        };
        Some(format!("{sure} of {all} have their group with probability {SURE} or more{how}."))
    }

    fn unplaced(&self) -> Option<String> {
        let unplaced = self.best().placing.iter().filter(|place| place.is_none()).count();
        (unplaced > 0).then(|| {
            format!("Left out of the groups, for lack of any edge: {}.", count(unplaced, "node"))
        })
    }

    fn subgroups(&self) -> Option<String> {
        let (levels, leaves) = (self.hierarchy.levels(), self.hierarchy.leaves().len());
        (levels > 1)
            .then(|| format!("The groups divide further, into {leaves} on {levels} levels."))
    }

    fn other_optima(&self) -> Option<String> {
        let optima = &self.candidate().filter(|_| self.partitions.len() > 1)?.optima;
        let energies = abridged(optima.iter().map(|fit| format!("{:.4}", fit.free_energy)));
        Some(format!(
            "EM has {} local optima, of free energies {energies}. The lowest is given.",
            optima.len()
        ))
    }

    fn spectrum(&self) -> String {
        match &self.finding.outliers[..] {
            [leading, others @ ..] if !others.is_empty() => format!(
                "Spectrum: beside the leading eigenvalue, {} outside the bulk of radius {:.2}: {}.",
                count(others.len(), "lies|lie"),
                leading.abs().sqrt(),
                abridged(others.iter().map(|value| format!("{value:.2}"))),
            ),
            _ => "Spectrum: no second eigenvalue leaves the bulk.".into(),
        }
    }

    fn test(&self) -> String {
        format!(
            "Test{}: {}.",
            if self.topics.is_some() { " of the links alone" } else { "" },
            self.outcome()
        )
    }

    fn outcome(&self) -> String {
        let test = &self.finding.significance;
        let Some(found) = &self.finding.candidate else {
            return "no fit was better than one group".into();
        };
        let alike =
            if test.null == Null::Degrees { "the same degrees" } else { "the same density" };
        let graphs = format!("{} with {alike}", count(test.random_graphs, "random graph"));
        let groups = count(found.marginals.groups(), "group");
        let gain = format!(
            "{groups} raise the log-likelihood by {:.0} after the BIC penalty",
            found.penalised_log_likelihood
        );
        let best = test.best_random.map_or(0.0, |best| best.max(0.0));
        match test.outcome {
            Outcome::Decisive => format!("{gain}, against at most {best:.0} on {graphs}"),
            Outcome::First if test.matches > 0 => {
                format!("{} of {graphs} were fitted as well, so p < 0.02", test.matches)
            }
            Outcome::First => format!("none of {graphs} was fitted as well, so p ≤ 0.01"),
            Outcome::Matched => {
                format!("the best fit, of {groups}, was matched among {graphs}")
            }
            Outcome::TooWeak if found.penalised_log_likelihood < 0.5 => {
                format!("the best fit, of {groups}, does not outweigh its BIC penalty")
            }
            Outcome::TooWeak => {
                format!("{gain}, which is too little on a network of this size")
            }
        }
    }

    fn scores(&self) -> Option<String> {
        let placing = &self.best().placing;
        let scores = self.input.scores(placing, self.names.len())?.into_iter();
        let name = |measure: Measure| if measure == Measure::Nmi { "NMI" } else { measure.name() };
        let scores = Vec::from_iter(
            scores.filter_map(|(measure, x)| Some(format!("{} {:.3}", name(measure), x?))),
        );
        let truth = self.option("truth");
        Some(match self.input.scored(placing).count() {
            0 => format!(
                "Against {truth}: every node with a label is known or has no edge, so none is scored."
            ),
            nodes => format!("Against {truth}, on {}: {}.", count(nodes, "node"), listed(&scores)),
        })
    }
}

fn abridged(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MOST_ITEMS);
    listed(&Vec::from_iter(
        items.take(MOST_ITEMS).chain((more > 0).then(|| format!("{more} more"))),
    ))
}
