//! The source of labels or documents: a node attribute, or a file.

use std::path::Path;

use crate::error::{Error, ParseError, listed, quoted};
use crate::network::{Attribute, Network};

pub enum Source<'a> {
    Attribute(&'a Attribute),
    /// A file, and perhaps one of its columns.
    File(&'a str, Option<&'a str>),
}

impl<'a> Source<'a> {
    /// A node attribute's name, a file, or `FILE:COLUMN`, tried in that order.
    pub fn of(source: &'a str, network: &'a Network) -> Result<Self, Error> {
        if let Some(attribute) = network.attribute(source) {
            return Ok(Self::Attribute(attribute));
        }
        match source.rsplit_once(':') {
            _ if Path::new(source).exists() => Ok(Self::File(source, None)),
            Some((file, column)) if Path::new(file).exists() => Ok(Self::File(file, Some(column))),
            _ => {
                let remedy = match listed(network.attributes.iter().map(|a| quoted(&a.name))) {
                    none if none.is_empty() => {
                        "the network has no attributes, so give a file".into()
                    }
                    names => format!("the attributes are {names}"),
                };
                Err(ParseError::new(format!("no such file or node attribute; {remedy}"))
                    .in_file(source))
            }
        }
    }
}
