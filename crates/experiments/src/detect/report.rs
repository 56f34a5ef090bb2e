//! A detection's `report.html`.

use figures::Rendered;
use maud::html;

use super::Detection;
use super::lists::List;
use crate::report::page::{self, table};
use crate::store::Provenance;
use crate::words::grouped;

/// How many of each group's best-connected members are named.
const HUBS: usize = 5;

/// How much of each list is shown.
const MOST_ROWS: usize = 200;

impl Detection {
    pub(super) fn report(&self, title: &str, figures: &[(String, Rendered)]) -> String {
        let by = Provenance::current();
        let body = html! {
            @for line in self.account() { p { (line) } }
            (page::figures(figures))
            @if self.names.len() > 1 {
                h2 { "Groups" }
                (table(&self.group_table()))
            }
            @for list in self.options.lists().into_iter().filter(|&list| list != List::Snapshots) {
                h2 { (list.file()) }
                (table(&Vec::from_iter(self.rows(list).take(1 + MOST_ROWS))))
            }
            h2 { "Provenance" }
            p { code { (by.command) } }
            p { "Seed " (self.options.seed) "; version " (by.version) "; " (by.time) "." }
        };
        page::page(title, body)
    }

    fn group_table(&self) -> Vec<Vec<String>> {
        let (best, degrees, captions) =
            (self.best(), self.graph().degrees(), self.input.captions());
        let mut members = vec![Vec::new(); self.names.len()];
        for (node, place) in best.placing.iter().enumerate() {
            place.inspect(|&(a, _)| members[usize::from(a)].push(node));
        }
        let row = |(a, mut nodes): (usize, Vec<usize>)| {
            nodes.sort_by_key(|&node| std::cmp::Reverse(degrees[node]));
            let (arcs, hubs) = (
                &best.mixing.arcs[a],
                nodes.iter().take(HUBS).map(|&node| captions[node].as_str()),
            );
            let inside = format!("{:.0}%", 100.0 * arcs[a] / arcs.iter().sum::<f64>().max(1.0));
            vec![
                self.names[a].clone(),
                grouped(nodes.len()),
                inside,
                Vec::from_iter(hubs).join(" · "),
            ]
        };
        let header = ["group", "nodes", "edges that stay inside", "best connected"]
            .map(String::from)
            .to_vec();
        [header].into_iter().chain(members.into_iter().enumerate().map(row)).collect()
    }
}
