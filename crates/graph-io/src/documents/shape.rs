//! The three shapes of a file of documents, told apart by what its columns hold.

use hashbrown::HashSet;

use super::tokenise;
use crate::error::{ParseError, Result, bail};
use crate::table::{Heading, Kind, Profile, Row, SCAN_COLUMNS, keywords};

pub enum Shape {
    /// The columns of text.
    Texts(Vec<usize>),
    /// A node and a word in each row. With no column of counts, each counts 1.
    Long { word: usize, count: Option<usize> },
    /// The columns of counts, one for each word.
    Matrix(Vec<usize>),
}

/// What the first rows hold in one column.
#[derive(Clone, Default)]
struct Contents<'a> {
    numbers: usize,
    /// The other cells that are filled, their words, and the distinct ones.
    texts: usize,
    words: usize,
    distinct: HashSet<&'a str>,
}

impl Contents<'_> {
    fn is_numbers(&self) -> bool {
        self.numbers > 0 && self.numbers >= self.texts
    }

    /// Classes are short, and are shared by several nodes.
    fn is_prose(&self) -> bool {
        let length = self.words as f64 / self.texts.max(1) as f64;
        let variety = self.distinct.len() as f64 / self.texts.max(1) as f64;
        length > 8.0 || (length >= 4.0 && variety > 0.5) || (length >= 2.0 && variety > 0.8)
    }
}

/// A table's first rows, and its columns apart from the nodes and the numbers of the rows.
pub struct ColumnStats<'a> {
    heading: &'a Heading,
    contents: Vec<Contents<'a>>,
    pub columns: Vec<usize>,
    do_nodes_repeat: bool,
}

impl<'a> ColumnStats<'a> {
    pub fn new(heading: &'a Heading, rows: &'a [Row], key: usize, width: usize) -> Self {
        let mut contents = vec![Contents::default(); width];
        for (cell, column) in rows.iter().flat_map(|row| row.cells.iter().zip(0..width)) {
            let contents = &mut contents[column];
            match Kind::of(cell) {
                Kind::Empty => {}
                Kind::Integer | Kind::Real => contents.numbers += 1,
                Kind::Dictionary | Kind::Text => {
                    contents.texts += 1;
                    contents.words += tokenise::length(cell);
                    contents.distinct.insert(cell);
                }
            }
        }
        let is_numbering =
            keywords::is_unnamed(heading.name(0)) && Profile::of(rows, 0).is_row_numbers();
        let columns = (usize::from(is_numbering)..width).filter(|&k| k != key).collect();
        Self { heading, contents, columns, do_nodes_repeat: !Profile::of(rows, key).is_distinct() }
    }

    /// The shape of a file whose column of text the user has chosen.
    pub fn asked(&self, column: usize) -> Result<Shape> {
        if self.contents.get(column).is_some_and(Contents::is_numbers) {
            bail!(
                self.heading.line,
                "column {} holds numbers, not text; choose another, or none if they are counts",
                self.heading.describe(column)
            );
        }
        Ok(Shape::Texts(vec![column]))
    }

    pub fn shape(&self, file: &str) -> Result<Shape> {
        let name = |k| self.heading.name(k);
        let numbers = self.those(|k, contents| contents.is_numbers() && !self.is_class(k));
        let texts = self.those(|k, contents| {
            let is_text = keywords::is_text(name(k)) || contents.is_prose();
            is_text && !contents.is_numbers() && !keywords::is_label(name(k))
        });
        if let Some(shape) = self.long(&numbers, &texts) {
            return Ok(shape);
        }
        let is_called = texts.iter().any(|&k| keywords::is_text(name(k)));
        let is_bare_triple = self.heading.names.is_empty() && self.columns.len() == 2;
        match (texts.len(), numbers.len()) {
            (1.., 0..=1) => Ok(Shape::Texts(texts)),
            (1.., ..=SCAN_COLUMNS) if is_called => Ok(Shape::Texts(texts)),
            (1.., ..=SCAN_COLUMNS) => {
                Err(self.unclear("texts or a matrix of counts", texts[0], file))
            }
            (0, 2) if is_bare_triple => Err(ParseError::at(
                self.heading.line,
                "three columns of numbers may be node, word and count, or a matrix of two words; \
                 add the header node,word,count, or one that names the two words",
            )),
            (_, 2..) => {
                Ok(Shape::Matrix(self.those(|k, c| c.numbers >= c.texts && !self.is_class(k))))
            }
            _ => match self.those(|_, c| c.texts > 0).first().or(self.columns.first()) {
                Some(&k) => Err(self.unclear("classes rather than words", k, file)),
                None => bail!(self.heading.line, "there is one column only; add the nodes' texts"),
            },
        }
    }

    fn long(&self, numbers: &[usize], texts: &[usize]) -> Option<Shape> {
        let name = |k| self.heading.name(k);
        let is_pair = self.columns.len() <= 2;
        let called =
            self.those(|k, c| keywords::is_word(name(k)) && (is_pair || c.texts > c.numbers));
        let counts = self.those(|k, _| keywords::is_count(name(k)));
        let (word, count) = match (&called[..], &counts[..], &self.columns[..]) {
            (&[word], &[count], _) => (word, Some(count)),
            (&[word], _, [_]) => (word, None),
            (&[word], _, &[a, b]) if numbers.contains(&(a + b - word)) => {
                (word, Some(a + b - word))
            }
            ([], _, &[a, b]) => {
                let (word, count) = if numbers.contains(&b) { (a, b) } else { (b, a) };
                let are_unnamed = self.heading.names.is_empty() || !numbers.contains(&word);
                let is_long = counts == [count] || (self.do_nodes_repeat && are_unnamed);
                let is_word = !texts.contains(&word) && !keywords::is_label(name(word));
                (is_long && is_word && numbers.contains(&count)).then_some((word, Some(count)))?
            }
            _ => return None,
        };
        Some(Shape::Long { word, count })
    }

    /// Whether a column of numbers holds classes. Amid a matrix, "class" is a word like any other.
    fn is_class(&self, column: usize) -> bool {
        let is_outer = [self.columns.first(), self.columns.last()].contains(&Some(&column));
        is_outer && keywords::is_label(self.heading.name(column))
    }

    fn those(&self, is_wanted: impl Fn(usize, &Contents) -> bool) -> Vec<usize> {
        self.columns.iter().copied().filter(|&k| is_wanted(k, &self.contents[k])).collect()
    }

    fn unclear(&self, readings: &str, example: usize, file: &str) -> ParseError {
        let all = self.heading.list(&self.columns);
        let how = self.heading.choose_with(file, example);
        let message = format!(
            "beside the nodes, the columns ({all}) may be {readings}; choose a column of text \
             {how}, or give rows headed node,word,count, or a matrix of numbers alone"
        );
        ParseError::at(self.heading.line, message)
    }
}

impl Shape {
    /// The columns that are read, rising.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = match self {
            Self::Texts(columns) | Self::Matrix(columns) => columns.clone(),
            Self::Long { word, count } => count.iter().chain([word]).copied().collect(),
        };
        columns.sort_unstable();
        columns
    }

    pub fn remark(&self, heading: &Heading) -> String {
        match self {
            Self::Texts(columns) => format!("read as texts, from {}", heading.list(columns)),
            Self::Long { word, count } => {
                let count = count.map(|k| format!("counts in {}", heading.describe(k)));
                let (word, count) =
                    (heading.describe(*word), count.unwrap_or("each row counting 1".into()));
                format!("read as a list of counts, with words in column {word} and {count}")
            }
            Self::Matrix(words) => format!("read as a matrix of counts of {} words", words.len()),
        }
    }
}
