//! Text with italics, subscripts and superscripts, and how wide it is.

use std::ops::Add;
use std::sync::LazyLock;

use ttf_parser::Face;

/// The size of a subscript or superscript, beside that of its line.
pub(crate) const SCRIPT_SIZE: f64 = 0.72;

/// In characters, since some have no width.
const MAX_LINE_LENGTH: usize = 400;

/// A line of text. Pieces are joined with `+`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(pub(crate) String);

/// A run of text in one style.
#[derive(Clone, Debug, Default)]
pub(crate) struct Span {
    pub text: String,
    pub italic: bool,
    /// How far its baseline is lowered, in font sizes.
    pub baseline_shift: f64,
}

impl Text {
    /// Text shown exactly as it is. It is the default for anything that a user wrote.
    pub fn plain(text: &str) -> Self {
        let mut escaped = String::new();
        for c in text.chars() {
            if "\\*_^{}".contains(c) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        Self::markup(&escaped)
    }

    /// Text in which `*c*` is italic, `_{in}` a subscript and `^{5}` a superscript.
    pub fn markup(text: &str) -> Self {
        // XML cannot hold these at all.
        Self(text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " "))
    }

    /// A number with a true minus sign, and a power of ten if it is very large or small.
    pub fn number(value: f64) -> Self {
        let (plain, scientific) = (format!("{}", value + 0.0), format!("{value:e}"));
        let is_moderate = value == 0.0 || (1e-3..1e4).contains(&value.abs());
        let written = match scientific.split_once('e') {
            Some(("1", power)) if !is_moderate => format!("10^{{{power}}}"),
            Some((digits, power)) if !is_moderate && scientific.len() < plain.len() => {
                format!("{digits}×10^{{{power}}}")
            }
            _ => plain,
        };
        Self(written.replace('-', "−"))
    }

    /// The pieces that are not empty, with commas between them.
    pub fn list(pieces: impl IntoIterator<Item = Self>) -> Self {
        Self(
            pieces
                .into_iter()
                .map(|piece| piece.0)
                .filter(|piece| !piece.is_empty())
                .collect::<Vec<_>>()
                .join(", "),
        )
    }

    pub(crate) fn spans(&self) -> Vec<Span> {
        let (mut spans, mut span) = (Vec::new(), Span::default());
        let mut chars = self.0.chars().peekable();
        while let Some(c) = chars.next() {
            let (italic, baseline_shift) = match c {
                '*' => (!span.italic, span.baseline_shift),
                '_' if chars.next_if_eq(&'{').is_some() => (span.italic, 0.2),
                '^' if chars.next_if_eq(&'{').is_some() => (span.italic, -0.38),
                '}' => (span.italic, 0.0),
                _ => {
                    span.text.extend(if c == '\\' { chars.next() } else { Some(c) });
                    continue;
                }
            };
            spans.push(std::mem::replace(
                &mut span,
                Span { text: String::new(), italic, baseline_shift },
            ));
        }
        spans.push(span);
        spans.retain(|span| !span.text.is_empty());
        spans
    }

    /// The width in font sizes.
    pub(crate) fn width(&self) -> f64 {
        // The oblique face has the same widths.
        static FACE: LazyLock<Face> = LazyLock::new(|| {
            Face::parse(dejavu::sans::regular(), 0).expect("the font is built in")
        });
        let advance = |c| FACE.glyph_hor_advance(FACE.glyph_index(c).unwrap_or_default());
        let width = |span: &Span| {
            let units: f64 = span.text.chars().filter_map(advance).map(f64::from).sum();
            units * if span.baseline_shift == 0.0 { 1.0 } else { SCRIPT_SIZE }
        };
        self.spans().iter().map(width).sum::<f64>() / f64::from(FACE.units_per_em())
    }

    /// Breaks the text at spaces into lines of at most `width` font sizes.
    pub(crate) fn wrap(&self, width: f64) -> Vec<Self> {
        let mut lines: Vec<Self> = Vec::new();
        for word in self.0.split(' ').filter(|word| !word.is_empty()) {
            match lines.last_mut() {
                Some(line) if Self(format!("{} {word}", line.0)).width() <= width => {
                    line.0 = format!("{} {word}", line.0);
                }
                _ => lines.push(Self(word.to_owned())),
            }
        }
        lines
    }

    /// Like [`Self::wrap`], but a word too long for a line and any lines past `most` are cut short.
    pub(crate) fn lines(&self, width: f64, most: usize) -> Vec<Self> {
        let mut lines = Self(self.0.chars().take(most * MAX_LINE_LENGTH).collect()).wrap(width);
        if lines.len() > most {
            lines.truncate(most);
            lines[most - 1].0.push('…');
        }
        lines.iter().map(|line| line.truncated(width)).collect()
    }

    /// The text if it is at most `width` font sizes wide, or else its start and an ellipsis.
    pub(crate) fn truncated(&self, width: f64) -> Self {
        let cuts: Vec<usize> =
            self.0.char_indices().take(MAX_LINE_LENGTH).map(|(at, _)| at).collect();
        if cuts.len() < MAX_LINE_LENGTH && self.width() <= width {
            return self.clone();
        }
        let cut = |at: usize| Self(format!("{}…", self.0[..at].trim_end()));
        let fitting = cuts.partition_point(|&at| cut(at).width() <= width);
        cuts[..fitting].last().map_or_else(Self::default, |&at| cut(at))
    }

    /// A count, with commas between its thousands.
    pub(crate) fn count(count: usize) -> Self {
        match count {
            ..1000 => Self(count.to_string()),
            _ => Self::count(count / 1000) + Self(format!(",{:03}", count % 1000)),
        }
    }
}

impl Add for Text {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + &other.0)
    }
}
