//! The source of labels or documents: a node attribute, or a file.

use std::path::Path;

use crate::error::{Error, ParseError, listed, quoted};
use crate::network::{Attribute, Network};
use crate::stream::{self, TextStream};

/// A file about the nodes of a network, and perhaps the one of its columns that the user chose.
pub struct NodeFile<'a> {
    pub name: &'a str,
    pub column: Option<&'a str>,
    pub network: &'a Network,
}

/// Reads a node attribute's name, a file, or `FILE:COLUMN`, tried in that order.
pub fn read_source<T>(
    source: &str,
    network: &Network,
    from_attribute: fn(&Attribute, &Network) -> Result<T, ParseError>,
    from_file: fn(&mut TextStream, NodeFile) -> Result<T, ParseError>,
) -> Result<T, Error> {
    if let Some(attribute) = network.attribute(source) {
        return from_attribute(attribute, network).map_err(|error| error.in_file(source));
    }
    let (name, column) = match source.rsplit_once(':') {
        _ if Path::new(source).exists() => (source, None),
        Some((name, column)) if Path::new(name).exists() => (name, Some(column)),
        _ => {
            let remedy = match listed(network.attributes.iter().map(|a| quoted(&a.name))) {
                none if none.is_empty() => "the network has no attributes, so give a file".into(),
                names => format!("the attributes are {names}"),
            };
            let message = format!("no such file or node attribute; {remedy}");
            return Err(ParseError::new(message).in_file(source));
        }
    };
    stream::parse(Path::new(name), |text| from_file(text, NodeFile { name, column, network }))
}
