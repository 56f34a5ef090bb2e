//! The entries in a plot's legend.

use super::{heat_map, region};
use crate::page::{Legend, Symbol};
use crate::{Figure, Mark, Style, Text};

/// The legend of `figure`, in as many columns as fit in `width`.
pub(super) fn of_figure(figure: &Figure, lists_regions: bool, width: f64) -> Legend {
    let panels = || figure.panels.iter();
    let series = || panels().flat_map(|panel| &panel.series);
    let cells = || panels().flat_map(|panel| &panel.cells);
    let mut styles: Vec<(Style, &Text)> =
        series().map(|series| (series.style, &series.label)).collect();
    styles.extend(panels().flat_map(|panel| &panel.rules).map(|rule| (Style::Theory, &rule.label)));
    styles.sort_by_key(|&(style, _)| match style {
        Style::Thin(_) => usize::MAX - 2,
        Style::Dashed(_) => usize::MAX - 1,
        style => style.index().unwrap_or(usize::MAX),
    });

    let in_black = |style: Style| match style {
        Style::Thin(_) => Style::Thin(Style::BLACK),
        Style::Dashed(_) => Style::Dashed(Style::BLACK),
        style => style,
    };
    let lines = styles.into_iter().map(|(style, label)| (Symbol::Series(in_black(style)), label));
    let regions = panels()
        .flat_map(|panel| &panel.regions)
        .filter(|region| lists_regions && region.label != Text::default());
    let regions = regions.map(|region| (Symbol::Swatch(region::shade(region)), &region.label));
    let mut entries: Vec<(Symbol, &Text)> = Vec::new();
    for entry in lines.chain(regions) {
        if !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    for (mark, meaning) in [(Mark::Flagged, &figure.flag), (Mark::LowerBound, &figure.bound)] {
        if series().flat_map(|series| &series.points).any(|point| point.mark == mark) {
            entries.push((Symbol::Mark(mark), meaning));
        }
    }
    if cells().any(|cell| cell.flagged) {
        entries.push((Symbol::Cross, &figure.flag));
    }
    let no_value = Text::plain("no value");
    for (flagged, colour, meaning) in
        [(true, heat_map::LOWER_BOUND, &figure.bound), (false, heat_map::NO_VALUE, &no_value)]
    {
        if cells().any(|cell| cell.value.is_none() && cell.flagged == flagged) {
            entries.push((Symbol::Swatch(colour), meaning));
        }
    }

    Legend::new(entries.into_iter().map(|(symbol, label)| (symbol, label.clone())), width)
}
