//! How a ratio to chance is shown: red above 1 and blue below, by its logarithm, and as a number.

use plotters::style::{RGBColor, WHITE};

use crate::axes::Extent;
use crate::page::Symbol;
use crate::{Scale, Text, palette};

/// How many decades below and above chance a value can stretch the scale. A fit often gives
/// values that are all but zero, which would leave every other cell pale.
const MAX_DECADES: [f64; 2] = [2.0, 6.0];

/// The scale reaches at least this factor, so that noise about 1 stays pale.
const MIN_FACTOR: f64 = 2.0;

pub(super) struct ColourScale {
    pub extent: Extent,
}

impl ColourScale {
    pub fn new(values: &[Vec<f64>]) -> Self {
        let positive = values.iter().flatten().filter(|&&value| value > 0.0);
        let decades =
            positive.map(|value| value.log10().clamp(-MAX_DECADES[0], MAX_DECADES[1]).abs());
        let high = decades.fold(MIN_FACTOR.log10(), f64::max);
        Self { extent: Extent { scale: Scale::Log, low: -high, high, is_whole: false } }
    }

    pub fn colour(&self, value: f64) -> RGBColor {
        if value > 0.0 {
            diverging(self.extent.fraction(value.log10()))
        } else if value == 0.0 {
            palette::GREY
        } else {
            WHITE
        }
    }

    /// The legend's entries for those values that the colour bar does not explain.
    pub fn legend_entries(&self, values: &[Vec<f64>]) -> Vec<(Symbol, Text)> {
        let values = || values.iter().flatten().copied();
        let top = 10f64.powf(self.extent.high);
        let is_under = |value: f64| value > 0.0 && value < 0.99 / top;
        let beyond = |end: f64, side| format_ratio(end) + Text::plain(side);
        let entries = [
            (values().any(|value| value == 0.0), palette::GREY, Text::plain("no edges")),
            (values().any(is_under), diverging(0.0), beyond(1.0 / top, " or less")),
            (values().any(|value| value > 1.01 * top), diverging(1.0), beyond(top, " or more")),
        ];
        let needed = entries.into_iter().filter(|entry| entry.0);
        needed.map(|(_, colour, meaning)| (Symbol::Swatch(colour), meaning)).collect()
    }
}

/// The ends stop short of the darkest shades, where red and blue look alike.
pub(super) fn diverging(fraction: f64) -> RGBColor {
    palette::along(colorous::RED_BLUE, 0.93 - 0.86 * fraction.clamp(0.0, 1.0))
}

/// The value to two figures or so, or a dash if it is no ratio at all.
pub(super) fn format_ratio(value: f64) -> Text {
    Text::plain(&match value {
        0.0 => "0".into(),
        f64::INFINITY => "∞".into(),
        0.0..0.005 => "<0.01".into(),
        0.005..0.995 => format!("{value:.2}"),
        0.995..9.95 => format!("{value:.1}"),
        9.95..1e4 => format!("{value:.0}"),
        1e4.. => return Text::number(format!("{value:.1e}").parse().unwrap_or(value)),
        _ => "–".into(),
    })
}
