//! The legend, which stands below the plot so that it never covers data.

use plotters::style::{BLACK, RGBColor, text_anchor::HPos};

use crate::draw::{Canvas, LabelStyle, Position, SMALL, symbols};
use crate::{Mark, Style, Text, palette};

const SYMBOL_WIDTH: f64 = 13.0;
const SYMBOL_GAP: f64 = 3.0;
const COLUMN_GAP: f64 = 8.0;
const ROW: f64 = 1.4 * SMALL;
const MAX_GROUPS: usize = 32;
const MAX_GROUP_ROWS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Symbol {
    Series(Style),
    Mark(Mark),
    Cross,
    Swatch(RGBColor),
    Disc(RGBColor),
    /// Discs from pale to full.
    Fading(RGBColor),
}

impl Symbol {
    /// Draws the symbol with the middle of its left edge at the given position.
    fn draw(self, canvas: &Canvas, (left, y): Position) {
        let (centre, right) = ((left + SYMBOL_WIDTH / 2.0, y), left + SYMBOL_WIDTH);
        match self {
            Self::Series(Style::Dots(index)) => {
                for dx in [-3.0, 0.0, 3.0] {
                    symbols::dot(canvas, (centre.0 + dx, y), index);
                }
            }
            Self::Series(style) => {
                symbols::line(canvas, &[(left, y), (right, y)], style);
                if let Style::Joined(index) | Style::Markers(index) = style {
                    symbols::marker(canvas, centre, index, palette::series(index), Mark::Sound);
                }
            }
            Self::Mark(mark) => symbols::marker(canvas, centre, 0, BLACK, mark),
            Self::Cross => symbols::cross(canvas, centre, BLACK),
            Self::Swatch(fill) => {
                canvas.fill([(left + 2.0, y - 3.0), (right - 2.0, y + 3.0)], fill)
            }
            Self::Disc(colour) => canvas.disc((right - 3.0, y), 2.8, colour),
            Self::Fading(colour) => {
                for step in [0.0, 0.5, 1.0] {
                    let x = left + 2.1 + step * (SYMBOL_WIDTH - 4.2);
                    canvas.disc((x, y), 2.1, palette::faded(colour, step));
                }
            }
        }
    }
}

/// Rows of text, read down each column. A label that wraps has a symbol on its first row only.
pub(crate) struct Legend {
    rows: Vec<(Option<Symbol>, Text)>,
    per_column: usize,
}

impl Legend {
    /// A legend of these entries, in as many columns as fit in `width`.
    pub fn new(entries: impl IntoIterator<Item = (Symbol, Text)>, width: f64) -> Self {
        let wrap = |(symbol, label): (Symbol, Text)| (Some(symbol), label.wrap(label_room(width)));
        Self::in_columns(entries.into_iter().map(wrap), width)
    }

    /// As many of the first groups as fit in a few rows, and a count of the rest.
    pub fn of_groups(names: &[Text], symbol: fn(RGBColor) -> Symbol, width: f64) -> Self {
        let entry = |(k, name): (usize, &Text)| {
            (Some(symbol(palette::group(k))), vec![name.truncated(label_room(width))])
        };
        let entries: Vec<_> = names.iter().take(MAX_GROUPS).enumerate().map(entry).collect();
        let mut shown = entries.len();
        loop {
            let rest = (shown < names.len())
                .then(|| (None, vec![Text::plain(&format!("+{} more", names.len() - shown))]));
            let legend = Self::in_columns(entries[..shown].iter().cloned().chain(rest), width);
            if legend.per_column <= MAX_GROUP_ROWS {
                return legend;
            }
            shown -= 1;
        }
    }

    fn in_columns(entries: impl Iterator<Item = (Option<Symbol>, Vec<Text>)>, width: f64) -> Self {
        let mut legend = Self { rows: Vec::new(), per_column: 1 };
        for (symbol, lines) in entries {
            let lines = lines.into_iter().enumerate();
            legend.rows.extend(lines.map(|(k, line)| (symbol.filter(|_| k == 0), line)));
        }
        while legend.width() > width && legend.per_column < legend.rows.len() {
            legend.per_column += 1;
        }
        legend
    }

    pub fn height(&self) -> f64 {
        ROW * self.per_column.min(self.rows.len()) as f64
    }

    /// Draws the legend with the middle of its top edge at the given position.
    pub fn draw(&self, canvas: &Canvas, (middle, top): Position) {
        let mut left = middle - self.width() / 2.0;
        for column in self.rows.chunks(self.per_column) {
            for (k, (symbol, label)) in column.iter().enumerate() {
                let y = top + ROW * (k as f64 + 0.5);
                if let Some(symbol) = symbol {
                    symbol.draw(canvas, (left, y));
                }
                let style = LabelStyle::new(SMALL, HPos::Left);
                canvas.label(label, (left + SYMBOL_WIDTH + SYMBOL_GAP, y), style);
            }
            left += column_width(column);
        }
    }

    fn width(&self) -> f64 {
        self.rows.chunks(self.per_column).map(column_width).sum::<f64>() - COLUMN_GAP
    }
}

/// The most that a label can take of a legend this wide, in font sizes.
fn label_room(width: f64) -> f64 {
    (width - SYMBOL_WIDTH - SYMBOL_GAP) / SMALL
}

fn column_width(column: &[(Option<Symbol>, Text)]) -> f64 {
    let widest = column.iter().map(|(_, label)| label.width()).fold(0.0, f64::max);
    SYMBOL_WIDTH + SYMBOL_GAP + SMALL * widest + COLUMN_GAP
}
